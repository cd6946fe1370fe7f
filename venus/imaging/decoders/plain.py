"""Images that Pillow gives as they are."""

from io import BytesIO

from PIL import Image
from PIL.BmpImagePlugin import BmpImageFile
from PIL.GifImagePlugin import GifImageFile

from venus.imaging.color import Color, color_of_profile
from venus.imaging.decoders.base import Decoder
from venus.imaging.exif import Exif
from venus.imaging.limits import check_pixels, cut_off
from venus.imaging.raster import Raster


class Bmp(Decoder):
    format, media_type = "BMP", "image/bmp"

    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        self.size = BmpImageFile(BytesIO(data)).size
        check_pixels(*self.size)
        if int.from_bytes(data[2:6], "little") > len(data):
            raise cut_off()

    def decode(self) -> Raster:
        return Raster.of(BmpImageFile(BytesIO(self.data)), Color())


class Gif(Decoder):
    format, media_type = "GIF", "image/gif"

    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        self.size = GifImageFile(BytesIO(data)).size

    def decode(self) -> Raster:
        return Raster.of(GifImageFile(BytesIO(self.data)), Color())


class InMemory(Decoder):
    """An image that the caller made or opened. It has no file, so its pixels are its identity."""

    format, media_type = "PIXELS", "application/octet-stream"

    def __init__(self, image: Image.Image) -> None:
        check_pixels(*image.size)
        image.load()
        identity = (image.mode, image.size, image.getpalette(), image.info.get("icc_profile"))
        self.exif = Exif.read(image.info.get("exif"))
        self.xmp = xmp if isinstance(xmp := image.info.get("xmp"), bytes) else None
        super().__init__(repr((*identity, self.orientation)).encode() + image.tobytes())
        self.size, self._image = image.size, image

    def decode(self) -> Raster:
        return Raster.of(self._image, color_of_profile(self._image.info.get("icc_profile")))
