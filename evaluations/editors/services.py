"""What an editor does to a review in the queue. Each act is checked, then recorded."""

from collections.abc import Collection, Mapping
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from evaluations.editors.changes import amended, changes_between
from evaluations.editors.forcing import AN_EDITOR, forced_verdict, targets_of, technical_of
from evaluations.editors.mail import decision_mail
from evaluations.editors.models import CLAIM_LIFE, Act, BlindScore, QueueItem, Reason
from evaluations.editors.routing import (
    NOBODY_LEFT,
    act_record,
    item_close,
    queue_add,
    queue_release,
)
from evaluations.editors.selectors import (
    blind_score,
    editors_for,
    is_blind,
    may_decide,
    open_items,
    stamp_of,
    turns_of,
)
from evaluations.editors.signals import editor_decided
from evaluations.models import Review
from evaluations.services import (
    review_lock,
    review_move,
    review_requeue,
    review_stop,
    transcript_append,
    verdict_append,
)
from evaluations.states import State
from venus.errors import Refused
from venus.genres import GENRES
from venus.statements import Statement
from venus.text import Phrase
from venus.transcript import Turn


class Stale(Refused):
    """The review has moved on since the editor looked."""

    def __init__(self) -> None:
        super().__init__(
            Phrase("This review has changed since you opened it. Check it, then send again.")
        )


def item_claim(*, item: QueueItem, editor: Any) -> bool:
    """Takes or renews the editor's one claim. False while someone else holds the item."""
    now = timezone.now()
    free = Q(claimed_by=None) | Q(claimed_by=editor) | Q(claimed_until__lte=now)
    mine = QueueItem.objects.filter(free, pk=item.pk, closed_at=None)
    if not mine.update(claimed_by=editor, claimed_until=now + CLAIM_LIFE):
        return False
    QueueItem.objects.filter(claimed_by=editor).exclude(pk=item.pk).update(claimed_by=None)
    return True


def item_unclaim(*, item: QueueItem, editor: Any) -> None:
    QueueItem.objects.filter(pk=item.pk, claimed_by=editor).update(claimed_by=None)


@transaction.atomic
def item_recuse(*, item: QueueItem, editor: Any) -> None:
    """For good: the review never comes to this editor again."""
    review = item.review
    review_lock(review)
    if not editors_for(review).filter(pk=editor.pk).exists():
        return
    why = Phrase("The editor declined to judge it.")
    act_record(review=review, kind=Act.Kind.RECUSED, by=editor, why=why)
    item_unclaim(item=item, editor=editor)
    if not editors_for(review).exists():
        queue_release(item=item, by=None, why=NOBODY_LEFT)


@transaction.atomic
def blind_score_save(
    *, item: QueueItem, editor: Any, genre: str, scores: Mapping[str, float]
) -> None:
    """Only the first counts, since it reveals the jury's."""
    review = _take(item, editor)
    if not is_blind(review, editor):
        return
    if set(scores) != set(targets_of(review, genre)):
        raise Stale
    jury = review.versions.filter(author=None, genre=genre).last()
    subtype = jury.verdict.subtype if jury else next(iter(GENRES[genre].subtypes))
    BlindScore.objects.create(
        review=review,
        editor=editor,
        genre=genre,
        scores=dict(scores),
        total=None if review.group == "compare" else GENRES[genre].total(subtype, scores),
        jury_total=jury.total if jury else None,
    )


def decision_make(
    *,
    item: QueueItem,
    editor: Any,
    stamp: str,
    scores: Mapping[str, float] | None = None,
    texts: Mapping[str, str] | None = None,
    struck: Collection[int] = (),
    reason: str = "",
    genre: str = "",
) -> Act:
    """Confirms the verdict, changes it, or forces one on a review that has not finished.

    `stamp` is `stamp_of` the review as the editor saw it. Where there is no verdict yet,
    `genre` and all of its `scores` are needed.
    """
    # Reads the photos, so it must not hold the database.
    technical = 0.0 if item.review.version_id else technical_of(item.review)
    with transaction.atomic():
        review = _take(item, editor, stamp=stamp)
        before = review.verdict
        base = before or forced_verdict(review, genre, scores or {}, technical)
        after = amended(base, scores=scores or {}, texts=texts or {}, struck=struck)
        kind = Act.Kind.FORCED
        if review.is_judged:
            kind = Act.Kind.CHANGED if changes_between(base, after) else Act.Kind.CONFIRMED
        if kind != Act.Kind.CONFIRMED:
            _need(reason)

        own = editor.pk == review.owner_id
        version = verdict_append(review=review, verdict=after, author=editor)
        act = act_record(
            review=review, kind=kind, by=editor, why=reason, version=version, self_reviewed=own
        )
        item_close(item)
        if review.state != State.FINALIZED:
            why = reason or Phrase("An editor confirmed the verdict.")
            review_move(review=review, to=State.FINALIZED, by=editor, why=why)

        blind = blind_score(review, editor)
        told = {"review": review, "editor": editor, "before": before, "after": after}
        transaction.on_commit(
            lambda: editor_decided.send_robust(
                Act,
                blind=blind.scores if blind and blind.genre == after.genre else None,
                reason=reason,
                self_reviewed=own,
                **told,
            )
        )
        if not own:
            transaction.on_commit(lambda: decision_mail(act), robust=True)
        return act


