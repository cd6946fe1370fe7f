"""Edits are tried after the verdict is shown, so that it never waits for them."""

import asyncio
import logging
from io import BytesIO
from threading import Lock
from uuid import UUID

from channels.db import database_sync_to_async
from django.conf import settings

from evaluations import relay
from evaluations.models import Review
from evaluations.selectors import measured_photos
from evaluations.workers.patience import patiently
from uploads.models import Photo
from uploads.services import photo_picture, rendition_bytes
from venus.edit import Edit

logger = logging.getLogger(__name__)

# One large photo can take a gigabyte.
_one_at_full_size = Lock()


async def fixes_try(review_id: UUID) -> None:
    """Safe to repeat. The verdict stands whatever happens here."""
    review = await database_sync_to_async(review_awaiting_fixes)(review_id)
    if review is None or review.version is None:
        return
    try:
        picture = await patiently(lambda: asyncio.to_thread(photo_picture, review.photos[0]))
        tried = await settings.VENUS_ENGINE.try_fixes(picture, review.version.verdict)
    except Exception:
        logger.exception("No edits could be tried for review %s.", review_id)
        tried = []
    await database_sync_to_async(_keep)(review, [fix.stored() for fix in tried])


def review_awaiting_fixes(review_id: UUID) -> Review | None:
    review = Review.objects.awaiting_fixes().select_related("version").filter(pk=review_id).first()
    if review is None:
        return None
    review.photos = measured_photos(review.pk)
    return review


def _keep(review: Review, fixes: list[object]) -> None:
    # Unless the jury has since given another verdict, for which they are tried again.
    newer = review.versions.filter(author=None, pk__gt=review.version_id or 0)
    if not newer.exists():
        Review.objects.filter(pk=review.pk).update(fixes=fixes)
        relay.announce(review.pk)


def edited_jpeg(photo: Photo, edit: Edit, *, full_size: bool) -> bytes:
    """Upright, sRGB and without metadata. It blocks, and may raise `StorageFault`."""
    from PIL import Image

    from venus.imaging import encode_jpeg
    from venus.imaging.editing import apply_edit

    if not full_size:
        return encode_jpeg(apply_edit(Image.open(BytesIO(rendition_bytes(photo, "display"))), edit))
    original = photo_picture(photo).original
    assert original is not None
    with _one_at_full_size:
        return encode_jpeg(apply_edit(original().image(), edit), 95)
