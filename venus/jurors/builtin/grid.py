"""Between the measurements' grids of tiles, regions of the frame, and words for places."""

from collections.abc import Sequence

from venus.imaging.measurements import GRID
from venus.region import Region
from venus.text import Phrase

MIDDLE = Region(x=0.25, y=0.25, width=0.5, height=0.5)

_PLACES = [
    [Phrase("at the upper left"), Phrase("at the top"), Phrase("at the upper right")],
    [Phrase("on the left"), Phrase("near the center"), Phrase("on the right")],
    [Phrase("at the lower left"), Phrase("at the bottom"), Phrase("at the lower right")],
]


def tiles_in(region: Region) -> list[int]:
    """The tiles that the region mostly covers, or for a small region the one at its middle."""

    def span(start: float, size: float) -> list[int]:
        end = min(start + size, 1)
        covered = [n for n in range(GRID) if start <= (n + 0.5) / GRID <= end]
        return covered or [min(int((start + end) / 2 * GRID), GRID - 1)]

    columns = span(region.x, region.width)
    return [row * GRID + column for row in span(region.y, region.height) for column in columns]


def heaviest(weights: Sequence[float], side: int = 3) -> Region:
    """The square of `side` tiles that holds the most weight."""
    starts = range(GRID - side + 1)
    squares = [
        Region(x=x / GRID, y=y / GRID, width=side / GRID, height=side / GRID)
        for y in starts
        for x in starts
    ]
    return max(squares, key=lambda square: sum(weights[tile] for tile in tiles_in(square)))


def patch_around_peak(values: Sequence[float], least: float) -> Region:
    """The box around the highest tile and all tiles of at least `least` that connect to it."""
    found = [max(range(len(values)), key=values.__getitem__)]
    for tile in found:
        found += [
            other
            for other, value in enumerate(values)
            if value >= least and other not in found and _touch(tile, other)
        ]
    rows, columns = zip(*(divmod(tile, GRID) for tile in found), strict=True)
    return Region(
        x=min(columns) / GRID,
        y=min(rows) / GRID,
        width=(max(columns) - min(columns) + 1) / GRID,
        height=(max(rows) - min(rows) + 1) / GRID,
    )


def place(region: Region) -> Phrase:
    def third(middle: float) -> int:
        return 0 if middle < 0.38 else 2 if middle > 0.62 else 1

    if region.width * region.height > 0.6:
        return Phrase("across the frame")
    return _PLACES[third(region.y + region.height / 2)][third(region.x + region.width / 2)]


def _touch(a: int, b: int) -> bool:
    return abs(a // GRID - b // GRID) + abs(a % GRID - b % GRID) == 1
