"""Whether photos hold together in tone and color."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, median
from typing import TYPE_CHECKING

from venus.jurors.builtin.remark import Complaint
from venus.text import Phrase

if TYPE_CHECKING:
    from venus.imaging import Picture


@dataclass(frozen=True, kw_only=True)
class Mismatch(Complaint):
    photo: int
    certain: bool = False


def mismatches(pictures: Sequence["Picture"]) -> list[Mismatch]:
    """At most one photo that stands apart in tone, and one in color."""
    if len(pictures) < 2:
        return []
    return [found for found in (_in_tone(pictures), _in_color(pictures)) if found]


def _in_tone(pictures: Sequence["Picture"]) -> Mismatch | None:
    photo, gap = _outlier([fmean(p.measurements.tones.brightness) for p in pictures])
    if abs(gap) < 50:
        return None
    number = photo + 1
    if gap > 0:
        text = Phrase("Photo {number} is much brighter than the rest of the series.", number=number)
    else:
        text = Phrase("Photo {number} is much darker than the rest of the series.", number=number)
    fix = Phrase("Bring the brightness of photo {number} closer to the rest.", number=number)
    return Mismatch("light", text, cost=min(abs(gap) / 70, 1.5), fix=fix, photo=photo)


def _in_color(pictures: Sequence["Picture"]) -> Mismatch | None:
    colors = [picture.measurements.color for picture in pictures]
    gray = [color.colorfulness < 4 for color in colors]
    if any(gray) and not all(gray):
        text = Phrase("The series mixes color with black and white, which breaks its flow.")
        fix = Phrase("Commit the whole series to color or to black and white.")
        return Mismatch(
            "color", text, cost=1.5, fix=fix, photo=gray.index(sum(gray) * 2 <= len(gray))
        )
    photo, gap = _outlier([color.average.warm for color in colors])
    if abs(gap) < 0.4:
        return None
    number = photo + 1
    if gap > 0:
        text = Phrase("Photo {number} is much warmer in color than the rest.", number=number)
    else:
        text = Phrase("Photo {number} is much cooler in color than the rest.", number=number)
    fix = Phrase(
        "Grade photo {number} beside the rest, so that they share a palette.", number=number
    )
    return Mismatch("color", text, cost=min(abs(gap) * 1.5, 1.5), fix=fix, photo=photo)


def _outlier(values: list[float]) -> tuple[int, float]:
    """The value that is furthest from the median of the others, and by how much."""
    gaps = [value - median(values[:n] + values[n + 1 :]) for n, value in enumerate(values)]
    return max(enumerate(gaps), key=lambda pair: (abs(pair[1]), pair[1]))
