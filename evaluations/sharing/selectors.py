from django.db.models import Prefetch, Q, QuerySet
from django.utils import timezone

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
