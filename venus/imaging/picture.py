import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property, partial
from io import BytesIO
from typing import TYPE_CHECKING

from PIL import Image

from venus.imaging.jpeg import MODEL_EDGE, THUMB_EDGE, encode_jpeg
from venus.imaging.metadata import Metadata
from venus.imaging.photo import PhotoFile, Source, open_photo
from venus.imaging.threads import PIXELS, decoders

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from venus.imaging.measurements import Measurements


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

    @cached_property
    def thumb(self) -> bytes:
        """For a question that needs no detail, at a fifth of the tokens. Set it if you have one."""
        image = Image.open(BytesIO(self.jpeg))
        image.thumbnail((THUMB_EDGE, THUMB_EDGE), Image.Resampling.BILINEAR, reducing_gap=1)
        return encode_jpeg(image)


def prepare(source: Source | PhotoFile) -> Picture:
    """Decode and measure a photo. This is CPU work: call it from a thread in async code."""
    # Measuring needs NumPy, which would slow the start of commands that only read headers.
    from venus.imaging.measurements import measure

    photo = source if isinstance(source, PhotoFile) else open_photo(source)
    # A JPEG is decoded twice, small in color and whole in gray. Neither holds the GIL.
    with ThreadPoolExecutor(1, thread_name_prefix=PIXELS) as beside:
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
    return await asyncio.wrap_future(decoders().submit(prepare, source))
