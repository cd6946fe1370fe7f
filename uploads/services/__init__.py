"""What other apps may do with photos.

These block on storage or a decoder: call them outside transactions, and from async code on a
thread of their own.
"""

from uploads.services.photos import (
    photo_delete,
    photo_from_bytes,
    photo_picture,
    photos_delete_all,
)
from uploads.services.renditions import Rendition, rendition_bytes, rendition_response
from uploads.services.transfers import uploads_sweep

__all__ = [
    "Rendition",
    "photo_delete",
    "photo_from_bytes",
    "photo_picture",
    "photos_delete_all",
    "rendition_bytes",
    "rendition_response",
    "uploads_sweep",
]
