"""Works the queue on the server's event loop."""

import asyncio
import logging
import sqlite3
from contextlib import closing

from channels.db import database_sync_to_async
from dbos import DBOS
from django.conf import settings

from evaluations.models import Review
from evaluations.queue import FIXES, QUEUE, review_enqueue, workflow_id
from evaluations.states import State

logger = logging.getLogger(__name__)

# Reviews mostly wait for a model, but on the built-in judge each one keeps a core busy.
AT_ONCE_ON_MODELS = 256
AT_ONCE_BUILT_IN = 4
SWEEP_SECONDS = 30

_chores: list[asyncio.Task[None]] = []


async def start() -> None:
    """Also resumes the reviews that were running when the process last ended."""
    DBOS(
        config={
            "name": "venus",
            # By default this is a hash of the code, and an upgrade would strand open reviews.
            "application_version": "1",
            "system_database_url": _database_url(),
            "log_level": "WARNING",
        }
    )
    DBOS.launch()
    at_once = AT_ONCE_ON_MODELS if settings.VENUS_ENGINE.uses_models else AT_ONCE_BUILT_IN
    await DBOS.register_queue_async(
        QUEUE, worker_concurrency=at_once, polling_interval_sec=0.25, on_conflict="always_update"
    )
    await DBOS.register_queue_async(FIXES, worker_concurrency=1, polling_interval_sec=0.5)
    _chores.extend(asyncio.create_task(chore) for chore in (_warm(), _sweep()))


async def stop() -> None:
    """Open reviews stay on the queue, for the next start."""
    while _chores:
        _chores.pop().cancel()
    DBOS.destroy()


def _database_url() -> str:
    url = str(settings.VENUS.database_url or "")
    if url.startswith("postgres"):
        return "postgresql://" + url.partition("://")[2]
    # A file of its own, so that polling the queue never waits for the site's writes.
    path = settings.VENUS.data_dir / "queue.sqlite3"
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA journal_mode=WAL")
    return f"sqlite:///{path}"


async def _warm() -> None:
    try:
        await settings.VENUS_ENGINE.warm()
    except Exception:
        logger.exception("The judge could not be made ready ahead of the first review.")


async def _sweep() -> None:
    """Picks up reviews whose process died, or lost the queue, between saving and enqueueing."""
    while True:
        try:
            await database_sync_to_async(_enqueue_submitted)()
        except Exception:
            logger.exception("Waiting reviews could not be queued.")
        await asyncio.sleep(SWEEP_SECONDS)


def _enqueue_submitted() -> None:
    waiting = Review.objects.filter(state=State.SUBMITTED, batch="")
    submitted = dict(waiting.values_list("pk", "run"))
    if not submitted:
        return
    queued = {flow.workflow_id for flow in DBOS.list_queued_workflows(load_input=False)}
    for review_id, run in submitted.items():
        if workflow_id(review_id, run) not in queued:
            review_enqueue(review_id, run)
