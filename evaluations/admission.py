"""Who may join the queue, and where they stand in it."""

from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from evaluations.models import Review
from evaluations.spending import CapReached
from evaluations.states import State
from venus.text import Phrase

PROMPT = timedelta(seconds=1)
"""A free worker takes a review up sooner than this."""


def rate_check(*, user_id: int) -> None:
    most = settings.VENUS.hourly_reviews
    since = timezone.now() - timedelta(hours=1)
    if Review.objects.filter(owner_id=user_id, batch="", created_at__gt=since).count() >= most:
        raise CapReached(
            Phrase("You can ask for {most:,} reviews in an hour. Try again later.", most=most)
        )


def review_place(review: Review) -> int | None:
    """1 for the next to start. None for a review that is not kept waiting."""
    if review.state != State.SUBMITTED or review.batch:
        return None
    ahead = Review.objects.filter(
        state=State.SUBMITTED, batch="", changed_at__lt=review.changed_at
    ).count()
    return ahead + 1 if ahead or timezone.now() - review.changed_at > PROMPT else None
