"""The content decides the format. A name only tells which files of a folder to try."""

import re
from importlib import import_module

from venus.imaging.decoders.base import Decoder
from venus.imaging.limits import not_a_photo

PHOTO_SUFFIXES = frozenset({
    ".jpg", ".jpeg", ".jpe", ".jfif", ".mpo", ".png", ".webp", ".tif", ".tiff", ".heic", ".heif",
    ".hif", ".avif", ".jxl", ".bmp", ".gif", ".dng", ".cr2", ".cr3", ".crw", ".nef", ".nrw", ".arw",
    ".sr2", ".raf", ".orf", ".rw2", ".rwl", ".pef", ".srw", ".3fr", ".iiq", ".mrw",
})  # fmt: skip

# How a file starts, and the function in `decoders` that opens it. The first match wins.
_SIGNATURES = {
    rb"\xff\xd8\xff": "jpeg.Jpeg",
    rb"\x89PNG\r\n\x1a\n": "png.Png",
    rb"RIFF....WEBP": "webp.WebP",
    rb"II[*+]\0|MM\0[*+]": "tiff.tiff_or_raw",
    rb"....ftypcrx |FUJIFILMCCD-RAW|IIR[OS]|MMOR|IIU\0|II\x1a\0\0\0HEAPCCDR|\0MRM": "raw.Raw",
    rb"....ftyp(avi[fs]|m[is]f1(....){1,8}avi[fs])": "avif.Avif",
    rb"....ftyp(hei[cxms]|hev[cxms]|m[is]f1)": "heif.Heif",
    rb"\xff\x0a|\0\0\0\x0cJXL \r\n\x87\n": "jxl.JpegXl",
    rb"BM.{12}[\x0c\x28\x34\x38\x40\x6c\x7c]\0\0\0": "plain.Bmp",
    rb"GIF8[79]a": "plain.Gif",
}


def decoder_for(data: bytes) -> Decoder:
    """Only the decoder that is needed is imported: some are slow to load."""
    for signature, name in _SIGNATURES.items():
        if re.match(signature, data, re.DOTALL):
            module, _, function = name.partition(".")
            opener = getattr(import_module(f"venus.imaging.decoders.{module}"), function)
            decoder: Decoder = opener(data)
            return decoder
    raise not_a_photo()
