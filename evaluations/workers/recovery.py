"""Sees to it that each open review is with a live worker, or on the queue."""

import logging
import time
from datetime import timedelta
from typing import Any

from dbos import DBOS, WorkflowStatus
from django.db import transaction
from django.utils import timezone

from evaluations.models import Review
from evaluations.queue import FIXES, fixes_workflow, review_enqueue, workflow_id
from evaluations.runner import UNEXPECTED
from evaluations.services import review_stop
from evaluations.states import OPEN, State
from evaluations.workers.heartbeat import BEAT_SECONDS, beat, workers_alive, workers_forget
from evaluations.workers.models import Worker

logger = logging.getLogger(__name__)

STEADY_SECONDS = 10
GIVEN_UP = "MAX_RECOVERY_ATTEMPTS_EXCEEDED"
SETTLED = timedelta(seconds=5)
SWEEP_SIZE = 500


class Watch:
    """This worker's heartbeat, and its eye on the others."""

    def __init__(self) -> None:
        self._beat_at = self._steady_since = time.monotonic()

    def beat(self) -> None:
        beat()
        now = time.monotonic()
        if now - self._beat_at > 2 * BEAT_SECONDS:
            self._steady_since = now
        self._beat_at = now
        # After an outage of the database all are silent, and need time to be heard again.
        if now - self._steady_since > STEADY_SECONDS:
            silent = Worker.objects.exclude(pk__in=workers_alive())
            if silent.exists():
                workers_forget(silent)


def orphans_take_over() -> None:
    # In this order: a worker is listed before it takes anything up.
    executors = {flow.executor_id for flow in _workflows(status="PENDING") if flow.executor_id}
    if gone := executors - {str(pk) for pk in Worker.objects.values_list("pk", flat=True)}:
        taken = DBOS.recover_workflows(list(gone))
        logger.info("Took over %d workflows from workers that have gone.", len(taken))


def queue_repair() -> None:
    """The reviews' table is the truth. The queue can lack one after a crash, or after a restore."""
    before = (timezone.now() - SETTLED).isoformat()
    ended = ["SUCCESS", "ERROR", "CANCELLED", GIVEN_UP]
    while finished := _workflows(status=ended, end_time=before, limit=SWEEP_SIZE):
        for flow in finished:
            if flow.status == GIVEN_UP and flow.name == "review":
                _give_up(flow.workflow_id)
        # That keeps the queue small, and frees the id of one that ended with its review open.
        DBOS.delete_workflows([flow.workflow_id for flow in finished])

    singles = Review.objects.filter(state__in=OPEN, batch="").order_by("queued_at")
    if runs := list(singles.values_list("pk", "run")):
        known = {flow.workflow_id for flow in _workflows(name="review")}
        for review_id, run in runs:
            if workflow_id(review_id, run) not in known:
                review_enqueue(review_id, run)


def fixes_repair() -> None:
    """For verdicts from a backup, which holds no queue."""
    if not _workflows(name="fixes", status=["ENQUEUED", "PENDING"], limit=1):
        for review_id in set(Review.objects.awaiting_fixes().values_list("pk", flat=True)):
            DBOS.enqueue_workflow(FIXES, fixes_workflow, review_id)


@transaction.atomic
def _give_up(flow_id: str) -> None:
    review_id, _, run = flow_id.partition(".")
    logger.error("Review %s is given up: its worker died too many times.", review_id)
    for review in Review.objects.filter(pk=review_id, run=run, state__in=OPEN).select_for_update():
        review_stop(review=review, to=State.FAILED, by=None, why=UNEXPECTED)


def _workflows(**which: Any) -> list[WorkflowStatus]:
    return DBOS.list_workflows(load_input=False, load_output=False, **which)
