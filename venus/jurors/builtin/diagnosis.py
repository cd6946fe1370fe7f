"""Which faults the measurements show. The judge's findings and the checks on claims both ask here.

A severity is 0 with no trace of the fault, 1 where the fault is named, and more beyond. The
`scene`, where the image model gave one, tells a sunset from a cast and a horizon from a slope.
"""

import math
from statistics import fmean

from venus.imaging.editing import GAMMA
from venus.imaging.measurements import GRID, Measurements
from venus.jurors.builtin.grid import MIDDLE, tiles_in
from venus.jurors.builtin.scene import Scene
from venus.statements import Fault

NO_EDGE = 8.0
"""The blur, in pixels, that stands for a photo in which no edge could be found."""
OVEREXPOSED, CAST = 1.5, 1.5
"""The odds from which each is named. `python -m training.held_out` shows what they let through."""
CAST_UNSEEN = 2.4
"""The same with no scene, when any color might be the light's or the subject's own."""
SLIGHT, STEEP = 1.8, 11
"""In degrees. Less is hardly seen, and more is a diagonal or a choice."""


def severities(m: Measurements, scene: Scene | None = None) -> dict[Fault, float]:
    blank = is_blank(m)
    return {
        "soft_focus": 0 if blank else blur(m) / blur_limit(m),
        "underexposed": _underexposure(m),
        "overexposed": _overexposure(m, scene),
        "noise": noise(m) / noise_limit(m),
        "cast": 0 if blank else _cast(m, scene),
        "tilt": math.sqrt(abs(m.lean.angle) / SLIGHT) if _is_tilted(m, scene) else 0,
    }


def named(m: Measurements, scene: Scene | None = None) -> dict[Fault, float]:
    return {kind: severity for kind, severity in severities(m, scene).items() if severity >= 1}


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


def stops_short(m: Measurements) -> float:
    """How much more light would take the highlights to just below white."""
    return GAMMA * math.log2(245 / max(m.tones.peak, m.tones.white, 1))


def _size(m: Measurements) -> float:
    """The long edge in units of 1,024 px. A panorama counts as one of its frames."""
    return min(max(m.width, m.height), 2 * min(m.width, m.height)) / 1024


def _underexposure(m: Measurements) -> float:
    """A low-key picture or a silhouette still has bright highlights; a dim exposure has none."""
    top = max(0.75 * m.tones.peak + 0.25 * m.tones.white, 4)
    shortfall = math.log2(255 / top) / math.log2(255 / 180)
    return math.sqrt(shortfall) * min(1, 150 / (m.tones.median + 1)) ** 3


def _overexposure(m: Measurements, scene: Scene | None) -> float:
    """A high-key picture stays short of white, and one saturated color clips without burning."""
    # The network knows clipping by its shape, which a few hard highlights have too.
    bright = min((m.tones.clipped + m.tones.near_white / 4 + 0.001) / 0.12, 1)
    odds = m.light.overexposed + 4 * math.log(bright) - (3 * scene.glow if scene else 0)
    if has_white_backdrop(m):
        return _by_odds(odds - 4 - OVEREXPOSED)
    # Much white around a subject that is not too bright is a backdrop, whatever its shape.
    burnt = math.sqrt(blown(m) / 0.25) * min(_by_odds(odds), 1)
    return max(_by_odds(odds - OVEREXPOSED), burnt)


def _cast(m: Measurements, scene: Scene | None) -> float:
    if is_monochrome(m) and m.color.average.warm > 2 * abs(m.color.average.green):
        return 0  # Sepia.
    if scene is None:
        return _by_odds(m.light.cast - CAST_UNSEEN)
    tint = m.light.tint
    # The evening's light can be orange, pink or blue, but not green.
    of_the_light = scene.glow if tint.green < abs(tint.warm) / 2 else 0
    of_the_subject = scene.warm * max(math.cos(math.atan2(tint.green / 0.6, tint.warm)), 0)
    return _by_odds(m.light.cast - 8 * of_the_light - 6 * of_the_subject - CAST)


def _is_tilted(m: Measurements, scene: Scene | None) -> bool:
    """A thing can lean in a level picture, so an edge must cross the frame at that angle too."""
    lean = m.lean
    if lean.horizon < 0.75 or not SLIGHT <= abs(lean.angle) <= STEEP:
        return False
    # A shore can run boldly aslant under a level horizon.
    if any(abs(line.angle) <= 1 and line.length >= 0.5 for line in m.lines.level):
        return False
    sure = lean.certainty >= 0.2 and lean.upright < 0.05
    if scene is None:
        return sure
    if scene.level < 0.25:
        # Most long edges here are a sofa's or a table's, in perspective.
        return sure and lean.certainty >= 0.9 and lean.horizon >= 1.4
    # The far edge of a field is uneven, so it is found less surely and may slope a little.
    likely = lean.certainty >= 0.12 - 0.1 * scene.horizon and lean.upright < 0.25
    return sure or (scene.horizon >= 0.25 and likely and abs(lean.angle) >= 2.2)


def _by_odds(beyond_limit: float) -> float:
    return math.exp(math.tanh(beyond_limit / 8) if beyond_limit > 0 else beyond_limit / 6)
