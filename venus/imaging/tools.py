"""What a juror can do to look closer. One `Tools` serves one review, and does nothing twice."""

import asyncio
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from io import BytesIO
from statistics import median
from typing import TypeVar, cast

from PIL import Image, ImageStat

from venus.imaging.jpeg import encode_jpeg
from venus.imaging.measurements import GRID, Line
from venus.imaging.picture import Picture
from venus.imaging.threads import on_pixels
from venus.region import Region
from venus.statements import Tool
from venus.text import Phrase, joined

T = TypeVar("T")

CROP_EDGE = 672
CLAIM_EDGE = 224
NEAR_EQUAL = 0.7
"""Two regions that overlap this much are one request."""


@dataclass(frozen=True)
class Sight:
    region: Region
    """That of the first request, where several were merged."""
    text: str
    jpeg: bytes = field(default=b"", repr=False)


class Tools:
    def __init__(self) -> None:
        self._sights: dict[tuple[Tool, str], dict[Region, asyncio.Task[Sight]]] = {}
        self._whole: tuple[str, Image.Image] | None = None
        self._decoding = threading.Lock()

    async def use(self, tool: Tool, picture: Picture, region: Region) -> Sight:
        if tool in ("lines", "exif"):
            region = Region()
        known = self._sights.setdefault((tool, picture.sha256), {})
        region = next((seen for seen in known if seen.overlap(region) >= NEAR_EQUAL), region)
        if region not in known:
            known[region] = asyncio.create_task(on_pixels(self.compute, tool, picture, region))
        return await asyncio.shield(known[region])

    def compute(self, tool: Tool, picture: Picture, region: Region) -> Sight:
        if tool == "crop":
            return self._crop(picture, region)
        return Sight(region, _READINGS[tool](picture, region))

    def _crop(self, picture: Picture, region: Region) -> Sight:
        with self._decoding:
            # Only the last photo is kept decoded: a group of large ones would not fit in memory.
            if self._whole is None or self._whole[0] != picture.sha256:
                self._whole = None
                image = picture.original().image() if picture.original else _small(picture)
                self._whole = picture.sha256, image
            whole = self._whole[1]
        left, top, right, bottom = region.box(*whole.size)
        width, height = min(right - left, CROP_EDGE), min(bottom - top, CROP_EDGE)
        left, top = (left + right - width) // 2, (top + bottom - height) // 2
        text = Phrase(
            "{width} by {height} pixels from the middle of the region, at {zoom:.0%}.",
            width=width,
            height=height,
            zoom=whole.width / picture.width,
        )
        return Sight(region, text, encode_jpeg(whole.crop((left, top, left + width, top + height))))


def crops(picture: Picture, regions: Sequence[Region]) -> list[bytes]:
    """Small cuts of the picture that models see: enough to tell whether a thing is there."""
    image = _small(picture)
    # Half the size is twice as quick to decode, and will do unless a region is small.
    sides = (max(r.width * image.width, r.height * image.height) for r in regions)
    if min(sides, default=0) > 1.5 * CLAIM_EDGE:
        image.draft("RGB", (image.width // 2 or 1, image.height // 2 or 1))
    cuts = [image.crop(region.box(*image.size)) for region in regions]
    for cut in cuts:
        cut.thumbnail((CLAIM_EDGE, CLAIM_EDGE), Image.Resampling.BILINEAR)
    # Pillow holds the GIL while it encodes, and optimizing would double that.
    return [encode_jpeg(cut, optimize=False) for cut in cuts]


def _small(picture: Picture) -> Image.Image:
    return Image.open(BytesIO(picture.jpeg))


def _part(picture: Picture, region: Region) -> Image.Image:
    image = _small(picture)
    return image.crop(region.box(*image.size))


def _tiles(grid: Sequence[T], region: Region) -> list[Sequence[T]]:
    left, top, right, bottom = region.box(GRID, GRID)
    return [grid[row * GRID + left : row * GRID + right] for row in range(top, bottom)]


def _histogram(picture: Picture, region: Region) -> str:
    counts = _part(picture, region).convert("L").histogram()
    total = sum(counts)
    return Phrase(
        "Percent in each eighth from black to white: {shares}. "
        "Pure black {black:.1%}, pure white {white:.1%}.",
        shares=" ".join(f"{100 * sum(counts[i : i + 32]) / total:.0f}" for i in range(0, 256, 32)),
        black=sum(counts[:3]) / total,
        white=sum(counts[253:]) / total,
    )


def _sharpness(picture: Picture, region: Region) -> str:
    rows = _tiles(picture.measurements.detail.blur, region)
    if all(tile is None for row in rows for tile in row):
        return Phrase("There are no edges here, so sharpness cannot be told.")
    return Phrase(
        "Edge spread in pixels, in rows from the top (lower is sharper, - has no edge): {rows}.",
        rows=" / ".join(" ".join("-" if t is None else f"{t:.1f}" for t in row) for row in rows),
    )


def _noise(picture: Picture, region: Region) -> str:
    detail = picture.measurements.detail
    return Phrase(
        "Grain here is {here:.1f} levels of 255, fine texture included. "
        "The photo's smoothest parts have {noise:.1f}.",
        here=median(tile for row in _tiles(detail.grain, region) for tile in row),
        noise=detail.noise,
    )


def _lines(picture: Picture, region: Region) -> str:
    lines, lean = picture.measurements.lines, picture.measurements.lean
    if not lines.level and not lines.plumb:
        if lean.certainty >= 0.25:
            return Phrase(
                "No line is crisp. Soft edges lean about {angle:+.1f}° counterclockwise.",
                angle=lean.angle,
            )
        return Phrase("There is no long straight line, so tilt cannot be told.")

    def angles(found: Sequence[Line]) -> str:
        return ", ".join(f"{line.angle:+.1f}°" for line in found[:3]) or "-"

    return Phrase(
        "Longest lines, counterclockwise from level: {level}; from plumb: {plumb}.",
        level=angles(lines.level),
        plumb=angles(lines.plumb),
    )


def _color(picture: Picture, region: Region) -> str:
    part = _part(picture, region).convert("RGB")
    part.thumbnail((96, 96))
    swatches = cast(list[tuple[int, tuple[int, ...]]], part.quantize(4).convert("RGB").getcolors())
    return Phrase(
        "Mean red, green and blue: {mean}. Main colors: {palette}.",
        mean=" ".join(f"{channel:.0f}" for channel in ImageStat.Stat(part).mean),
        palette=", ".join(
            f"#{bytes(color).hex()} {count / (part.width * part.height):.0%}"
            for count, color in sorted(swatches, reverse=True)
        ),
    )


def _exif(picture: Picture, region: Region) -> str:
    """Numbers only: the camera's names are in the first prompt already, as untrusted text."""
    numbers = [
        f"{name} {value:g}" for name, value in picture.metadata if type(value) in (int, float)
    ]
    size = Phrase("{width} by {height} pixels.", width=picture.width, height=picture.height)
    return joined(size, ", ".join(numbers) or Phrase("No camera settings were recorded."))


_READINGS = {
    "histogram": _histogram,
    "sharpness": _sharpness,
    "noise": _noise,
    "lines": _lines,
    "color": _color,
    "exif": _exif,
}
