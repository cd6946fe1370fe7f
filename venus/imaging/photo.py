import hashlib
import os
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

from PIL import Image, ImageOps

from venus.errors import UnreadablePhoto
from venus.imaging.metadata import Metadata
from venus.text import Phrase

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Source = str | os.PathLike[str] | bytes | Image.Image


class PhotoFile:
    def __init__(self, data: bytes) -> None:
        opened = Image.open(BytesIO(data), formats=["JPEG", "PNG", "WEBP", "TIFF"])
        self.format = opened.format or ""
        self.media_type = Image.MIME[self.format]
        self._image = ImageOps.exif_transpose(opened).convert("RGB")
        self.width, self.height = self._image.size
        self.metadata = Metadata()
        self.sha256 = hashlib.sha256(data).hexdigest()

    def image(self, long_edge: int | None = None) -> Image.Image:
        image = self._image.copy()
        if long_edge:
            image.thumbnail((long_edge, long_edge))
        return image

    def luma(self) -> "NDArray[np.uint8]":
        import numpy as np

        return np.asarray(self._image.convert("L"))


def open_photo(source: Source) -> PhotoFile:
    try:
        if isinstance(source, Image.Image):
            buffer = BytesIO()
            source.save(buffer, "TIFF")
            return PhotoFile(buffer.getvalue())
        return PhotoFile(source if isinstance(source, bytes) else Path(source).read_bytes())
    except OSError as error:
        raise UnreadablePhoto(Phrase("This is not a photo.")) from error
