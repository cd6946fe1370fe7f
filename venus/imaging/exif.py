from dataclasses import dataclass, field
from typing import Self

from PIL.ExifTags import IFD, Base, Interop

from venus.imaging.ifd import Directory


@dataclass(frozen=True)
class Exif:
    """The three directories that describe a photo."""

    image: Directory = field(default_factory=Directory)
    shot: Directory = field(default_factory=Directory)
    gps: Directory = field(default_factory=Directory)

    @classmethod
    def read(cls, data: bytes | None) -> Self:
        """From an EXIF block, or from a whole file of TIFF's structure."""
        image = Directory((data or b"").removeprefix(b"Exif\0\0").removeprefix(b"Exif\0\0"))
        return cls(image, image.child(IFD.Exif), image.child(IFD.GPSInfo))

    def holding(self, tag: int) -> Directory:
        """Writers disagree about which of two directories a tag belongs in."""
        return self.shot if tag in self.shot else self.image

    @property
    def orientation(self) -> int:
        value = self.image.integer(Base.Orientation)
        return value if 1 <= value <= 8 else 1

    @property
    def says_adobe_rgb(self) -> bool:
        """A camera set to Adobe RGB embeds no profile, only this mark."""
        index = self.shot.child(IFD.Interop).raw(Interop.InteropIndex)
        return index.startswith(b"R03") and self.shot.integer(Base.ColorSpace) != 1
