"""The way onto the queues. `evaluations.worker` takes reviews off them."""

from uuid import UUID

from dbos import DBOS, SetWorkflowID

from evaluations.models import Review

SINGLES = "reviews"
BATCHES = "batches"
"""Apart, so that nobody's one review waits behind a contest."""


@DBOS.workflow(name="review")
async def review_workflow(review_id: UUID, run: int) -> None:
    await _deliberate(review_id, run)


@DBOS.step(name="deliberate", retries_allowed=True, max_interval_seconds=30, max_attempts=3000)
async def _deliberate(review_id: UUID, run: int) -> None:
    """One step, as the transcript is the checkpoint.

    It raises only if even its failure cannot be stored, and then waits a day for the database.
    """
    # The runner calls the services, which enqueue.
    from evaluations.runner import review_run

    await review_run(review_id, run)


def workflow_id(review_id: UUID, run: int) -> str:
    return f"{review_id}.{run}"


def review_enqueue(review_id: UUID, run: int) -> None:
    """Safe to repeat: the queue takes each run of a review once."""
    queue = SINGLES if Review.objects.filter(pk=review_id, batch="").exists() else BATCHES
    with SetWorkflowID(workflow_id(review_id, run)):
        DBOS.enqueue_workflow(queue, review_workflow, review_id, run)
    DBOS.wake_queue(queue)
