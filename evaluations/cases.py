"""From a stored review to the `Case` that the engine takes."""

import asyncio
from collections.abc import Sequence
from typing import Any

from django.conf import settings

from evaluations.database import in_database
from evaluations.editors.routing import case_amended
from evaluations.learning.recall import recall_for
from evaluations.models import Review
from uploads.models import Photo, embedding_bytes
from uploads.services import photo_picture
from venus.case import Case
from venus.imaging import Picture


async def case_of(review: Review) -> Case:
    """`review.photos` must be loaded already."""
    engine = settings.VENUS_ENGINE
    pictures = await asyncio.to_thread(lambda: tuple(map(photo_picture, review.photos)))
    # Memory goes by embeddings, but a jury of models does not wait for the weights to download.
    if engine.builtin.loaded or not engine.uses_models:
        for picture in pictures:
            await engine.builtin.embed(picture)
    return await in_database(lambda: _case(review, pictures))


def _case(review: Review, pictures: tuple[Picture, ...]) -> Case:
    asked: dict[str, Any] = {"group": review.group or None, "depth": review.depth}
    case = Case(
        pictures=pictures,
        genre=review.genre or None,
        photo_notes=review.photo_notes,
        note=review.note,
        context=review.context,
        language=review.language,
        brief=review.held_to,
        **asked,
        **recall_for(review, pictures),
    )
    return case_amended(review, case)


def embeddings_keep(photos: Sequence[Photo], pictures: Sequence[Picture]) -> None:
    """For photos that were uploaded before the image model was ready."""
    for photo, picture in zip(photos, pictures, strict=True):
        if photo.embedding is None and picture.embedding is not None:
            embedding = embedding_bytes(picture.embedding)
            Photo.objects.filter(pk=photo.pk).update(embedding=embedding)
