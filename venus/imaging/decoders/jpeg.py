"""JPEG, which decodes at a fraction of its size. What follows the first picture is passed over."""

import re
import zlib
from contextlib import nullcontext
from io import BytesIO

from PIL import Image
from PIL.JpegImagePlugin import JpegImageFile

from venus.imaging.color import Color, adobe_rgb, color_of_profile
from venus.imaging.decoders.base import Decoder
from venus.imaging.exif import Exif
from venus.imaging.jpeg import DISPLAY_EDGE
from venus.imaging.limits import cut_off
from venus.imaging.raster import Raster, Size, resized

_END = b"\xff\xd9"
_END_MARKER = re.compile(_END)
_SCAN_HEADER = re.compile(
    rb"\xff\xda\0(?:\x08\x01..|\x0a\x02.{4}|\x0c\x03.{6}|\x0e\x04.{8})...", re.S
)
_FILLER = b"".join(bytes(range(255)) * 4 + bytes((0xFF, 0xD0 + n)) for n in range(8))
"""Stands in for more picture data, with each of the restart markers."""
_MISSING = (127, 128)
"""The gray that libjpeg draws, without an error, where data is missing."""
_LARGE = 40_000_000


class _File(JpegImageFile):
    def _read_dpi_from_exif(self) -> None:
        """Pillow warns about broken EXIF here, over a value that Venus has no use for."""


class Jpeg(Decoder):
    format, media_type = "JPEG", "image/jpeg"

    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        stream = BytesIO(data)
        try:
            header = _File(stream)
        except (SyntaxError, OSError):
            if stream.tell() >= len(data):
                raise cut_off() from None
            raise
        if not header.tile:
            raise cut_off()
        self._header, self._scan = header, stream.tell()
        self.size = header.size
        self.exif, self.xmp = Exif.read(header.info.get("exif")), header.info.get("xmp")
        self._progressive = "progressive" in header.info
        self._large = header.width * header.height > _LARGE
        marker = _END_MARKER.search(data, self._scan)
        self._marked = marker is not None
        # An interrupted download may leave the rest of its file as zeros.
        self._end = marker.start() if marker else len(data.rstrip(b"\0"))
        self._whole: bool | None = None
        self._kept: dict[int, Image.Image] = {}
        if self._progressive and not marker and (self._large or not self._has_every_scan()):
            raise cut_off()

    def image(self, size: Size) -> Image.Image:
        color = self._color()
        return super().image(size) if color.light else resized(self._scaled(size), size, color.icc)

    def luma(self) -> bytearray:
        if self._header.mode == "CMYK" or self._color().light:
            return super().luma()
        luma = bytearray(self.size[0] * self.size[1])
        self._checked(self.size, into=luma)
        return luma

    def decode(self) -> Raster:
        return Raster.of(self._checked(self.size), self._color())

    def _scaled(self, size: Size) -> Image.Image:
        """A small decode is kept: for a 12-megapixel photo, jurors and pages need the same one."""
        scale = min(self.size[0] // size[0], self.size[1] // size[1], 8).bit_length()
        if scale not in self._kept:
            image = self._checked(size)
            if max(image.size) > DISPLAY_EDGE:
                return image
            self._kept = {scale: image}
        return self._kept[scale]

    def _color(self) -> Color:
        color = color_of_profile(self._header.info.get("icc_profile"))
        return adobe_rgb() if not color.icc and self.exif.says_adobe_rgb else color

    def _checked(self, size: Size, into: bytearray | None = None) -> Image.Image:
        # A progressive decode holds up to 6 bytes a pixel at any scale, so large ones take turns.
        in_turn = not self._marked or (self._large and self._progressive)
        with self._lock if in_turn else nullcontext():
            if not self._marked:
                self._check_whole()
            image = _decode(self.data if self._marked else self._ending(_END), size, into)
            if _ends_gray(image) and not self._progressive:
                self._check_whole()
        return image

    def _check_whole(self) -> None:
        if self._whole is None:
            self._whole = self._needs_no_more()
        if not self._whole:
            raise cut_off()

    def _needs_no_more(self) -> bool:
        """A picture is whole if more data would not change it, with an end marker or without."""
        # The last scans of a progressive file add only fine detail.
        size = self.size if self._progressive else (1, 1)
        plain = _decode(self._ending(_END), size)
        if not self._progressive and not _ends_gray(plain):
            return True
        if self._large and not self._marked:
            return False  # Two signs are enough, where a second decode would take seconds.
        checksum = _checksum(plain)
        del plain
        return checksum == _checksum(_decode(self._ending(_FILLER + _END), size))

    def _ending(self, tail: bytes) -> bytes:
        return b"".join((memoryview(self.data)[: self._end], tail))

    def _has_every_scan(self) -> bool:
        """Whether each of the 64 coefficients of each channel gets its last bit."""
        finished = set()
        for scan in _SCAN_HEADER.findall(self.data, self._scan - 16):
            first, last, bits = scan[-3:]
            if bits & 0x0F == 0:
                finished |= {(c, k) for c in scan[5:-3:2] for k in range(first, last + 1)}
        return len(finished) >= 64 * self._header.layers


def _decode(data: bytes, size: Size, into: bytearray | None = None) -> Image.Image:
    """At the smallest scale that covers `size`; or in gray, straight `into` a buffer."""
    image = _File(BytesIO(data))
    image.draft(None if into is None else "L", size)
    if into is not None:
        image.im = Image.frombuffer("L", image.size, into, "raw", "L", 0, 1).im
    image.decodermaxblock = 2**20
    image.load()
    return image


def _ends_gray(image: Image.Image) -> bool:
    corner = image.crop((image.width - 1, image.height - 1, image.width, image.height))
    return all(value in _MISSING for value in corner.tobytes())


def _checksum(image: Image.Image) -> list[int]:
    boxes = ((0, top, image.width, top + 64) for top in range(0, image.height, 64))
    return [zlib.crc32(image.crop(box).tobytes()) for box in boxes]
