"""What is refused, and the words for it. Callers add the file's name."""

from collections.abc import Iterator
from contextlib import contextmanager

from venus.errors import UnreadablePhoto
from venus.text import Phrase

_MEGABYTES = 200
_MEGAPIXELS = 250
MAX_BYTES = _MEGABYTES * 2**20
MAX_PIXELS = _MEGAPIXELS * 10**6


def check_bytes(size: int) -> None:
    if size == 0:
        raise UnreadablePhoto(Phrase("This file is empty. Copy or export the photo again."))
    if size > MAX_BYTES:
        raise UnreadablePhoto(
            Phrase(
                "This file is larger than the limit of {limit} MB. Export a smaller copy.",
                limit=_MEGABYTES,
            )
        )


def check_pixels(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise UnreadablePhoto(
            Phrase(
                "This photo has {width} × {height} pixels, more than the limit of {limit} "
                "megapixels. Export a smaller copy.",
                width=width,
                height=height,
                limit=_MEGAPIXELS,
            )
        )
    if width < 1 or height < 1:
        raise damaged()


def not_a_photo() -> UnreadablePhoto:
    return UnreadablePhoto(
        Phrase(
            "This is not a photo in a format that Venus reads. "
            "Use JPEG, PNG, WebP, TIFF, HEIC, AVIF, JPEG XL or camera RAW."
        )
    )


def cut_off() -> UnreadablePhoto:
    return UnreadablePhoto(
        Phrase("This file is cut off: it ends before the picture does. Copy or export it again.")
    )


def damaged() -> UnreadablePhoto:
    return UnreadablePhoto(
        Phrase(
            "This photo cannot be decoded: it is damaged, cut off or of an unsupported kind. "
            "Copy it again, or export it as JPEG."
        )
    )


@contextmanager
def decoding() -> Iterator[None]:
    """Turn a decoder's failure into a refusal. On bad data they raise nearly any exception."""
    try:
        yield
    except (UnreadablePhoto, ImportError, MemoryError):
        raise
    except Exception as error:
        raise damaged() from error
