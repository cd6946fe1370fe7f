from typing import Any
from uuid import UUID

from django.db.models import Prefetch, Q, QuerySet
from django.utils import timezone

from evaluations.compiled import compiled
from evaluations.models import Frame
from evaluations.sharing.models import Share


def live_shares() -> QuerySet[Share]:
    """The one way from a link to a review, asked again for every page and picture."""
    frames = Frame.objects.select_related("photo").defer("photo__measurements", "photo__embedding")
    return (
        Share.objects.filter(Q(expires_at=None) | Q(expires_at__gt=timezone.now()))
        .filter(review__owner__is_active=True, review__version__isnull=False)
        .select_related("review__version")
        .prefetch_related(Prefetch("review__frames", frames))
    )


def share_of(review_id: UUID) -> Share | None:
    return live_shares().filter(review=review_id).first() if _ever_shared(review_id) else None


@compiled
def _ever_shared(review_id: UUID) -> QuerySet[Share, Any]:
    return Share.objects.filter(review=review_id).values_list("pk")
