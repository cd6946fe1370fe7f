"""What the API adds to starting a review: idempotency keys, and stopping when nobody waits."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.contrib.auth.models import AbstractBaseUser
from django.db import transaction
from django.db.models import F

from evaluations.api.errors import KeyReused
from evaluations.api.models import Audience, IdempotencyKey
from evaluations.api.selectors import was_debated
from evaluations.models import Review
from evaluations.services import Started, review_cancel, review_start
from uploads.models import Photo
from uploads.services.quota import lock_account
from venus.text import Phrase


class Keyed(NamedTuple):
    key: str
    fingerprint: str


def review_under(keyed: Keyed, *, by: AbstractBaseUser) -> Started | None:
    used = IdempotencyKey.objects.filter(owner_id=by.pk, key=keyed.key).first()
    if used and used.fingerprint != keyed.fingerprint:
        raise KeyReused(Phrase("This idempotency key was used for another request. Use a new one."))
    return Started(used.review, reused=True) if used else None


@transaction.atomic
def review_submit(
    *,
    by: AbstractBaseUser,
    photos: Sequence[Photo],
    keyed: Keyed | None,
    while_connected: bool,
    debated: bool,
    **options: Any,
) -> Started:
    """With `while_connected`, call `review_leave` when the connection ends.

    With `debated`, a stored verdict will do only if the jury's whole debate is behind it.
    """
    lock_account(by)
    if keyed and (earlier := review_under(keyed, by=by)):
        return earlier
    review, reused = started = review_start(by=by, photos=photos, **options)
    if debated and review.is_judged and review.version and not was_debated(review.version.verdict):
        options["fresh"] = True
        review, reused = started = review_start(by=by, photos=photos, **options)
    if keyed:
        IdempotencyKey.objects.create(owner_id=by.pk, review=review, **keyed._asdict())
    audience = Audience.objects.filter(review=review)
    if not while_connected:
        audience.delete()  # Someone now counts on the verdict, connected or not.
    elif reused:
        audience.update(connections=F("connections") + 1)
    else:
        Audience.objects.create(review=review)
    return started


@transaction.atomic
def review_leave(*, review: Review, by: AbstractBaseUser) -> None:
    """The last of a review's audience to leave cancels it, unless it has ended."""
    lock_account(by)
    audience = Audience.objects.filter(review=review)
    audience.update(connections=F("connections") - 1)
    if audience.filter(connections=0).delete()[0]:
        review_cancel(review=review, by=by)
