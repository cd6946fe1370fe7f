"""Camera RAW: the camera's own JPEG if it is of full size, else the sensor data, developed."""

import math
from io import BytesIO

import numpy as np
import rawpy
from numpy.typing import NDArray
from PIL import Image
from PIL.ExifTags import Base

from venus.errors import UnreadablePhoto
from venus.imaging.color import Color
from venus.imaging.decoders.base import Decoder
from venus.imaging.decoders.boxes import boxes
from venus.imaging.decoders.jpeg import Jpeg
from venus.imaging.decoders.tiff import fits
from venus.imaging.exif import Exif
from venus.imaging.ifd import Directory
from venus.imaging.limits import check_pixels, cut_off, damaged, decoding
from venus.imaging.raster import Raster, Size
from venus.imaging.samples import array_raster

_ORIENTATIONS = (1, 2, 4, 3, 5, 8, 6, 7)
"""EXIF's number for each of LibRaw's flips."""
_FULL_SIZE = 0.02
"""By how much a preview's sides may differ from the picture's."""
_LIFT = 0.75
"""Stops. Cameras expose the sensor low to save highlights, and lift their JPEGs by about this."""
_PANASONIC_JPEG = 0x2E
_CANON_UUID = bytes.fromhex("85c0b687820f11e08111f4ce462b6a48")


class Raw(Decoder):
    format, media_type = "RAW", "image/x-dcraw"

    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        self._known_whole = _check_lengths(data)
        self.exif = raw_exif(data)
        self.xmp = self.exif.image.raw(Base.XMLPacket)
        with _opened(data) as raw:
            self._sizes = sizes = raw.sizes
            check_pixels(sizes.width, sizes.height)
            preview = _preview(raw)
        self._corner, self.size = _default_crop(sizes)
        self._shown = None
        if preview and self._known_whole and _alike(preview.size, self.size):
            self._shown, self.size = preview, preview.size
            if self.exif.says_adobe_rgb and Base.DNGVersion not in self.exif.image:
                self._shown.exif = self.exif
        elif sizes.pixel_aspect != 1 or sizes.height > sizes.raw_height:
            # Oblong or diagonal photosites: only developing tells the picture's size.
            self._raster = array_raster(self._develop(), Color())
            self.size = self._raster.size

    @property
    def orientation(self) -> int:
        return _ORIENTATIONS[self._sizes.flip % 8]

    def image(self, size: Size) -> Image.Image:
        return self._shown.image(size) if self._shown else super().image(size)

    def luma(self) -> bytearray:
        return self._shown.luma() if self._shown else super().luma()

    def decode(self) -> Raster:
        (left, top), (width, height) = self._corner, self.size
        return array_raster(self._develop()[top : top + height, left : left + width], Color())

    def _develop(self) -> NDArray[np.uint8]:
        """With a fixed exposure: brightening each photo to taste would hide underexposure."""
        baseline = next(filter(math.isfinite, self.exif.image.numbers(Base.BaselineExposure)), 0)
        with _opened(self.data) as raw:
            _unpack(raw)
            # Some of LibRaw's unpackers read past the end in silence. More data would show that.
            if not self._known_whole:
                with _opened(self.data + bytes(range(1, 65))) as longer:
                    _unpack(longer)
                    if not np.array_equal(raw.raw_image, longer.raw_image):
                        raise cut_off()
            if not raw.raw_image.any():  # What LibRaw leaves of data that it cannot make out.
                raise damaged()
            return raw.postprocess(
                demosaic_algorithm=rawpy.DemosaicAlgorithm.PPG,
                use_camera_wb=True,
                no_auto_bright=True,
                exp_shift=2 ** min(max(_LIFT + baseline, -2), 3),
                exp_preserve_highlights=1,
                gamma=(2.4, 12.92),
                user_flip=0,
            )


def _opened(data: bytes) -> rawpy.RawPy:
    raw = rawpy.RawPy()
    raw.open_buffer(BytesIO(data))
    return raw


def _unpack(raw: rawpy.RawPy) -> None:
    try:
        raw.unpack()
    except rawpy.LibRawIOError as error:
        raise cut_off() from error


def _check_lengths(data: bytes) -> bool:
    """Refuse a file that is shorter than it says. False if that can't be told yet."""
    if data[4:8] == b"ftyp":
        if b"mdat" not in dict(boxes(data)):
            raise cut_off()
    elif data.startswith(b"FUJIFILM"):
        if int.from_bytes(data[100:104]) + int.from_bytes(data[104:108]) > len(data):
            raise cut_off()
    elif data.startswith((b"II*", b"MM\0*")):
        first = Directory(data)
        pictures = [image for image in first.walk() if not image.cut_off]
        starts = first.integers(Base.SubIFDs, 16)
        whole = all(fits(i, len(data)) for i in pictures) and max(starts, default=0) < len(data)
        # Outside DNG, nothing binds a vendor to true lengths.
        if not whole and Base.DNGVersion in first:
            raise cut_off()
        return whole
    else:
        return False
    return True


def raw_exif(data: bytes) -> Exif:
    if data[4:8] == b"ftyp":
        for kind, body in boxes(dict(boxes(data))[b"moov"]):
            if kind == b"uuid" and body[:16] == _CANON_UUID:
                found = dict(boxes(body[16:]))
                return Exif(*(Directory(bytes(found.get(b"CMT%d" % n, b""))) for n in (1, 2, 4)))
    if data.startswith(b"\0MRM"):
        return Exif.read(data[: 2**20].partition(b"\0TTW")[2][4:])
    # Fujifilm and Panasonic keep the whole of their EXIF only in an embedded JPEG.
    if data.startswith(b"FUJIFILM"):
        return _jpeg_exif(data[int.from_bytes(data[84:88]) :][: 2**20])
    if data.startswith(b"IIU") and (jpeg := Directory(data).raw(_PANASONIC_JPEG)):
        return _jpeg_exif(jpeg)
    return Exif.read(data)


def _jpeg_exif(jpeg: bytes) -> Exif:
    return Exif.read(jpeg.partition(b"Exif\0\0")[2])


def _preview(raw: rawpy.RawPy) -> Jpeg | None:
    try:
        with decoding():
            thumbnail = raw.extract_thumb()
            is_jpeg = thumbnail.format == rawpy.ThumbFormat.JPEG
            return Jpeg(bytes(thumbnail.data)) if is_jpeg else None
    except UnreadablePhoto:
        return None


def _default_crop(sizes: rawpy.ImageSizes) -> tuple[Size, Size]:
    """The corner and size of the camera's picture, within the area that LibRaw develops."""
    width, height = min(sizes.crop_width, sizes.width), min(sizes.crop_height, sizes.height)
    if not width or not height:
        return (0, 0), (sizes.width, sizes.height)
    left = min(max(sizes.crop_left_margin - sizes.left_margin, 0), sizes.width - width)
    top = min(max(sizes.crop_top_margin - sizes.top_margin, 0), sizes.height - height)
    return (left, top), (width, height)


def _alike(preview: Size, picture: Size) -> bool:
    return all(abs(a / b - 1) <= _FULL_SIZE for a, b in zip(preview, picture, strict=True))
