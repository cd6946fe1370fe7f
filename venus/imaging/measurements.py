"""What can be measured in a photo, as plain numbers. Judging them is the built-in judge's job.

Levels run from 0 to 255. A grid has `GRID` x `GRID` tiles, row by row from the top left.
"""

from typing import TYPE_CHECKING

from venus.record import Record
from venus.region import Region

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray
    from PIL.Image import Image

GRID = 8


class Tones(Record):
    black: float
    """The level below which 0.5% of the frame lies."""
    shadows: float
    """The same for 10%."""
    median: float
    highlights: float
    """The same for 90%."""
    white: float
    """The same for 99.5%."""
    peak: float
    """The level that the brightest channel passes in 0.1% of the frame."""
    clipped: float
    """The share of the frame with any channel at its limit."""
    near_white: float
    """The share that is very bright but not blown."""
    brightness: list[int]
    """Grid of mean levels."""
    blown: list[int]
    """Grid: percent of pure white."""
    crushed: list[int]
    """Grid: percent of pure black."""


class Detail(Record):
    """Blur and noise are measured on the photo's real pixels."""

    blur: list[float | None]
    """Grid: the spread of the tile's strongest edges, in pixels. None where it has no edge."""
    smear: float
    """The spread of the crispest edges in the worst direction, which camera shake raises."""
    noise: float
    """The standard deviation, in levels, of the smoothest parts."""
    grain: list[float]
    """Grid: the same in each tile, where fine texture counts too."""
    interest: list[int]
    """Grid, 0-100: how much the tile stands out by its contrast and color."""
    bite: list[float]
    """Grid: the strength of the finest detail that shows at screen size, in levels."""
    texture: float
    """The mean contrast between neighboring pixels at screen size, in levels."""


class Tint(Record):
    """A departure from gray, in natural logarithms of channel ratios."""

    warm: float
    """Red over blue."""
    green: float
    """Green over the mean of red and blue."""


class Swatch(Record):
    hue: int
    """In degrees."""
    share: float


class Color(Record):
    colorfulness: float
    """Hasler and Süsstrunk's measure: 0 is gray, 33 moderate, 80 and up very colorful."""
    variety: float
    """How far colors stray from a single toning, in levels. Near 0 for monochrome and sepia."""
    neutral: float
    """The share of the brighter half that is gray or white."""
    average: Tint
    highlights: Tint
    edges: Tint
    palette: list[Swatch]
    """The main hues, the most striking first."""


class Line(Record):
    angle: float
    """Degrees from level or plumb; positive is counterclockwise."""
    length: float
    """The share of the frame's width or height along which it can be seen."""
    region: Region


class Lines(Record):
    level: list[Line]
    """The longest nearly horizontal lines, longest first."""
    plumb: list[Line]
    """The same for nearly vertical ones."""
    symmetry: float
    """The correlation of the left half with the mirrored right half."""


class Light(Record):
    """Estimates by a small network. Odds are natural logarithms, so 0 is even."""

    overexposed: float
    """The odds that the photo had at least a stop too much light."""
    underexposed: float
    cast: float
    """The odds that its white balance is clearly off."""
    stops: float
    """How far it is from a sound exposure; positive is too bright."""
    tint: Tint
    """How far it is from a sound white balance."""


class Lean(Record):
    """How the picture as a whole is turned, as a small network estimates it."""

    angle: float
    """The likeliest, in degrees counterclockwise."""
    certainty: float
    """The chance that this is right to a degree, and that the picture shows which way is up."""
    horizon: float
    """How boldly an edge crosses the frame at that angle: about 2 at most."""
    upright: float
    """The chance that it is within a degree of upright. With nothing to go by, 0.08."""


class Measurements(Record):
    width: int
    height: int
    tones: Tones
    detail: Detail
    color: Color
    lines: Lines
    light: Light
    lean: Lean


def measure(small: "Image", luma: "NDArray[np.uint8]") -> Measurements:
    """`small` is RGB, at most 1024 px long; `luma` is the same photo's real, upright pixels."""
    # Imported here because they fill in the records above, and only measuring needs numpy.
    from venus.imaging.measuring import color, detail, lean, light, lines, tones

    height, width = luma.shape
    return Measurements(
        width=width,
        height=height,
        tones=tones.measure(small),
        detail=detail.measure(small, luma),
        color=color.measure(small),
        lines=lines.measure(small),
        light=light.measure(small),
        lean=lean.measure(small),
    )
