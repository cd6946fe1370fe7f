"""Keeps each review's card in step with it."""

import hashlib
from datetime import UTC, timedelta
from uuid import UUID

from django.conf import settings
from django.db.models import Q, QuerySet

from evaluations.compiled import compiled
from evaluations.display.plates import camera_name
from evaluations.library.likeness import could_follow, signature_of
from evaluations.library.models import Card
from evaluations.models import Review, VerdictVersion
from evaluations.states import State
from uploads.models import NAME_LENGTH, Photo
from uploads.services.quota import lock_account
from venus.imaging import Metadata
from venus.sheets import fold

BURST_GAP = timedelta(seconds=2)
_MOST_NEIGHBORS = 40
_STATES = {
    State.AWAITING_EDITOR.value: Card.State.PROVISIONAL,
    State.FINALIZED.value: Card.State.FINISHED,
    State.FAILED.value: Card.State.FAILED,
    State.CANCELLED.value: Card.State.CANCELED,
}


def card_move(*, review: Review, created: bool) -> None:
    """A contest's entries are not its organizer's work, and get no card."""
    if review.batch:
        return
    if created or not Card.objects.filter(review=review).update(state=_state(review)):
        _card_create(review)


def card_score(*, review: Review) -> None:
    version = review.version
    if review.batch or version is None:
        return
    card = next(iter(_card_of(review.pk)), None) or _card_create(review)
    verdict = version.verdict
    changes: dict[str, object] = {
        "genre": verdict.genre,
        "total": verdict.total,
        "technical": verdict.technical,
    }
    if photo := card.photo:
        changes["signature"] = signature_of(photo)
        if not (version.author_id or verdict.appeal or card.jury):
            changes |= _trend_point(version)
        if card.total is None and not card.earlier_id:
            _burst_join(card, photo)
    Card.objects.filter(pk=card.pk).update(**changes)


@compiled
def _card_of(review_id: UUID) -> QuerySet[Card]:
    with_photo = Card.objects.select_related("photo").defer("photo__measurements")
    return with_photo.filter(review=review_id)


def _state(review: Review) -> Card.State:
    return _STATES.get(review.state, Card.State.RUNNING)


def _card_create(review: Review) -> Card:
    """A group goes by its first photo, and is found by the words of any."""
    photos = review.photos
    recorded = [Metadata.model_validate(photo.metadata) for photo in photos]
    first = next(iter(recorded), Metadata())
    names = [photo.name for photo in photos]
    gear = [text or "" for each in recorded for text in (camera_name(each), each.lens)]
    taken = first.capture_time
    return Card.objects.create(
        review=review,
        state=_state(review),
        owner_id=review.owner_id,
        photo_id=photos[0].pk if len(photos) == 1 else None,
        genre=review.genre,
        name=fold(" ".join(names))[:NAME_LENGTH],
        camera=camera_name(first),
        lens=first.lens or "",
        taken_at=taken.replace(tzinfo=UTC) if taken else review.created_at,
        words=fold(" ".join([*names, *gear, review.note])),
    )


def _trend_point(version: VerdictVersion) -> dict[str, object]:
    """A brief makes up its own total, and a stand-in is another judge."""
    verdict = version.verdict
    if verdict.brief or verdict.degraded:
        return {}
    jury = f"{verdict.judge} {verdict.rubric} {settings.VENUS_ENGINE.fingerprint}"
    return {
        "jury": hashlib.sha256(jury.encode()).hexdigest()[:16],
        "scores": {"total": verdict.total, **verdict.dimensions},
        "scored_as": verdict.genre,
        "estimates": verdict.estimates,
    }


def _burst_join(card: Card, photo: Photo) -> None:
    """Verdicts come in any order, so a frame may tie two bursts into one."""
    if not photo.metadata.get("capture_time"):
        return
    lock_account(photo.owner)  # Or two frames that end together would miss each other.
    moment = (card.taken_at - BURST_GAP, card.taken_at + BURST_GAP)
    around = Card.objects.filter(owner=card.owner_id, taken_at__range=moment).order_by("-taken_at")
    near = [
        other
        for other in around.prefetch_related("photo")[:_MOST_NEIGHBORS]
        if other.photo
        and other.total is not None
        and other.camera == card.camera
        and not other.earlier_id
        and could_follow(photo, other.photo)
    ]
    if any(other.burst or other.photo_id != photo.pk for other in near):
        bursts = {other.burst for other in near if other.burst}
        burst = min(bursts, default=card.pk)  # It keeps its number, so links to it last.
        joined = Q(pk__in=[card.pk, *(other.pk for other in near)]) | Q(burst__in=bursts - {burst})
        Card.objects.filter(joined).update(burst=burst)
