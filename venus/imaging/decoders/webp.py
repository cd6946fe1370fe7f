"""WebP. Pillow's reader holds four copies of the pixels, so libwebp is called directly."""

import imagecodecs

from venus.imaging.color import color_of_profile
from venus.imaging.decoders.base import Decoder
from venus.imaging.exif import Exif
from venus.imaging.limits import cut_off
from venus.imaging.raster import Raster, Size
from venus.imaging.samples import array_raster


class WebP(Decoder):
    format, media_type = "WEBP", "image/webp"

    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        end = 8 + _number(data[4:8])
        if end > len(data):
            raise cut_off()
        chunks, start = {}, 12
        while start < end and (kind := data[start : start + 4]).strip(b"\0"):
            length = _number(data[start + 4 : start + 8])
            if kind in (b"EXIF", b"XMP ", b"ICCP"):
                chunks[kind] = data[start + 8 : start + 8 + length]
            start += 8 + length + length % 2
        self.size = _size(data)
        self.exif, self.xmp = Exif.read(chunks.get(b"EXIF")), chunks.get(b"XMP ")
        self._icc = chunks.get(b"ICCP")

    def decode(self) -> Raster:
        return array_raster(imagecodecs.webp_decode(self.data, 0), color_of_profile(self._icc))


def _size(data: bytes) -> Size:
    match data[12:16]:
        case b"VP8X":
            return _number(data[24:27]) + 1, _number(data[27:30]) + 1
        case b"VP8L":
            bits = _number(data[21:25])
            return (bits & 0x3FFF) + 1, (bits >> 14 & 0x3FFF) + 1
    return _number(data[26:28]) & 0x3FFF, _number(data[28:30]) & 0x3FFF


def _number(field: bytes) -> int:
    return int.from_bytes(field, "little")
