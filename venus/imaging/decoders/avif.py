"""AVIF. Pillow reads the header; its pixels would lack the crop and all bits past 8."""

import struct
from io import BytesIO

import imagecodecs
from PIL.AvifImagePlugin import AvifImageFile

from venus.imaging.decoders.base import Decoder
from venus.imaging.decoders.boxes import picture_color, picture_properties
from venus.imaging.exif import Exif
from venus.imaging.raster import Raster, Size
from venus.imaging.samples import array_raster


class Avif(Decoder):
    format, media_type = "AVIF", "image/avif"

    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        self._properties = picture_properties(data)
        header = AvifImageFile(BytesIO(data))
        # Pillow has put the container's turn in place of EXIF's.
        self.exif, self.xmp = Exif.read(header.info.get("exif")), header.info.get("xmp")
        self._icc = header.info.get("icc_profile")
        self._corner, self.size = _crop(dict(self._properties).get(b"clap"), header.size)

    def decode(self) -> Raster:
        (left, top), (width, height) = self._corner, self.size
        samples = imagecodecs.avif_decode(self.data, 0)[top : top + height, left : left + width]
        color = picture_color(self._properties, self._icc)
        return array_raster(samples, color, bits=self._bits() if samples.itemsize > 1 else 8)

    def _bits(self) -> int:
        """From the codec's settings, which a grid keeps with its tiles."""
        settings = dict(self._properties).get(b"av1C") or self.data.partition(b"av1C")[2]
        return 12 if settings[2] & 0x20 else 10


def _crop(aperture: bytes | None, whole: Size) -> tuple[Size, Size]:
    """The crop's corner and size. It is stored as fractions: a size and its center's shift."""
    if aperture:
        parts = struct.unpack_from(">8i", aperture)
        if all(parts[1::2]):
            width, height, right, down = (parts[i] / parts[i + 1] for i in range(0, 8, 2))
            size = round(width), round(height)
            left = round((whole[0] - size[0]) / 2 + right)
            top = round((whole[1] - size[1]) / 2 + down)
            if 0 <= left < left + size[0] <= whole[0] and 0 <= top < top + size[1] <= whole[1]:
                return (left, top), size
    return (0, 0), whole
