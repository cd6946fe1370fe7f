from abc import ABC, abstractmethod
from threading import RLock

from PIL import Image

from venus.imaging.exif import Exif
from venus.imaging.metadata import Metadata, read_metadata
from venus.imaging.raster import Raster, Size


class Decoder(ABC):
    """Reads a file's headers when made, and its pixels once, when first asked.

    Sizes and pixels are cropped, but not yet turned by `orientation`.
    """

    format: str
    media_type: str
    size: Size
    exif = Exif()
    xmp: bytes | None = None

    def __init__(self, data: bytes) -> None:
        self.data = data
        self._lock = RLock()
        self._raster: Raster | None = None

    @abstractmethod
    def decode(self) -> Raster: ...

    @property
    def orientation(self) -> int:
        """The turn that is still to make, by EXIF's numbers."""
        return self.exif.orientation

    def metadata(self) -> Metadata:
        return read_metadata(self.exif, self.xmp)

    def image(self, size: Size) -> Image.Image:
        with self._lock:
            return self._decoded().image(size)

    def luma(self) -> bytearray:
        with self._lock:
            return self._decoded().luma()

    def _decoded(self) -> Raster:
        if not self._raster:
            raster = self.decode()
            if raster.size != self.size:
                raise ValueError(f"The header says {self.size}, and the pixels {raster.size}.")
            self._raster = raster
        return self._raster
