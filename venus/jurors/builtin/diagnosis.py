"""Which faults the measurements show. The judge's findings and the checks on claims both ask here.

A severity is 0 with no trace of the fault, 1 where the fault is named, and more beyond.
"""

import math
from statistics import fmean

from venus.imaging.measurements import GRID, Line, Measurements, Tint
from venus.jurors.builtin.grid import MIDDLE, tiles_in
from venus.statements import Fault

NO_EDGE = 8.0
"""The blur, in pixels, that stands for a photo in which no edge could be found."""


def severities(m: Measurements) -> dict[Fault, float]:
    blank = is_blank(m)
    line = tilted_line(m)
    return {
        "soft_focus": 0 if blank else blur(m) / blur_limit(m),
        "underexposed": _underexposure(m),
        "overexposed": _overexposure(m),
        "noise": noise(m) / noise_limit(m),
        "cast": _cast(m),
        "tilt": math.sqrt(abs(line.angle) / 1.5) if line else 0,
    }


def is_blank(m: Measurements) -> bool:
    tiles = m.tones.brightness
    no_edges = all(spread is None for spread in m.detail.blur)
    return (no_edges and max(tiles) - min(tiles) < 12) or m.tones.white - m.tones.black < 3


def crispest(m: Measurements) -> float:
    """The blur of the second-best tile, in pixels. The best could be a speck of dust."""
    spreads = sorted(spread for spread in m.detail.blur if spread is not None)[:2]
    return spreads[-1] if spreads else NO_EDGE


def blur(m: Measurements) -> float:
    """In pixels, of the crispest part, since a soft background is no fault."""
    return max(0.75 * crispest(m) + 0.25 * m.detail.smear, 0.55 * m.detail.smear)


def blur_limit(m: Measurements) -> float:
    """Lenses resolve less per pixel as pixels multiply, and each pixel is shown smaller."""
    return max(0.92, 1.05 * _size(m) ** 0.38)


def noise(m: Measurements) -> float:
    """As it would be once a dark photo is brightened, or darkening would pass for a cure."""
    return m.detail.noise * min(max(220 / (m.tones.peak + 1), 1), 2)


def noise_limit(m: Measurements) -> float:
    return 2.8 * max(1, _size(m) ** 0.2)


def blown(m: Measurements) -> float:
    """The share of the frame that is pure white."""
    return fmean(m.tones.blown) / 100


def has_white_backdrop(m: Measurements) -> bool:
    """White all around a subject that keeps its own tones, as in a studio."""
    white = m.tones.blown
    around = white[:GRID] + white[GRID:-GRID:GRID] + white[2 * GRID - 1 : -GRID : GRID]
    middle = fmean(white[tile] for tile in tiles_in(MIDDLE))
    return fmean(around) > 75 and middle < 65 and m.tones.near_white < 0.1 and m.tones.black < 60


def is_monochrome(m: Measurements) -> bool:
    """Black and white, or one toning such as sepia."""
    return m.color.variety < 3.5


def cast_tint(m: Measurements) -> Tint:
    """The tint that highlights, edges and the whole frame share. A subject seldom moves all."""

    def shared(*values: float) -> float:
        return min(values, key=abs) if min(values) * max(values) > 0 else 0

    a, b, whole = m.color.highlights, m.color.edges, m.color.average
    return Tint(
        warm=shared(a.warm, b.warm, 2 * whole.warm), green=shared(a.green, b.green, 2 * whole.green)
    )


def tilted_line(m: Measurements) -> Line | None:
    """A long line that is slightly off level, where nothing else in the frame is true.

    A steep slope is a diagonal or a choice, and lines that fan out are perspective.
    """
    if not m.lines.level:
        return None
    line = m.lines.level[0]
    rivals = [other for other in m.lines.level[1:] if other.length >= 0.7 * line.length]
    uprights = [other for other in m.lines.plumb if other.length >= 0.28]
    leaning_too = any(abs(other.angle - line.angle) <= 1.25 for other in uprights)
    if not 1.5 <= abs(line.angle) <= 10 or line.length < (0.35 if leaning_too else 0.5):
        return None
    if any(abs(other.angle) <= 0.75 for other in rivals + uprights):
        return None
    if any(other.angle * line.angle < 0 for other in rivals):
        return None
    fanning = sum(abs(other.angle - line.angle) > 1.5 for other in rivals)
    return line if leaning_too or fanning <= len(rivals) / 2 else None


def _size(m: Measurements) -> float:
    """The long edge in units of 1,024 px. A panorama counts as one of its frames."""
    return min(max(m.width, m.height), 2 * min(m.width, m.height)) / 1024


def _underexposure(m: Measurements) -> float:
    """A low-key picture or a silhouette still has bright highlights; a dim exposure has none."""
    top = max(0.75 * m.tones.peak + 0.25 * m.tones.white, 4)
    stops_short = math.log2(255 / top) / math.log2(255 / 180)
    return math.sqrt(stops_short) * min(1, 150 / (m.tones.median + 1)) ** 3


def _overexposure(m: Measurements) -> float:
    """A high-key picture stays short of white, and one saturated color clips without burning."""
    if has_white_backdrop(m):
        return 0.5
    burnt = blown(m) + min(max(m.tones.clipped - blown(m), 0) / 2, 2 * blown(m))
    # In a dark picture, what counts is how much of the lit part is lost.
    lit = max(fmean(level > 30 for level in m.tones.brightness), 0.4)
    return math.sqrt(burnt / lit / 0.13)


def _cast(m: Measurements) -> float:
    if is_monochrome(m):
        return 0
    tint, highlights = cast_tint(m), m.color.highlights
    # Warm light and green leaves are common, so those tints must be stronger to count.
    severity = math.hypot(
        tint.warm / (0.23 if tint.warm > 0 else 0.17),
        tint.green / (0.14 if tint.green > 0 else 0.1),
    )
    # Grays that are still gray rule a cast out. Highlights this deep are a sunset or a subject.
    explained = m.color.neutral > 0.12 or math.hypot(highlights.warm, highlights.green * 1.5) > 0.7
    return min(severity, 0.6) if explained else math.sqrt(severity)
