"""The card that chat programs show for a link, and the poster. No photo is ever cropped."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

from django.utils.translation import gettext as _
from PIL import Image, ImageDraw

from evaluations.display.labels import photo_label, said, target_label
from evaluations.sharing.pictures import pixels_of
from evaluations.sharing.public import Showing
from evaluations.sharing.typesetting import width_of, wrapped, write
from uploads.models import Photo
from venus.imaging import encode_jpeg

CARD = (1200, 630)
POSTER_WIDTH = 1440

_MARGIN = 96
_GROUND, _MAT, _LINE = "#141414", "#0b0b0b", "#383838"
_INK, _MUTED, _ACCENT = "#ececec", "#a3a3a3", "#f0a35e"


@dataclass(frozen=True, kw_only=True)
class Copy:
    """All that goes on a card or a poster, so that equal ones are drawn once."""

    prints: tuple[tuple[Photo, str], ...]
    """Each photo, with what is written under it."""
    title: str
    total: float | None
    result: str
    genre: str
    standing: str
    by_editor: bool
    provisional: bool
    scores: tuple[tuple[str, float], ...]
    prose: str
    camera: str
    credit: str

    @classmethod
    def of(cls, showing: Showing, photos: list[Photo]) -> Self:
        report, verdict = showing.report, showing.report.verdict
        estimate = _("%(dimension)s (estimate)")
        return cls(
            prints=tuple(
                (photos[each.number - 1], photo_label(each.number) if each.place else "")
                for each in report.exhibits
            ),
            title=showing.title,
            total=verdict.total,
            result=showing.result,
            genre=f"{report.genre} · {report.subtype}",
            standing=showing.standing,
            by_editor=showing.by_editor,
            provisional=report.provisional,
            scores=tuple(
                (
                    (estimate if each.estimate else "%(dimension)s")
                    % {"dimension": target_label(each.key)},
                    each.score,
                )
                for each in report.dimensions
            )
            or tuple((photo_label(p.index + 1), p.score) for p in verdict.ranking or []),
            prose=showing.prose,
            camera="" if verdict.group else " · ".join(report.plates[0].camera),
            credit=_("Judged by: %(judge)s.") % {"judge": said(verdict.judge)},
        )


@lru_cache(32)
def card(copy: Copy) -> bytes:
    image = Image.new("RGB", CARD, _GROUND)
    draw = ImageDraw.Draw(image)
    draw.rectangle((0, 0, 780, 630), _MAT)
    prints = _prints(copy, 724, 574, gap=10, label=20)
    image.paste(prints, (390 - prints.width // 2, 315 - prints.height // 2))
    x, width = 824, 336
    y = _paragraph(draw, x, 40, copy.title, 32, _INK, width, most=3)
    y = _result(draw, x, max(y, 150) + 30, copy, 132, width)
    y = _paragraph(draw, x, y + 14, copy.genre, 22, _MUTED, width, most=2)
    _paragraph(draw, x, y + 14, copy.standing, 22, _standing_color(copy), width, most=3)
    _wordmark(draw, x, 586, 36)
    return encode_jpeg(image, 86)


@lru_cache(16)
def poster(copy: Copy) -> bytes:
    """As tall as its photos and words need."""
    x, width = _MARGIN, POSTER_WIDTH - 2 * _MARGIN
    image = Image.new("RGB", (POSTER_WIDTH, 4000), _GROUND)
    draw = ImageDraw.Draw(image)
    prints = _prints(copy, width, 1400, gap=20, label=28)
    y = prints.height + 2 * _MARGIN
    draw.rectangle((0, 0, POSTER_WIDTH, y), _MAT)
    image.paste(prints, ((POSTER_WIDTH - prints.width) // 2, _MARGIN))
    _paragraph(draw, x, y - 78, copy.camera, 24, _MUTED, width, most=1)

    top = _paragraph(draw, x, y + 64, copy.title, 60, _INK, width, most=3) + 36
    half = (width - _MARGIN) // 2
    y = _result(draw, x, top, copy, 220, half)
    y = _paragraph(draw, x, y + 20, copy.genre, 30, _MUTED, half, most=2)
    y = _paragraph(draw, x, y + 8, copy.standing, 30, _standing_color(copy), half, most=2)
    y = max(y, _bars(draw, x + half + _MARGIN, top, copy, half)) + 48
    if copy.prose:
        draw.line((x, y, x + width, y), _LINE, 2)
        y = _paragraph(draw, x, y + 44, copy.prose, 34, _INK, width, most=9, leading=1.65) + 48

    draw.line((x, y, x + width, y), _LINE, 2)
    _wordmark(draw, x, y + 92, 52)
    for line in wrapped(copy.credit, size=26, width=width - 240, most=1):
        write(draw, x + width - width_of(line, 26), y + 88, line, 26, _MUTED)
    return encode_jpeg(image.crop((0, 0, POSTER_WIDTH, y + 156)), 92)


def _prints(copy: Copy, width: int, height: int, *, gap: int, label: int) -> Image.Image:
    """The photos in rows of equal height, in as many rows as shows them largest."""
    below = round(label * 1.7) if copy.prints[0][1] else 0

    def arranged(columns: int) -> tuple[int, list[tuple[tuple[Photo, str], ...]]]:
        rows = [copy.prints[at : at + columns] for at in range(0, len(copy.prints), columns)]
        tallest = (height + gap) / len(rows) - gap - below
        fitting = (
            (width - gap * (len(row) - 1)) / sum(photo.width / photo.height for photo, _ in row)
            for row in rows
        )
        return max(1, math.floor(min(tallest, *fitting))), rows

    tall, rows = max(map(arranged, range(1, len(copy.prints) + 1)), key=lambda found: found[0])
    sheet = Image.new("RGB", (width, len(rows) * (tall + below + gap) - gap), _MAT)
    for index, row in enumerate(rows):
        widths = [max(1, tall * photo.width // photo.height) for photo, _caption in row]
        x, y = (width - sum(widths) - gap * (len(row) - 1)) // 2, index * (tall + below + gap)
        for (photo, caption), wide in zip(row, widths, strict=True):
            pixels = pixels_of(photo, max(wide, tall))
            sheet.paste(pixels.resize((wide, tall), Image.Resampling.LANCZOS), (x, y))
            _paragraph(ImageDraw.Draw(sheet), x, y + tall, caption, label, _MUTED, wide, most=1)
            x += wide + gap
    return sheet


def _result(draw: ImageDraw.ImageDraw, x: int, y: int, copy: Copy, size: int, width: int) -> int:
    color = _MUTED if copy.provisional else _INK
    if copy.total is None:
        return _paragraph(draw, x, y, copy.result, size // 3, color, width, most=2)
    y += round(size * 0.85)
    end = write(draw, x, y, f"{copy.total:.1f}", size, color)
    write(draw, end, y, " / 10", size // 5, _MUTED)
    return y + size // 12


def _bars(draw: ImageDraw.ImageDraw, x: int, y: int, copy: Copy, width: int) -> int:
    for label, score in copy.scores:
        figure = f"{score:.1f}"
        _paragraph(draw, x, y, label, 28, _INK, width - 80, most=1)
        write(draw, x + width - width_of(figure, 32), y + 31, figure, 32, _INK)
        draw.rectangle((x, y + 48, x + width, y + 52), _LINE)
        color = _MUTED if copy.provisional else _ACCENT
        draw.rectangle((x, y + 48, x + width * score / 10, y + 52), color)
        y += 72
    return y


def _paragraph(
    draw: ImageDraw.ImageDraw,
    x: int,
    y: int,
    text: str,
    size: int,
    color: str,
    width: int,
    *,
    most: int,
    leading: float = 1.35,
) -> int:
    """From its top, `y`. Returns its bottom."""
    for line in wrapped(text, size=size, width=width, most=most):
        write(draw, x, y + round(size * 1.1), line, size, color)
        y += round(size * leading)
    return y


def _standing_color(copy: Copy) -> str:
    return _ACCENT if copy.by_editor or copy.provisional else _MUTED


def _wordmark(draw: ImageDraw.ImageDraw, x: int, y: int, size: int) -> None:
    write(draw, write(draw, x, y, "Venus", size, _INK), y, ".", size, _ACCENT)
