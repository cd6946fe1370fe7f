"""The way onto the queue. `evaluations.worker` takes reviews off it."""

import time
from uuid import UUID

from dbos import DBOS, SetWorkflowID
from django.conf import settings

from evaluations import relay
from evaluations.database import in_database
from evaluations.fixes import fixes_try
from evaluations.models import Review
from evaluations.workers import running

QUEUE = "reviews"
FIXES = "fixes"
"""Apart, and one at a time, so that trying edits holds up no review."""
WORKERS = "workers"
"""The channel layer's group."""

MOST_DEATHS = 20
"""A review that is with so many workers as they die may be what kills them."""
LONGEST_YIELD_SECONDS = 60


@DBOS.workflow(name="review", max_recovery_attempts=MOST_DEATHS)
def review_workflow(review_id: UUID, run: int) -> None:
    """Not async, since DBOS starts those one by one, each after three rounds of a busy loop."""
    if _deliberate(review_id, run):
        DBOS.enqueue_workflow(FIXES, fixes_workflow, review_id)


@DBOS.workflow(name="fixes", max_recovery_attempts=MOST_DEATHS)
def fixes_workflow(review_id: UUID) -> None:
    _try_fixes(review_id)


@DBOS.step(name="try_fixes", retries_allowed=True)
def _try_fixes(review_id: UUID) -> None:
    # Trying edits takes a core, which a rush of reviews needs more.
    until = time.monotonic() + LONGEST_YIELD_SECONDS
    while running.in_rush() and time.monotonic() < until:
        time.sleep(0.5)
    running.on_loop(fixes_try, review_id)


@DBOS.step(name="deliberate", retries_allowed=True, max_interval_seconds=5, max_attempts=20_000)
def _deliberate(review_id: UUID, run: int) -> bool:
    """One step, as the transcript is the checkpoint. True if edits are now to be tried.

    It raises only while the database or Redis is down, and is then tried again for a day.
    """
    # The runner calls the services, which enqueue.
    from evaluations.runner import review_run

    async def deliberate() -> bool:
        await review_run(review_id, run)
        return await in_database(lambda: Review(pk=review_id).awaits_fixes)

    return running.on_loop(deliberate)


def workflow_id(review_id: UUID, run: int) -> str:
    return f"{review_id}.{run}"


def review_enqueue(review_id: UUID, run: int) -> None:
    """Safe to repeat: the queue takes each run of a review once."""
    with SetWorkflowID(workflow_id(review_id, run)):
        DBOS.enqueue_workflow(QUEUE, review_workflow, review_id, run)
    if settings.VENUS.shared:
        relay.tell(WORKERS, {"type": "wake"})
    else:
        queue_wake()


def queue_wake() -> None:
    """A rush is left to the next poll: taking several off the queue costs no more than one."""
    if not running.in_rush():
        DBOS.wake_queue(QUEUE)
