"""Who may join the queue, and where they stand in it."""

from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from evaluations.compiled import compiled, count_of
from evaluations.models import Review
from evaluations.spending import CapReached
from evaluations.states import State
from venus.text import Phrase

PROMPT = timedelta(seconds=1)
"""A free worker takes a review up sooner than this."""


def rate_check(*, user_id: int) -> None:
    most = settings.VENUS.hourly_reviews
    since = timezone.now() - timedelta(hours=1)
    if _asked_since(user_id, since)[0] >= most:
        raise CapReached(
            Phrase("You can ask for {most:,} reviews in an hour. Try again later.", most=most)
        )


def review_place(review: Review) -> int | None:
    """1 for the next to start. None for a review that is not kept waiting."""
    if review.state != State.SUBMITTED or review.batch:
        return None
    [ahead] = _waiting_before(review.changed_at)
    return ahead + 1 if ahead or timezone.now() - review.changed_at > PROMPT else None


@compiled
def _asked_since(user_id: int, since: datetime) -> QuerySet[Review, int]:
    return count_of(Review.objects.filter(owner=user_id, batch="", created_at__gt=since))


@compiled
def _waiting_before(moment: datetime) -> QuerySet[Review, int]:
    return count_of(Review.objects.filter(state=State.SUBMITTED, batch="", changed_at__lt=moment))
