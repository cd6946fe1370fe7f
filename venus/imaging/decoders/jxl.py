"""JPEG XL.

imagecodecs gives the pixels, but not their size beforehand, nor their color space. For those,
the libjxl that it has loaded is asked through its public C interface.
"""

import ctypes
from contextlib import suppress
from functools import cache
from importlib import import_module

import imagecodecs

from venus.imaging.color import color_of_profile
from venus.imaging.decoders.base import Decoder
from venus.imaging.decoders.boxes import boxes
from venus.imaging.exif import Exif
from venus.imaging.limits import check_pixels, cut_off, damaged
from venus.imaging.raster import Raster
from venus.imaging.samples import array_raster

_NEED_MORE_INPUT, _BASIC_INFO, _COLOR_ENCODING = 2, 0x40, 0x100
_PROFILE_OF_PIXELS = 1
_LONGEST_BOX = 4 * 2**20


class _BasicInfo(ctypes.Structure):
    _fields_ = [
        ("have_container", ctypes.c_int),
        ("xsize", ctypes.c_uint32),
        ("ysize", ctypes.c_uint32),
        ("bits_per_sample", ctypes.c_uint32),
        ("unread", ctypes.c_byte * 1024),
    ]


class JpegXl(Decoder):
    format, media_type = "JXL", "image/jxl"
    orientation = 1
    """libjxl turns the picture."""

    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        found = _metadata_boxes(data) if data.startswith(b"\0") else {}
        block = found.get(b"Exif", b"")
        self.exif, self.xmp = Exif.read(block[4 + int.from_bytes(block[:4]) :]), found.get(b"xml ")
        info, self._icc = _header(data)
        self.size, self._bits = (info.xsize, info.ysize), info.bits_per_sample

    def decode(self) -> Raster:
        samples = imagecodecs.jpegxl_decode(self.data, 0, numthreads=0)
        return array_raster(samples, color_of_profile(self._icc), bits=self._bits)


def _metadata_boxes(data: bytes) -> dict[bytes, bytes]:
    found = {}
    for kind, body in boxes(data):
        if kind in (b"Exif", b"xml "):
            found[kind] = bytes(body)
        elif kind == b"brob" and (inner := bytes(body[:4])) in (b"Exif", b"xml "):
            with suppress(imagecodecs.BrotliError):
                found[inner] = bytes(imagecodecs.brotli_decode(bytes(body[4:]), out=_LONGEST_BOX))
    return found


def _header(data: bytes) -> tuple[_BasicInfo, bytes]:
    libjxl = _libjxl()
    decoder = ctypes.c_void_p(libjxl.JxlDecoderCreate(None))

    def advance_to(event: int) -> None:
        if (status := libjxl.JxlDecoderProcessInput(decoder)) != event:
            raise cut_off() if status == _NEED_MORE_INPUT else damaged()

    try:
        libjxl.JxlDecoderSubscribeEvents(decoder, _BASIC_INFO | _COLOR_ENCODING)
        libjxl.JxlDecoderSetInput(decoder, data, ctypes.c_size_t(len(data)))
        advance_to(_BASIC_INFO)
        info, size = _BasicInfo(), ctypes.c_size_t()
        libjxl.JxlDecoderGetBasicInfo(decoder, ctypes.byref(info))
        check_pixels(info.xsize, info.ysize)
        advance_to(_COLOR_ENCODING)
        libjxl.JxlDecoderGetICCProfileSize(decoder, _PROFILE_OF_PIXELS, ctypes.byref(size))
        icc = ctypes.create_string_buffer(size.value)
        libjxl.JxlDecoderGetColorAsICCProfile(decoder, _PROFILE_OF_PIXELS, icc, size)
        return info, icc.raw
    finally:
        libjxl.JxlDecoderDestroy(decoder)


@cache
def _libjxl() -> ctypes.CDLL:
    # A handle to the extension module also finds the symbols of the libraries that it links.
    library = ctypes.CDLL(import_module("imagecodecs._jpegxl").__file__)
    library.JxlDecoderCreate.restype = ctypes.c_void_p
    return library
