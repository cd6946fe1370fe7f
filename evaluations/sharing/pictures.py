"""Copies of photos for visitors, small enough for a phone on a slow connection."""

from functools import lru_cache
from io import BytesIO

from PIL import Image

from uploads.models import Photo
from uploads.services import rendition_bytes
from venus.imaging import encode_jpeg

PAGE_BYTES = 290_000
"""For all the pictures of a page together. The rest of 400 KB is for its text and styles."""


def pixels_of(photo: Photo, edge: int) -> Image.Image:
    image = Image.open(BytesIO(rendition_bytes(photo, "display")))
    image.thumbnail((edge, edge), Image.Resampling.LANCZOS)
    return image.convert("RGB")


@lru_cache(64)
def page_picture(photo: Photo, *, among: int) -> bytes:
    """The largest copy within its share of the page."""
    budget = PAGE_BYTES // among
    image = pixels_of(photo, 1600 if among == 1 else 1100)
    jpeg = encode_jpeg(image)
    if len(jpeg) > budget:
        jpeg = encode_jpeg(image, 76)
    edge = max(image.size)
    while len(jpeg) > budget:
        edge = int(edge * min(0.92, (budget / len(jpeg)) ** 0.4))
        smaller = image.copy()
        smaller.thumbnail((edge, edge), Image.Resampling.LANCZOS)
        jpeg = encode_jpeg(smaller, 76)
    return jpeg
