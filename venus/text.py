"""Text that can be stored in one language and read in another.

What a model or a person wrote is a plain `str`. What Venus itself says is a `Phrase`: an English
`str` that remembers its key and values.
"""

import gettext
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import PlainSerializer, PlainValidator, SerializationInfo, WithJsonSchema

LANGUAGES = {"en": "English", "zh-hans": "Simplified Chinese"}

STORED = {"keep_phrases": True}
"""Pydantic's `context` for a dump that will be loaded again."""


class Phrase(str):
    """`Phrase("Soft at the {place}.", place=Phrase("top left"))`. The key is the gettext id."""

    key: str
    values: dict[str, str | float]

    def __new__(cls, key: str, /, **values: str | float) -> Self:
        phrase = super().__new__(cls, key.format_map(values))
        phrase.key, phrase.values = key, values
        return phrase

    def __getnewargs_ex__(self) -> tuple[tuple[str], dict[str, str | float]]:
        return (self.key,), self.values


def joined(*texts: str, separator: str = " ") -> Phrase:
    """Several texts as one, each still translatable."""
    values = {f"t{index}": text for index, text in enumerate(texts) if text}
    return Phrase(separator.join(f"{{{name}}}" for name in values), **values)


def say(text: str, language: str) -> str:
    """`text` in `language`. Plain strings come back as they are."""
    if not isinstance(text, Phrase) or not text:
        return str(text)
    values = {
        name: say(value, language) if isinstance(value, str) else value
        for name, value in text.values.items()
    }
    return _catalogue(language).gettext(text.key).format_map(values)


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
