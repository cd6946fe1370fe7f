"""How reviews get into the queue, and out of it when no decision is made."""

from dataclasses import replace
from typing import Any

from django.db import transaction
from django.utils import timezone

from evaluations.editors.models import Act, QueueItem, Reason
from evaluations.editors.selectors import acts_on, editors_for, open_item
from evaluations.models import Review
from evaluations.services import (
    review_lock,
    review_move,
    review_move_held,
    review_requeue,
    review_stop,
    verdict_append,
)
from evaluations.states import STOPPED, State
from venus.case import Case
from venus.errors import Refused
from venus.text import Phrase, dump_text
from venus.verdict import Verdict

AUDIT_ONE_IN = 20
NOBODY_LEFT = Phrase("No editor is left who could take it.")


def verdict_route(*, review: Review, verdict: Verdict) -> None:
    """Takes the jury's verdict, which is final unless it must wait for an editor.

    The caller's transaction has locked `review`.
    """
    verdict_append(review=review, verdict=verdict, author=None)
    item, reasons = open_item(review), _doubts(verdict) or _audit(review)
    staffed = bool(item or reasons) and not review.batch and editors_for(review).exists()
    if staffed and reasons:
        item = _enter(review, reasons, by=None)
    if item:
        item.genre = verdict.genre
        item.save(update_fields=["genre"])
    to = State.AWAITING_EDITOR if staffed and item and item.holds_verdict else State.FINALIZED
    review_move_held(review=review, to=to, by=None, why=Phrase("The jury reached its verdict."))


@transaction.atomic
def queue_add(*, review: Review, reason: Reason, by: Any = None) -> QueueItem:
    """Opens the review to editors, running or finished. A repeat counts once."""
    review_lock(review)
    if review.batch:
        raise Refused(Phrase("A contest's entries go to the editors of that contest."))
    if review.state in STOPPED:
        raise Refused(Phrase("This review has stopped. Run it again first."))
    item = _enter(review, [reason], by=by)
    if review.state == State.FINALIZED and item.holds_verdict and editors_for(review).exists():
        why = Phrase("An editor was asked.")
        review_move(review=review, to=State.AWAITING_EDITOR, by=by, why=why)
    return item


@transaction.atomic
def queue_withdraw(*, review: Review, by: Any) -> None:
    """Takes back the owner's request, if that is all that keeps the review in the queue."""
    review_lock(review)
    item = open_item(review)
    if item and item.reasons == [Reason.ASKED]:
        queue_release(item=item, by=by, why=Phrase("The request for an editor was withdrawn."))


@transaction.atomic
def queue_release(*, item: QueueItem, by: Any, why: str) -> None:
    """Leaves the review to the jury, whose verdict is then final with its doubts."""
    review = item.review
    review_lock(review)
    if not item_close(item):
        return
    act_record(review=review, kind=Act.Kind.RELEASED, by=by, why=why)
    if review.state == State.AWAITING_EDITOR:
        review_move(review=review, to=State.FINALIZED, by=by, why=why)
    elif review.state == State.PAUSED:
        review_resume(review=review, by=by, why=why)


def review_resume(*, review: Review, by: Any, why: str) -> None:
    """Past a spending cap it fails, and its owner can run it again another day."""
    try:
        review_requeue(review=review, by=by, why=why)
    except Refused as refusal:
        review_stop(review=review, to=State.FAILED, by=None, why=refusal.message)


def item_close(item: QueueItem) -> bool:
    """False if it was closed already."""
    still_open = QueueItem.objects.filter(pk=item.pk, closed_at=None)
    return bool(still_open.update(closed_at=timezone.now(), claimed_by=None))


def act_record(*, review: Review, kind: Act.Kind, by: Any, why: str, **fields: Any) -> Act:
    return Act.objects.create(review=review, kind=kind, by=by, why=dump_text(why), **fields)


def case_amended(review: Review, case: Case) -> Case:
    """With what editors asked for in sending it back, which makes every turn a new one."""
    for act in (act for act in acts_on(review.pk) if act.kind == Act.Kind.SENT_BACK):
        case = replace(
            case,
            remarks=(*case.remarks, act.reason),
            genre=act.details["genre"] or case.genre,
            depth=act.details["depth"] or case.depth,
        )
    return case


def _doubts(verdict: Verdict) -> list[Reason]:
    applies = {
        Reason.DEGRADED: verdict.degraded,
        Reason.SPLIT: verdict.panel and verdict.panel.split,
        Reason.APPEALED: verdict.appeal and verdict.needs_editor,
    }
    named = [reason for reason, holds in applies.items() if holds]
    return named or ([Reason.DOUBTFUL] if verdict.needs_editor else [])


def _audit(review: Review) -> list[Reason]:
    # The id is random, and stays the same: a review that is run again is not drawn again.
    drawn = review.pk.int % AUDIT_ONE_IN == 0 and not review.queue_items.exists()
    return [Reason.AUDIT] if drawn else []


def _enter(review: Review, reasons: list[Reason], *, by: Any) -> QueueItem:
    item = open_item(review) or QueueItem(
        review=review,
        owner_id=review.owner_id,
        genre=review.version.genre if review.version else review.genre,
    )
    if new := [reason for reason in reasons if reason not in item.reasons]:
        item.reason_keys = " ".join([*item.reasons, *new])
        item.save()
        act_record(review=review, kind=Act.Kind.QUEUED, by=by, why="", details={"reasons": new})
    return item
