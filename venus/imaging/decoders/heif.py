from io import BytesIO

import pillow_heif
from PIL import Image

from venus.imaging.decoders.base import Decoder
from venus.imaging.decoders.boxes import picture_color, picture_properties
from venus.imaging.exif import Exif
from venus.imaging.raster import Raster


class Heif(Decoder):
    format, media_type = "HEIF", "image/heif"
    orientation = 1
    """libheif applies the container's crop and turn. EXIF only repeats the turn."""

    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        self._properties = picture_properties(data)
        header = pillow_heif.open_heif(BytesIO(data))
        self.size, self._icc = header.size, header.info.get("icc_profile")
        self.exif, self.xmp = Exif.read(header.info.get("exif")), header.info.get("xmp")
        if _misplaced(header.info.get("exif") or b"", data):
            self.exif = Exif()

    def decode(self) -> Raster:
        color = picture_color(self._properties, self._icc)
        file = pillow_heif.open_heif(BytesIO(self.data), convert_hdr_to_8bit=not color.light)
        picture = file[file.primary_index]
        pixels, stride, mode = picture.data, picture.stride, picture.mode
        width = picture.size[0]
        if color.light or ";" in mode:
            import numpy as np

            from venus.imaging.samples import array_raster

            samples = np.asarray(picture)[:, :width]
            return array_raster(samples, color, premultiplied=picture.premultiplied_alpha)

        def rows(top: int, bottom: int) -> Image.Image:
            band = pixels[top * stride : bottom * stride]
            return Image.frombytes(picture.mode, (width, bottom - top), band, "raw", mode, stride)

        return Raster(picture.size, rows, color.icc)


def _misplaced(exif: bytes, data: bytes) -> bool:
    """An EXIF item starts with the offset of its TIFF header. With a wrong one, it is broken."""
    return exif.startswith(b"Exif") and bytes(4) + exif in data
