"""Keeps what models were told in private out of what they say in public.

A model that has read the photographer's own words can retell them in any way, so then none of its
text passes. Otherwise a sentence is left out if it quotes other private text, or a camera setting.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from venus.imaging import Metadata
from venus.text import Phrase, is_joined, rejoined

_HAN = "\u3040-\u30ff\u3400-\u9fff"
_TOKEN = re.compile(rf"[{_HAN}]|[^\W_{_HAN}]+")
_SENTENCE = re.compile(r".+?(?:[.!?]+[\"'”’)]*(?=\s)|[。！？]+[”’」）]*|$)[ \t]*", re.MULTILINE)
_SETTING = re.compile(
    r"(?<![a-z])(iso\W{0,3}(of )?\d|[fƒ] ?/ ?\d|[fƒ]\d|1/\d)"
    r"|\d[ -]?(mm|millimet|s(ec(ond)?s?)?(?![a-z])|iso|毫米|秒)|(感光度|光圈|焦距|快门)\D{0,4}\d"
)
_QUOTE = 4
"""So many words in a row are a quotation."""
_GENERIC = {"back", "camera", "front", "lens", "main", "wide", "zoom"}
"""Words in the names of cameras and lenses that give nothing away."""


class Screen:
    """Call it with a text to get what may be shown. `withheld` collects the rest."""

    def __init__(
        self, *, confided: bool, quotable: Iterable[str], cameras: Sequence[Metadata]
    ) -> None:
        """With `confided`, only Venus's own phrases pass. No run of words from `quotable` does,
        and no setting or name from `cameras`."""
        names = [name for each in cameras for name in (each.make, each.model, each.lens) if name]
        self._confided = confided
        self._settings = any(
            each.iso or each.f_number or each.exposure_time_s or each.focal_length_mm or each.lens
            for each in cameras
        )
        self._names = {word for word in _words(" ".join(names)) if len(word) > 1} - _GENERIC
        self._quotes = {run for text in quotable for run in _runs(text)}
        self.withheld: list[str] = []

    def __call__(self, text: str) -> str:
        if not isinstance(text, Phrase):
            kept = _SENTENCE.sub(lambda found: self._passed(found[0]), text)
            return re.sub(r"\s*\n\s*\n\s*", "\n\n", kept).strip()
        if is_joined(text):
            return rejoined(text, self)
        # A sentence of ours with a hole in it would make no sense.
        filling = (value for value in text.values.values() if isinstance(value, str))
        return text if all(self(value).strip() == value.strip() for value in filling) else ""

    def _passed(self, sentence: str) -> str:
        if (
            self._confided
            or (self._settings and _SETTING.search(_folded(sentence)))
            or not self._names.isdisjoint(_words(sentence))
            or not self._quotes.isdisjoint(_runs(sentence))
        ):
            self.withheld.append(sentence.strip())
            return ""
        return sentence


def _folded(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text).casefold()
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _words(text: str) -> list[str]:
    return _TOKEN.findall(_folded(text))


def _runs(text: str) -> set[tuple[str, ...]]:
    words = _words(text)
    return {tuple(words[start : start + _QUOTE]) for start in range(len(words) - _QUOTE + 1)}
