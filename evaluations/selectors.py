from typing import Any
from uuid import UUID

from django.db.models import Prefetch, QuerySet

from evaluations.compiled import compiled
from evaluations.models import Frame, Review, TranscriptEntry, VerdictVersion
from evaluations.signals import briefs_wanted
from uploads.models import Photo
from venus.brief import Brief
from venus.transcript import Turn


def with_photos(reviews: QuerySet[Review]) -> QuerySet[Review]:
    """With their photos and latest verdict, in two queries however many there are."""
    frames = Frame.objects.select_related("photo").defer("photo__measurements", "photo__embedding")
    return reviews.select_related("version").prefetch_related(Prefetch("frames", frames))


def reviews_owned_by(user_id: int) -> QuerySet[Review]:
    return with_photos(Review.objects.filter(owner_id=user_id))


def review_owned_by(user_id: int, review_id: UUID) -> Review | None:
    """The one way from a request to a review, so that a stranger finds nothing."""
    for review in _owned(user_id, review_id):
        review.photos = _shown_photos(review.pk)
        return review
    return None


@compiled
def _owned(user_id: int, review_id: UUID) -> QuerySet[Review]:
    return Review.objects.filter(owner=user_id, pk=review_id).select_related("version", "card")


def _photos(review_id: UUID) -> QuerySet[Photo]:
    return Photo.objects.filter(frames__review=review_id).order_by("frames__position")


measured_photos = compiled(_photos)


@compiled
def _shown_photos(review_id: UUID) -> QuerySet[Photo]:
    return _photos(review_id).defer("measurements")


@compiled
def review_entries(review_id: UUID) -> QuerySet[TranscriptEntry]:
    return TranscriptEntry.objects.filter(review=review_id)


def review_history(user_id: int) -> QuerySet[Review]:
    """Newest first, without the verdicts' text. With no join, far pages are quick too."""
    summaries = Prefetch("version", VerdictVersion.objects.defer("data"))
    reviews = reviews_owned_by(user_id).select_related(None).prefetch_related(summaries)
    return reviews.filter(batch="").order_by("-created_at")


def saved_briefs(user_id: int) -> list[tuple[str, Brief]]:
    answers: list[tuple[Any, Any]] = briefs_wanted.send(Review, owner_id=user_id)
    return [titled for _, briefs in answers for titled in briefs]


def review_turns(review: Review) -> list[Turn]:
    """While an appeal is heard, only its own."""
    entries = [e for e in review_entries(review.pk) if e.run == review.run or not review.appealing]
    return [entry.record for entry in entries if isinstance(entry.record, Turn)]
