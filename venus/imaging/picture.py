from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from venus.imaging.measurements import Measurements
from venus.imaging.metadata import Metadata

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


@dataclass(kw_only=True)
class Picture:
    """A photo made ready for the jury, once. The site stores these fields and builds it again."""

    sha256: str
    """Of the original file."""
    width: int
    height: int
    """Of the whole upright photo, not of `jpeg`."""
    metadata: Metadata
    measurements: Measurements
    jpeg: bytes = field(repr=False)
    """Small, upright, sRGB and without metadata: what models see."""
    embedding: "NDArray[np.float32] | None" = field(default=None, repr=False)
    """Filled in by the built-in judge."""
