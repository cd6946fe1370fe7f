from typing import Any

from django.db.models import Prefetch, QuerySet

from evaluations.models import Frame, Review, VerdictVersion
from evaluations.signals import briefs_wanted
from venus.brief import Brief
from venus.transcript import Turn


def with_photos(reviews: QuerySet[Review]) -> QuerySet[Review]:
    """With their photos and latest verdict, in two queries however many there are."""
    frames = Frame.objects.select_related("photo").defer("photo__measurements", "photo__embedding")
    return reviews.select_related("version").prefetch_related(Prefetch("frames", frames))


def reviews_owned_by(user_id: int) -> QuerySet[Review]:
    """The one way from a request to a review, so that a stranger finds nothing."""
    return with_photos(Review.objects.filter(owner_id=user_id))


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
    entries = review.entries.filter(run=review.run) if review.appealing else review.entries.all()
    return [entry.record for entry in entries if isinstance(entry.record, Turn)]
