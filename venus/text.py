"""Text that can be stored in one language and read in another.

What a model or a person wrote is a plain `str`. What Venus itself says is a `Phrase`: an English
`str` that remembers its key and values.
"""

import gettext
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import PlainSerializer, PlainValidator, SerializationInfo, WithJsonSchema

LANGUAGES = {"en": "English", "zh-hans": "Simplified Chinese"}

STORED = {"keep_phrases": True}
"""Pydantic's `context` for a dump that will be loaded again."""

_CONTEXT = "\x04"
"""As in gettext, where it parts a key's context from its text."""
_JOINED = re.compile(r"\{t\d+\}([,;:]? )\{t\d+\}(?:\1\{t\d+\})*")
_ANY_JOIN = re.compile(r"\{t\d+\}(?:[\s,;:]+\{t\d+\})*")
_CHINESE = re.compile("[\u3000-\u9fff\uff00-\uffef]")
_CHINESE_SEPARATORS = {", ": "、", "; ": "；", ": ": "："}


class Phrase(str):
    """`Phrase("Soft at the {place}.", place=Phrase("top left"))`. The key is the gettext id."""

    key: str
    values: dict[str, str | float]

    def __new__(cls, key: str, /, **values: str | float) -> Self:
        phrase = super().__new__(cls, _filled(key, values))
        phrase.key, phrase.values = key, values
        return phrase

    def __getnewargs_ex__(self) -> tuple[tuple[str], dict[str, str | float]]:
        return (self.key,), self.values


def homonym(context: str, key: str) -> Phrase:
    """A phrase that English spells like another, and other languages do not."""
    return Phrase(context + _CONTEXT + key)


def joined(*texts: str, separator: str = " ") -> Phrase:
    """Several texts as one, each still translatable."""
    values = {f"t{index}": text for index, text in enumerate(texts) if text}
    return Phrase(separator.join(f"{{{name}}}" for name in values), **values)


def is_joined(text: Phrase) -> bool:
    return bool(_ANY_JOIN.fullmatch(text.key))


def rejoined(text: Phrase, change: Callable[[str], str]) -> Phrase:
    """What `joined` made, with each part changed. A part that becomes empty is dropped."""
    parts = (load_text(text.values[name]) for name in re.findall(r"\w+", text.key))
    return joined(*map(change, parts), separator=text.key.partition("}")[2].partition("{")[0])


def say(text: str, language: str) -> str:
    """`text` in `language`. Plain strings come back as they are."""
    if not isinstance(text, Phrase) or not text:
        return str(text)
    values = {
        name: say(value, language) if isinstance(value, str) else value
        for name, value in text.values.items()
    }
    if language == "zh-hans" and (parts := _JOINED.fullmatch(text.key)):
        # By the key, since a database may hand the values back in another order.
        texts = [str(values[name]) for name in re.findall(r"\w+", text.key)]
        return _joined_in_chinese(texts, parts[1])
    return _filled(_catalogue(language).gettext(text.key), values)


def dump_text(value: Any) -> Any:
    """JSON that `load_text` turns back into the same text."""
    if isinstance(value, Phrase):
        return {"key": value.key, "values": {k: dump_text(v) for k, v in value.values.items()}}
    return value


def load_text(stored: Any) -> str:
    match stored:
        case str():
            return stored
        case {"key": str(key), "values": dict(values)}:
            loaded = {k: load_text(v) if isinstance(v, dict) else v for k, v in values.items()}
            return Phrase(key, **loaded)
    raise ValueError("Text must be a string, or a phrase's key and values.")


def _filled(template: str, values: dict[str, str | float]) -> str:
    return template.rpartition(_CONTEXT)[2].format_map(values)


def _joined_in_chinese(texts: list[str], separator: str) -> str:
    """Chinese takes its own marks and no spaces. What a model wrote in English keeps both."""
    if separator == " ":
        return "".join(t if _CHINESE.match(t[-1:]) else f"{t} " for t in texts[:-1]) + texts[-1]
    chinese = any(map(_CHINESE.search, texts))
    return (_CHINESE_SEPARATORS[separator] if chinese else separator).join(texts)


@cache
def _catalogue(language: str) -> gettext.NullTranslations:
    base, _, script = language.partition("-")
    locale = f"{base}_{script.title()}" if script else base
    return gettext.translation("venus", Path(__file__).parent / "locale", [locale], fallback=True)


def _serialize(text: str, info: SerializationInfo) -> Any:
    context = info.context or {}
    if context.get("keep_phrases"):
        return dump_text(text)
    return say(text, context.get("language", "en"))


Text = Annotated[
    str, PlainValidator(load_text), PlainSerializer(_serialize), WithJsonSchema({"type": "string"})
]
"""Dumps as a string, in `context={"language": ...}` if given; with `context=STORED`, whole."""
