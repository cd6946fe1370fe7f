"""The way onto the queue. `evaluations.worker` takes reviews off it."""

from uuid import UUID

from dbos import DBOS, SetWorkflowID

from evaluations.database import in_database
from evaluations.fixes import fixes_try, review_awaiting_fixes

QUEUE = "reviews"
FIXES = "fixes"
"""Apart, and one at a time, so that trying edits holds up no review."""


@DBOS.workflow(name="review")
async def review_workflow(review_id: UUID, run: int) -> None:
    if await _deliberate(review_id, run):
        await DBOS.enqueue_workflow_async(FIXES, fixes_workflow, review_id)


@DBOS.workflow(name="fixes")
async def fixes_workflow(review_id: UUID) -> None:
    await _try_fixes(review_id)


@DBOS.step(name="try_fixes", retries_allowed=True)
async def _try_fixes(review_id: UUID) -> None:
    await fixes_try(review_id)


@DBOS.step(name="deliberate", retries_allowed=True, max_interval_seconds=30, max_attempts=3000)
async def _deliberate(review_id: UUID, run: int) -> bool:
    """One step, as the transcript is the checkpoint. True if edits are now to be tried.

    It raises only if even its failure cannot be stored, and then waits a day for the database.
    """
    # The runner calls the services, which enqueue.
    from evaluations.runner import review_run

    await review_run(review_id, run)
    return await in_database(lambda: review_awaiting_fixes(review_id)) is not None


def workflow_id(review_id: UUID, run: int) -> str:
    return f"{review_id}.{run}"


def review_enqueue(review_id: UUID, run: int) -> None:
    """Safe to repeat: the queue takes each run of a review once."""
    with SetWorkflowID(workflow_id(review_id, run)):
        DBOS.enqueue_workflow(QUEUE, review_workflow, review_id, run)
    DBOS.wake_queue(QUEUE)