@transaction.atomic
def review_pause(*, item: QueueItem, editor: Any) -> None:
    review = _take(item, editor)
    if review.is_open:
        why = Phrase("An editor paused it.")
        review_move(review=review, to=State.PAUSED, by=editor, why=why)
        act_record(review=review, kind=Act.Kind.PAUSED, by=editor, why=why)


@transaction.atomic
def review_run_on(*, item: QueueItem, editor: Any) -> None:
    """From the last turn of a review that is paused or has failed."""
    review = _take(item, editor)
    if review.state in (State.PAUSED, State.FAILED):
        why = Phrase("An editor let it run on.")
        review_requeue(review=review, by=editor, why=why)
        act_record(review=review, kind=Act.Kind.RESUMED, by=editor, why=why)


@transaction.atomic
def review_send_back(
    *, item: QueueItem, editor: Any, stamp: str, reason: str, genre: str = "", depth: str = ""
) -> None:
    """The jury starts again, and is told the reason. See `routing.case_amended`."""
    review = _take(item, editor, stamp=stamp)
    details = {"genre": genre, "depth": depth}
    _rehear(review, editor, Act.Kind.SENT_BACK, reason, details)
    item_unclaim(item=item, editor=editor)


@transaction.atomic
def turn_replace(
    *,
    item: QueueItem,
    editor: Any,
    stamp: str,
    turn: Turn,
    statement: Statement,
    reason: str,
    kind: Act.Kind = Act.Kind.REPLACED,
) -> None:
    """Runs on from the new turn. Those that answered the old one stay, as superseded."""
    review = _take(item, editor, stamp=stamp)
    if turn not in turns_of(review):
        raise Stale
    # With the same slot and inputs, the flow finds this turn in place of the juror's.
    new = Turn(
        slot=turn.slot,
        inputs=turn.inputs,
        statement=statement,
        judge=AN_EDITOR,
        attempt=turn.attempt + 1,
    )
    transcript_append(review=review, entry=new)
    _rehear(review, editor, kind, reason, {"slot": turn.slot.id})


def _take(item: QueueItem, editor: Any, *, stamp: str | None = None) -> Review:
    """Locks the review for this editor. An act with a `stamp` rests on having seen the jury."""
    review = item.review
    review_lock(review)
    if not open_items().filter(pk=item.pk).exists() or not may_decide(editor, review):
        raise Refused(Phrase("This review is no longer in your queue."))
    if not item_claim(item=item, editor=editor):
        raise Refused(Phrase("Another editor is working on this review."))
    if stamp is not None and is_blind(review, editor):
        raise Refused(Phrase("Give your own scores first."))
    if stamp not in (None, stamp_of(review)):
        raise Stale
    return review


def _need(reason: str) -> None:
    if not reason.strip():
        raise Refused(Phrase("Give a reason. The photographer will read it."))


def _rehear(
    review: Review, editor: Any, kind: Act.Kind, reason: str, details: dict[str, str]
) -> None:
    _need(reason)
    act_record(review=review, kind=kind, by=editor, why=reason, details=details)
    if review.appealing:
        # The verdict that was appealed against is about to be replaced.
        review_stop(review=review, to=State.CANCELLED, by=editor, why=reason)
    elif review.is_open:
        review_move(review=review, to=State.PAUSED, by=editor, why=reason)
    review_requeue(review=review, by=editor, why=reason)
    queue_add(review=review, reason=Reason.SENT_BACK, by=editor)
