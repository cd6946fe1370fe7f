"""Where photos are kept: a folder or an S3 bucket, which speak the same protocol to browsers."""

from django.conf import settings

from uploads.storage.base import URL_LIFE, Missing, Storage, StorageFault, Target
from uploads.storage.bucket import Bucket
from uploads.storage.folder import Folder

__all__ = [
    "URL_LIFE",
    "Bucket",
    "Folder",
    "Missing",
    "Storage",
    "StorageFault",
    "Target",
    "storage",
]


def storage() -> Storage:
    return settings.PHOTO_BUCKET or Folder(settings.PHOTO_FOLDER)
