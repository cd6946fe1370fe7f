from datetime import datetime

from django.db import transaction

from evaluations.models import Review
from evaluations.services import review_lock
from evaluations.sharing.models import Share, new_token
from venus.errors import Refused
from venus.text import Phrase


@transaction.atomic
def share_start(*, review: Review, origin: str) -> Share:
    """Safe to repeat. An expired link is replaced, never brought back."""
    review_lock(review)
    if review.batch:
        raise Refused(Phrase("A contest’s entries cannot be shared."))
    if review.version_id is None:
        raise Refused(Phrase("There is no verdict to share yet."))
    share, _made = Share.objects.get_or_create(review=review, defaults={"origin": origin})
    if share.expired:
        # What the owner chose to keep back stays kept back.
        share.token, share.expires_at = new_token(), None
        share.save(update_fields=["token", "expires_at"])
    return share


def share_change(
    *,
    share: Share,
    title: str,
    words: str,
    camera: bool,
    indexed: bool,
    expires_at: datetime | None,
) -> None:
    # An update, since `save` would put back a link that was stopped a moment ago.
    Share.objects.filter(token=share.token).update(
        title=title, words=words, camera=camera, indexed=indexed, expires_at=expires_at
    )


def share_stop(*, review: Review) -> None:
    Share.objects.filter(review=review).delete()
