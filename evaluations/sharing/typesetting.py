"""Lines of Latin and Chinese text for Pillow, which neither wraps nor changes font by itself."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path

from PIL import ImageDraw, ImageFont

_FONTS = Path(__file__).parent / "fonts"
_LATIN, _CHINESE = "latin.ttf", "chinese.otf"

_WIDE = "\u2e80-\u9fff\uff00-\uffef"
_OPENING, _CLOSING = "（《〈「『【“‘(", "，。、；：！？）》〉」』】”’…—%,.;:!?)"
_UNBREAKABLE = re.compile(rf"[{_OPENING}]*(?:[{_WIDE}]|\S(?:[^\s{_WIDE}“]*))[{_CLOSING}]* ?")
"""A word, or one Chinese character, with the punctuation that may not leave its side."""


def wrapped(text: str, *, size: int, width: float, most: int) -> list[str]:
    """At most `most` lines, with an ellipsis if there was more. What no font has is left out."""
    text = unicodedata.normalize("NFC", " ".join(text.split()))
    text = " ".join("".join(filter(_font_for, text)).split())
    lines = [""]
    for piece in _pieces(text, size, width):
        if width_of((lines[-1] + piece).rstrip(), size) <= width:
            lines[-1] += piece
        elif len(lines) < most:
            lines.append(piece)
        else:
            lines[-1] = _trailing_off(lines[-1], size, width)
            break
    return [line.rstrip() for line in lines if line]


def width_of(line: str, size: int) -> float:
    return sum(font.getlength(run) for run, font in _runs(line, size))


def write(draw: ImageDraw.ImageDraw, x: float, y: float, line: str, size: int, color: str) -> float:
    """On the baseline `y`. Returns where the line ends."""
    for run, font in _runs(line, size):
        draw.text((x, y), run, color, font, anchor="ls")
        x += font.getlength(run)
    return x


def _pieces(text: str, size: int, width: float) -> Iterator[str]:
    for found in _UNBREAKABLE.finditer(text):
        yield from [found[0]] if width_of(found[0].rstrip(), size) <= width else found[0]


def _trailing_off(line: str, size: int, width: float) -> str:
    pieces = _UNBREAKABLE.findall(line)
    while width_of(ended := "".join(pieces).rstrip(" ,.;:，。、；：") + "…", size) > width:
        pieces = pieces[:-1] if len(pieces) > 1 else [pieces[0][:-1]]
    return ended


def _runs(line: str, size: int) -> Iterator[tuple[str, ImageFont.FreeTypeFont]]:
    for name, letters in groupby(line, _font_for):
        if name:
            yield "".join(letters), _font(name, size)


@lru_cache(20_000)
def _font_for(letter: str) -> str | None:
    """Our fonts draw nothing for a letter that they lack."""
    if letter == " ":
        return _LATIN
    names = (_LATIN, _CHINESE) if letter.isprintable() else ()
    return next((name for name in names if _font(name, 24).getmask(letter).getbbox()), None)


@cache
def _font(name: str, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(_FONTS / name, size)
