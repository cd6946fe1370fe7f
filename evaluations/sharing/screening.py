"""Keeps what models were told in private out of what they say in public.

Models read the photographer's note and the camera's settings, and may repeat them. So each
sentence that Venus did not write itself is held against them, and left out if it echoes one.
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache

from venus.genres import GENRES
from venus.imaging import Metadata
from venus.text import Phrase

_HAN = "\u3040-\u30ff\u3400-\u9fff"
_TOKEN = re.compile(rf"[{_HAN}]|[^\W_{_HAN}]+")
_HAN_PAIR = re.compile(rf"(?=([{_HAN}]{{2}}))")
_SENTENCE = re.compile(r".+?(?:[.!?]+[\"'”’)]*(?=\s)|[。！？]+[”’」）]*|$)[ \t]*", re.MULTILINE)
_JOIN = re.compile(r"(\{t\d+\}|\s)+")
_ATTRIBUTION = re.compile(
    r"\b(your|the|photographer['’]s|stated) (note|brief|appeal|intent|intention|context)\b"
    r"|\b(you|photographer) (say|said|says|wrote|writes?|mention|note|describe|explain|t[eo]l[ld])"
    r"|备注|附言|申诉|自述|[你您者](所?说|提到|写道)"
)
_SETTING = re.compile(
    r"(?<![a-z])(iso\W{0,3}(of )?\d|[fƒ] ?/ ?\d|[fƒ]\d|1/\d)"
    r"|\d[ -]?(mm|millimet|s(ec(ond)?s?)?(?![a-z])|iso|毫米|秒)|(感光度|光圈|焦距|快门)\D{0,4}\d"
)
_QUOTE = 4
"""So many words in a row are a quotation."""
_STEM = 5
_EVERYDAY = """
a about after again all also am an and any are as at be because been before but by can could did
do does for from get got had has have here how i if in into is it its just like m made make me more
most much my no not of off on one only or other our out over please quite really s should so some t
take taken than that the their them then there these they think this those to too took tried try up
us very want wanted was way we well were what when where which while who why will with would you
your camera color composition exposure focus frame image light look photo picture shot subject
照片 这张 画面 构图 光线 色彩 主体 拍摄 曝光 一个 一张 我的 我想 希望 可以 没有 这个 这是 的是
"""


class Screen:
    """Call it with a text to get what may be shown. `withheld` collects the rest."""

    def __init__(
        self, *, confided: Iterable[str], quotable: Iterable[str], cameras: Iterable[Metadata]
    ) -> None:
        """No uncommon word of `confided` passes, no run of words from it or from `quotable`,
        and no setting or name from `cameras`."""
        confided, cameras = list(filter(None, confided)), list(cameras)
        names = [name for each in cameras for name in (each.make, each.model, each.lens) if name]
        self._confided = bool(confided)
        self._settings = any(
            each.iso or each.f_number or each.exposure_time_s or each.focal_length_mm or each.lens
            for each in cameras
        )
        self._terms = _terms(" ".join(confided + names)) - _common_terms()
        self._quotes = {run for text in (*confided, *quotable) for run in _runs(text)}
        self.withheld: list[str] = []

    def __call__(self, text: str) -> str:
        if not isinstance(text, Phrase):
            kept = _SENTENCE.sub(lambda found: self._passed(found[0]), text)
            return re.sub(r"\s*\n\s*\n\s*", "\n\n", kept).strip()
        values = {k: self(v) if isinstance(v, str) else v for k, v in text.values.items()}
        intact = all(str(values[k]).strip() == str(v).strip() for k, v in text.values.items())
        if intact:
            return text
        # A sentence of ours with a hole in it would make no sense.
        remains = Phrase(text.key, **values)
        return remains if _JOIN.fullmatch(text.key) and remains.strip() else ""

    def _passed(self, sentence: str) -> str:
        plain = _folded(sentence)
        if (
            (self._confided and _ATTRIBUTION.search(plain))
            or (self._settings and _SETTING.search(plain))
            or not self._terms.isdisjoint(_terms(sentence))
            or not self._quotes.isdisjoint(_runs(sentence))
        ):
            self.withheld.append(sentence.strip())
            return ""
        return sentence


def _folded(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text).casefold()
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _terms(text: str) -> set[str]:
    """Stems of words and, since Chinese has no spaces, pairs of characters."""
    text = _folded(text)
    words = (word for word in _TOKEN.findall(text) if len(word) > 1)
    return {word.removesuffix("s")[:_STEM] for word in words} | set(_HAN_PAIR.findall(text))


def _runs(text: str) -> set[tuple[str, ...]]:
    words = _TOKEN.findall(_folded(text))
    return {tuple(words[start : start + _QUOTE]) for start in range(len(words) - _QUOTE + 1)}


@cache
def _common_terms() -> set[str]:
    """Words that any critique may use, whatever it was told."""
    labels = (label for genre in GENRES.values() for label in genre.dimensions.values())
    return _terms(" ".join((_EVERYDAY, *labels)))
