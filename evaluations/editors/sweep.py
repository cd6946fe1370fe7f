"""The queue's housekeeping, every few minutes."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from evaluations.editors.mail import queue_mail
from evaluations.editors.models import Act, QueueItem
from evaluations.editors.routing import NOBODY_LEFT, queue_release, review_resume
from evaluations.editors.selectors import editors, editors_for, open_item, open_items, queue_of
from evaluations.models import Review
from evaluations.services import review_lock, review_move
from evaluations.states import State
from venus.text import Phrase

LONGEST_PAUSE = timedelta(minutes=30)


def queue_sweep() -> None:
    _release_orphans()
    _finalize_unqueued()
    _resume_forgotten()
    _tell_editors()


def _release_orphans() -> None:
    """An editor who leaves may have been the last who could take a review."""
    waiting = QueueItem.objects.filter(closed_at=None, review__state=State.AWAITING_EDITOR)
    suspects = waiting.filter(review__acts__kind=Act.Kind.RECUSED)
    staff = list(editors())
    if len(staff) < 2:
        suspects |= waiting.filter(owner__in=staff) if staff else waiting
    for item in suspects.distinct().select_related("review"):
        if not editors_for(item.review).exists():
            queue_release(item=item, by=None, why=NOBODY_LEFT)


def _finalize_unqueued() -> None:
    """An appeal that fails returns to waiting, even if the review has left the queue meanwhile."""
    waiting = Review.objects.filter(state=State.AWAITING_EDITOR)
    for review in waiting.exclude(pk__in=open_items().values("review")):
        with transaction.atomic():
            review_lock(review)
            if review.state == State.AWAITING_EDITOR and not open_item(review):
                why = Phrase("It is no longer in the queue.")
                review_move(review=review, to=State.FINALIZED, by=None, why=why)


def _resume_forgotten() -> None:
    long_ago = timezone.now() - LONGEST_PAUSE
    for review in Review.objects.filter(state=State.PAUSED, changed_at__lt=long_ago):
        with transaction.atomic():
            review_lock(review)
            item = open_item(review)
            if review.state == State.PAUSED and not (item and item.holder_id):
                why = Phrase("The editor who paused it has left.")
                review_resume(review=review, by=None, why=why)


@transaction.atomic
def _tell_editors() -> None:
    """One mail for all that is new, however much that is."""
    untold = QueueItem.objects.filter(closed_at=None, mailed=False)
    newest = max(untold.select_for_update().values_list("pk", flat=True), default=None)
    if newest is None:
        return
    for editor in editors():
        new = queue_of(editor.pk).filter(mailed=False, pk__lte=newest).exclude(owner=editor)
        if count := new.count():
            queue_mail(editor, count)
    untold.filter(pk__lte=newest).update(mailed=True)
