"""Decoded pixels, converted a band at a time: a second whole copy can take a gigabyte."""

from collections.abc import Callable, Iterator

from PIL import Image

from venus.imaging.color import Color, to_srgb
from venus.imaging.jpeg import DISPLAY_EDGE

Size = tuple[int, int]

GROUND = 128
"""What shows through transparency. White or black would be measured as clipping."""
_BAND_PIXELS = 2**18


class Raster:
    """`rows(top, bottom)` gives 8-bit rows in any of Pillow's modes, to be read through `icc`."""

    def __init__(
        self, size: Size, rows: Callable[[int, int], Image.Image], icc: bytes | None
    ) -> None:
        self.size, self._rows, self._icc = size, rows, icc
        self._surveyed: tuple[Image.Image, bytearray] | None = None

    @classmethod
    def of(cls, image: Image.Image, color: Color) -> "Raster":
        image.load()
        deep = image.mode.startswith(("I", "F"))
        if deep or (color.light and image.mode in ("L", "LA", "RGB", "RGBA")):
            import numpy as np

            from venus.imaging.samples import array_raster

            return array_raster(np.asarray(image), color)
        return cls(image.size, lambda top, end: image.crop((0, top, image.width, end)), color.icc)

    def image(self, size: Size) -> Image.Image:
        """In sRGB, at `size`."""
        if max(size) <= DISPLAY_EDGE:
            source = self._survey()[0]
        else:
            source = self._reduced(max(self.size) // max(size), lambda band: None)
        return resized(source, size, self._icc)

    def luma(self) -> bytearray:
        """One byte for each pixel."""
        return self._survey()[1]

    def _survey(self) -> tuple[Image.Image, bytearray]:
        """One pass gives both the luma and the copy that all small sizes are made from."""
        if not self._surveyed:
            luma = bytearray()
            factor = max(1, max(self.size) // DISPLAY_EDGE)
            reduced = self._reduced(factor, lambda band: luma.extend(band.convert("L").tobytes()))
            self._surveyed = reduced, luma
        return self._surveyed

    def _reduced(self, factor: int, visit: Callable[[Image.Image], None]) -> Image.Image:
        reduced = None
        for top, band in self._bands(factor):
            visit(band)
            reduced = reduced or Image.new(band.mode, [-(-side // factor) for side in self.size])
            reduced.paste(band.reduce(factor), (0, top // factor))
        assert reduced
        return reduced

    def _bands(self, multiple: int) -> Iterator[tuple[int, Image.Image]]:
        width, height = self.size
        step = multiple * max(1, _BAND_PIXELS // (width * multiple))
        for top in range(0, height, step):
            yield top, _opaque(self._rows(top, min(top + step, height)))


def resized(image: Image.Image, size: Size, icc: bytes | None) -> Image.Image:
    """A new sRGB image. The profile is applied last, to the fewest pixels."""
    result = to_srgb(image.resize(size, Image.Resampling.LANCZOS, reducing_gap=2), icc)
    result.info = {}
    return result


def _opaque(band: Image.Image) -> Image.Image:
    """As gray, RGB or CMYK."""
    if band.mode == "La":
        band = band.convert("LA")
    mode = "L" if band.mode in ("1", "L", "LA") else "RGB"
    if band.has_transparency_data:
        band = band.convert(f"{mode}A")
        ground = Image.new(mode, band.size, (GROUND,) * len(mode))
        ground.paste(band, mask=band)
        return ground
    return band if band.mode in (mode, "CMYK") else band.convert(mode)
