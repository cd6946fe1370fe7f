import asyncio
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cache, partial
from io import BytesIO
from typing import TYPE_CHECKING

from PIL import Image

from venus.imaging.jpeg import MODEL_EDGE, encode_jpeg
from venus.imaging.metadata import Metadata
from venus.imaging.photo import PhotoFile, Source, open_photo

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from venus.imaging.measurements import Measurements

DECODES_AT_ONCE = 2


@dataclass(kw_only=True)
class Picture:
    """A photo made ready for the jury, once. The site stores these fields and builds it again."""

    sha256: str
    """Of the original file."""
    width: int
    height: int
    """Of the whole upright photo, not of `jpeg`."""
    metadata: Metadata
    measurements: "Measurements"
    jpeg: bytes = field(repr=False)
    """Small, upright, sRGB and without metadata: what models see."""
    embedding: "NDArray[np.float32] | None" = field(default=None, repr=False)
    """Filled in by the built-in judge."""
    original: Callable[[], PhotoFile] | None = field(default=None, repr=False, compare=False)
    """Opens the whole photo again, for crops and edits. It blocks."""

    def smaller(self, long_edge: int) -> bytes:
        """`jpeg` at a smaller size, for a question that needs no detail."""
        image = Image.open(BytesIO(self.jpeg))
        image.thumbnail((long_edge, long_edge), Image.Resampling.BILINEAR, reducing_gap=1)
        return encode_jpeg(image)


def prepare(source: Source | PhotoFile) -> Picture:
    """Decode and measure a photo. This is CPU work: call it from a thread in async code."""
    # Measuring needs NumPy, which would slow the start of commands that only read headers.
    from venus.imaging.measurements import measure

    photo = source if isinstance(source, PhotoFile) else open_photo(source)
    # A JPEG is decoded twice, small in color and whole in gray. Neither holds the GIL.
    with ThreadPoolExecutor(1, thread_name_prefix="luma") as beside:
        luma = beside.submit(photo.luma)
        small = photo.image(MODEL_EDGE)
        sha256 = beside.submit(photo.sha256)
        jpeg = beside.submit(encode_jpeg, small)
        return Picture(
            measurements=measure(small, luma.result()),
            sha256=sha256.result(),
            width=photo.width,
            height=photo.height,
            metadata=photo.metadata,
            jpeg=jpeg.result(),
            original=partial(open_photo, photo.source),
        )


async def prepare_async(source: Source) -> Picture:
    """`prepare`, for few photos at a time in the whole process: each may take a gigabyte."""
    return await asyncio.wrap_future(_decoders(os.getpid()).submit(prepare, source))


@cache
def _decoders(pid: int) -> ThreadPoolExecutor:
    """A forked process has none of its parent's threads."""
    return ThreadPoolExecutor(DECODES_AT_ONCE, thread_name_prefix="prepare")
