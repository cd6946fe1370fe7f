"""TIFF, and telling it from the RAW formats that share its header."""

import re
from io import BytesIO

from PIL import Image
from PIL.ExifTags import Base
from PIL.TiffImagePlugin import TiffImageFile

from venus.imaging.color import Color, adobe_rgb, color_of_profile
from venus.imaging.decoders.base import Decoder
from venus.imaging.exif import Exif
from venus.imaging.ifd import Directory
from venus.imaging.limits import check_pixels, cut_off
from venus.imaging.raster import Raster

_WHITE_IS_ZERO, _GRAY, _RGB = 0, 1, 2
_SENSOR_DATA = (32803, 34892)
_PREMULTIPLIED, _ALPHA = 1, 2
_NEEDED = (Base.BitsPerSample, Base.SampleFormat, Base.ColorMap, Base.InterColorProfile)
_MOST_STRIPS = 2**20
_VENDOR_MARK = re.compile(rb"CR\x02\0|IIII.waR|MMMMRaw", re.DOTALL)
"""Canon's and Phase One's, after TIFF's header."""


def tiff_or_raw(data: bytes) -> Decoder:
    first = Directory(data)
    images = list(first.walk())
    if first.cut_off:
        raise cut_off()
    if not _is_raw(data, images):
        return Tiff(data, images)
    from venus.imaging.decoders.raw import Raw

    return Raw(data)


def fits(image: Directory, length: int) -> bool:
    """Whether an image's strips or tiles all lie within a file of this length."""
    for offsets, counts in (
        (Base.StripOffsets, Base.StripByteCounts),
        (Base.TileOffsets, Base.TileByteCounts),
    ):
        starts, sizes = image.integers(offsets, _MOST_STRIPS), image.integers(counts, _MOST_STRIPS)
        past_end = any(start + size > length for start, size in zip(starts, sizes, strict=False))
        if past_end or (offsets in image and not starts):
            return False
    return not image.cut_off


def _is_thumbnail(image: Directory) -> bool:
    return bool(image.integer(Base.NewSubfileType) & 1)


def _is_raw(data: bytes, images: list[Directory]) -> bool:
    first = images[0]
    return (
        Base.DNGVersion in first
        or (Base.Make in first and _VENDOR_MARK.match(data, 8) is not None)
        or any(image.integer(Base.PhotometricInterpretation) in _SENSOR_DATA for image in images)
        or (Base.SubIFDs in first and (_is_thumbnail(first) or Base.ImageWidth not in first))
    )


class _File(TiffImageFile):
    """Pillow's reader, without its own pixel limit and without turning the picture."""

    def load_prepare(self) -> None:
        self._size = self._tile_size
        if self._im is None:
            self.im = Image.new(self.mode, self.size, None).im
        super().load_prepare()

    def load_end(self) -> None:
        pass


class Tiff(Decoder):
    format, media_type = "TIFF", "image/tiff"

    def __init__(self, data: bytes, images: list[Directory]) -> None:
        super().__init__(data)
        # Some scanners put a thumbnail first.
        self._page = next((n for n, image in enumerate(images) if not _is_thumbnail(image)), 0)
        self._tags = tags = images[self._page]
        self.size = tags.integer(Base.ImageWidth), tags.integer(Base.ImageLength)
        if not tags.cut_off:
            check_pixels(*self.size)
        lost = any(tag in tags and not tags.raw(tag) for tag in _NEEDED)
        if lost or not fits(tags, len(data)):
            raise cut_off()
        self.exif, self.xmp = Exif.read(data), images[0].raw(Base.XMLPacket)

    def decode(self) -> Raster:
        tags = self._tags
        color = color_of_profile(tags.raw(Base.InterColorProfile))
        if not color.icc and self.exif.says_adobe_rgb:
            color = adobe_rgb()
        photometric = tags.integer(Base.PhotometricInterpretation, _GRAY)
        if tags.integer(Base.BitsPerSample) > 8 and photometric in (_WHITE_IS_ZERO, _GRAY, _RGB):
            return self._decode_deep(color, photometric)
        image = _File(BytesIO(self.data))
        image.seek(self._page)
        return Raster.of(image, color)

    def _decode_deep(self, color: Color, photometric: int) -> Raster:
        """Pillow has no mode for most layouts of more than 8 bits."""
        import imagecodecs
        import numpy as np

        from venus.imaging.samples import array_raster

        tags = self._tags
        samples = imagecodecs.tiff_decode(self.data, self._page)
        if tags.integer(Base.PlanarConfiguration) == 2 and samples.ndim == 3:
            samples = np.moveaxis(samples, 0, -1)
        bits, extra = tags.integer(Base.BitsPerSample), tags.integer(Base.ExtraSamples)
        channels = (3 if photometric == _RGB else 1) + (extra in (_PREMULTIPLIED, _ALPHA))
        samples = samples.reshape(*self.size[::-1], -1)[..., :channels]
        if photometric == _WHITE_IS_ZERO and samples.dtype.kind == "u":
            samples[..., 0] ^= 2**bits - 1
        return array_raster(samples, color, bits=bits, premultiplied=extra == _PREMULTIPLIED)
