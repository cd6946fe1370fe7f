"""The one way in: whatever shows, judges or measures a photo opens it here."""

import hashlib
import os
from pathlib import Path
from typing import TYPE_CHECKING

from PIL import Image

from venus.errors import UnreadablePhoto
from venus.imaging.decoders.base import Decoder
from venus.imaging.formats import decoder_for
from venus.imaging.jpeg import DISPLAY_EDGE
from venus.imaging.limits import MAX_BYTES, check_bytes, check_pixels, decoding
from venus.text import Phrase

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Source = str | os.PathLike[str] | bytes | Image.Image

_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


class PhotoFile:
    """An opened photo, safe to use from threads. It may hold all its pixels, so don't keep it.

    Decoding is CPU work, and raises `UnreadablePhoto` if the data is cut off or damaged.
    """

    def __init__(self, decoder: Decoder, source: Source) -> None:
        self.source = source
        self._decoder = decoder
        self._sideways = decoder.orientation >= 5
        self.format = decoder.format
        self.media_type = decoder.media_type
        self.width, self.height = decoder.size[::-1] if self._sideways else decoder.size
        check_pixels(self.width, self.height)
        self.metadata = decoder.metadata()

    def sha256(self) -> str:
        return hashlib.sha256(self._decoder.data).hexdigest()

    def image(self, long_edge: int | None = None) -> Image.Image:
        """A new image, upright and in sRGB, no longer than `long_edge` and never enlarged."""
        width, height = self._decoder.size
        scale = min(1, long_edge / max(width, height)) if long_edge else 1
        with decoding():
            image = self._decoder.image((round(width * scale) or 1, round(height * scale) or 1))
        turn = _TURNS.get(self._decoder.orientation)
        return image if turn is None else image.transpose(turn)

    def display(self) -> Image.Image:
        """The copy on pages. Where half the size is nearly as large, that is quicker to make."""
        half = max(self.width, self.height) // 2
        return self.image(half if 0.93 * DISPLAY_EDGE < half < DISPLAY_EDGE else DISPLAY_EDGE)

    def luma(self) -> "NDArray[np.uint8]":
        """The brightness of every real pixel, upright. It is a read-only view."""
        import numpy as np

        with decoding():
            stored = np.frombuffer(self._decoder.luma(), np.uint8).reshape(self._decoder.size[::-1])
        stored.flags.writeable = False
        orientation = self._decoder.orientation
        down = -1 if orientation in (3, 4, 7, 8) else 1
        across = -1 if orientation in (2, 3, 6, 7) else 1
        return (stored.T if self._sideways else stored)[::down, ::across]


def open_photo(source: Source) -> PhotoFile:
    """Read a photo's headers, or raise `UnreadablePhoto` with the cause. Nothing is decoded yet."""
    if isinstance(source, Image.Image):
        from venus.imaging.decoders.plain import InMemory

        with decoding():
            return PhotoFile(InMemory(source), source)
    data = source if isinstance(source, bytes) else _read(Path(source))
    check_bytes(len(data))
    with decoding():
        return PhotoFile(decoder_for(data), source)


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            # A pipe or a device tells no size.
            size = os.fstat(file.fileno()).st_size or MAX_BYTES
            check_bytes(size)
            return file.read(size + 1)
    except FileNotFoundError as error:
        raise UnreadablePhoto(Phrase("There is no such file. Check its path.")) from error
    except IsADirectoryError as error:
        raise UnreadablePhoto(Phrase("This is a folder. Name a photo in it.")) from error
    except OSError as error:
        raise UnreadablePhoto(
            Phrase("This file cannot be read: {cause}.", cause=error.strerror or str(error))
        ) from error
