"""Who may see what. Every page of the queue starts from here."""

from typing import Any
from uuid import UUID

from django.contrib.auth import get_user_model
from django.db.models import Exists, Q, QuerySet
from django.utils import timezone

from evaluations.compiled import compiled, count_of
from evaluations.display.page import stored_progress
from evaluations.editors import EDITORS
from evaluations.editors.models import Act, BlindScore, QueueItem
from evaluations.models import Review
from evaluations.states import OPEN, State
from venus.statements import GenreCall
from venus.transcript import Turn


def editors() -> QuerySet[Any]:
    return get_user_model().objects.filter(is_active=True, groups__name=EDITORS)


def editors_for(review: Review) -> QuerySet[Any]:
    """All but its owner and those who recused themselves."""
    recused = Act.objects.filter(review=review, kind=Act.Kind.RECUSED).values("by")
    return editors().exclude(pk=review.owner_id).exclude(pk__in=recused)


def open_items() -> QuerySet[QueueItem]:
    canceled = Review.objects.filter(state=State.CANCELLED)
    return QueueItem.objects.filter(closed_at=None).exclude(review__in=canceled)


def open_item(review: Review) -> QueueItem | None:
    return next(iter(_open_item(review.pk)), None)


@compiled
def _open_item(review_id: UUID) -> QuerySet[QueueItem]:
    return QueueItem.objects.filter(review=review_id, closed_at=None)


@compiled
def acts_on(review_id: UUID) -> QuerySet[Act]:
    return Act.objects.filter(review=review_id)


def queue_of(editor_id: int) -> QuerySet[QueueItem]:
    """Oldest first. Their own photos are in it only if the site has no other editor."""
    recused = Act.objects.filter(by=editor_id, kind=Act.Kind.RECUSED).values("review")
    for_others = Q(Exists(editors().exclude(pk=editor_id)), owner=editor_id)
    return open_items().exclude(review__in=recused).exclude(for_others).order_by("added_at", "pk")


def queue_length(editor_id: int) -> int:
    return _queue_length(editor_id)[0]


@compiled
def _queue_length(editor_id: int) -> QuerySet[QueueItem, int]:
    return count_of(queue_of(editor_id))


def next_item(
    editor: Any, items: QuerySet[QueueItem], after: QueueItem | None = None
) -> QueueItem | None:
    """The next that nobody holds and that is not running. Past the end, skipped ones return."""
    held = QueueItem.objects.filter(claimed_by__isnull=False, claimed_until__gt=timezone.now())
    items = items.exclude(pk__in=held.exclude(claimed_by=editor)).exclude(review__state__in=OPEN)
    if after is None:
        return items.first()
    items = items.exclude(pk=after.pk)
    return items.filter(added_at__gte=after.added_at).first() or items.first()


def may_decide(user: Any, review: Review) -> bool:
    """Of a review that is in the queue. Its owner may only if nobody else can."""
    others = editors_for(review)
    return not others.exists() if user.pk == review.owner_id else others.filter(pk=user.pk).exists()


def blind_score(review: Review, editor: Any) -> BlindScore | None:
    return BlindScore.objects.filter(review=review, editor=editor).first()


def decision_on(review: Review) -> Act | None:
    """The act that made the verdict that stands, or None while that is the jury's."""
    return Act.objects.filter(version_id=review.version_id).first() if review.version_id else None


def is_blind(review: Review, editor: Any) -> bool:
    """They are yet to score it, and may see nothing of the jury's. Its owner has seen it all."""
    return editor.pk != review.owner_id and blind_score(review, editor) is None


def stamp_of(review: Review) -> str:
    """Differs once the review is run again or has another verdict."""
    return f"{review.run}.{review.version_id or 0}"


def turns_of(review: Review) -> list[Turn]:
    """Those that stand, without the superseded."""
    return [speech.turn for speech in stored_progress(review).speeches.values() if speech.turn]


def genre_of(review: Review) -> str:
    """Empty while nobody has named one."""
    if review.version:
        return review.version.genre
    calls = (turn.statement for turn in turns_of(review))
    return next((call.genre for call in calls if isinstance(call, GenreCall)), review.genre)
