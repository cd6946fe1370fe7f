import zlib
from collections.abc import Iterator
from io import BytesIO

from PIL.PngImagePlugin import PngImageFile

from venus.imaging.color import (
    SRGB_PRIMARIES,
    Color,
    color_of_code_points,
    color_of_primaries,
    color_of_profile,
)
from venus.imaging.decoders.base import Decoder
from venus.imaging.exif import Exif
from venus.imaging.limits import cut_off
from venus.imaging.raster import Raster

_FRAMES = (b"IDAT", b"fdAT", b"fcTL", b"acTL")
_NO_PIXELS = b"\0\0\0\0IDAT" + zlib.crc32(b"IDAT").to_bytes(4)


class Png(Decoder):
    format, media_type = "PNG", "image/png"

    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        # Metadata may follow the pixels, where Pillow finds it only by decoding them.
        chunks = [(kind, data[span]) for kind, span in _chunks(data) if kind not in _FRAMES]
        header = PngImageFile(BytesIO(b"".join((data[:8], *(c for _, c in chunks), _NO_PIXELS))))
        self.size, self._info = header.size, header.info
        self._code_points = dict(chunks).get(b"cICP", b"")[8:10]
        self.exif, self.xmp = Exif.read(self._exif_block()), header.info.get("xmp")

    def decode(self) -> Raster:
        color = self._color()
        if color.light and self.data[24] == 16:  # Pillow would keep only 8 of the bits.
            import imagecodecs

            from venus.imaging.samples import array_raster

            return array_raster(imagecodecs.png_decode(self.data), color)
        return Raster.of(PngImageFile(BytesIO(self.data)), color)

    def _exif_block(self) -> bytes | None:
        if isinstance(block := self._info.get("exif"), bytes):
            return block
        # ImageMagick and darktable write a name, a length and lines of hex digits.
        text = self._info.get("Raw profile type exif") or self._info.get("Raw profile type APP1")
        try:
            return bytes.fromhex("".join(str(text).split()[2:]))
        except ValueError:
            return None

    def _color(self) -> Color:
        """PNG has four ways to tell, in this order of precedence."""
        if len(self._code_points) == 2:
            return color_of_code_points(*self._code_points)
        if "icc_profile" in self._info or "srgb" in self._info:
            return color_of_profile(self._info.get("icc_profile"))
        gamma, primaries = self._info.get("gamma"), self._info.get("chromaticity", SRGB_PRIMARIES)
        if not isinstance(gamma, float) or not 0.2 < gamma < 2 or len(primaries) != 8:
            return Color()
        # Writers mean sRGB's curve by a gamma of 2.2.
        return color_of_primaries(primaries, None if abs(1 / gamma - 2.2) < 0.05 else 1 / gamma)


def _chunks(data: bytes) -> Iterator[tuple[bytes, slice]]:
    start = 8
    while (kind := data[start + 4 : start + 8]) != b"IEND":
        end = start + 12 + int.from_bytes(data[start : start + 4])
        if end > len(data) or not kind.isalpha():
            raise cut_off()
        yield kind, slice(start, end)
        start = end
