"""Opens the queues on this process's event loop, and works them."""

import asyncio
import logging
import sqlite3
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, closing, suppress
from functools import partial
from typing import Any

from channels.db import database_sync_to_async
from channels.layers import get_channel_layer
from dbos import DBOS
from django.conf import settings
from django.db import Error

from evaluations.queue import FIXES, QUEUE, WORKERS, queue_wake
from evaluations.workers import running
from evaluations.workers.heartbeat import BEAT_SECONDS, THIS_PROCESS, workers_forget
from evaluations.workers.models import Worker
from evaluations.workers.recovery import Watch, fixes_repair, orphans_take_over, queue_repair
from venus.jurors.gate import places_within

logger = logging.getLogger(__name__)

# Reviews mostly wait for a model, but on the built-in judge each one keeps a core busy.
AT_ONCE_ON_MODELS = 256
AT_ONCE_BUILT_IN = 4
REVIEWS_TO_A_PLACE = 2
"""More would spend their five minutes at the endpoint's gate, and end on the built-in judge."""
REPAIR_SECONDS = 15
FIXES_REPAIR_SECONDS = 3600
"""It reads the whole table."""
GRACE_SECONDS = 7
"""Docker waits 10 seconds before it kills."""

# The chores' own, since DBOS shuts down the loop's default threads along with itself.
_threads = ThreadPoolExecutor(thread_name_prefix="chore")


@asynccontextmanager
async def queue_opened() -> AsyncIterator[None]:
    """For a process that only adds reviews."""
    _configure()
    DBOS.listen_queues([])
    DBOS.launch()
    try:
        yield
    finally:
        DBOS.destroy()


@asynccontextmanager
async def queue_worked() -> AsyncIterator[None]:
    """Resumes the reviews of workers that have gone. On leaving, it hands over its own."""
    if not settings.VENUS.database_url:
        # SQLite is worked by one process, so there is no silence to wait out.
        await _aside(lambda: workers_forget(Worker.objects.all()))
    watch = Watch()
    await _aside(watch.beat)
    running.host()
    _configure()
    DBOS.launch()
    await _register_queues()
    beating = asyncio.create_task(repeat(watch.beat, BEAT_SECONDS))
    chores = [
        repeat(orphans_take_over, BEAT_SECONDS),
        repeat(queue_repair, REPAIR_SECONDS),
        repeat(fixes_repair, FIXES_REPAIR_SECONDS),
    ]
    tasks = list(map(asyncio.create_task, [*chores, _wake_when_told()]))
    try:
        yield
    finally:
        for task in tasks:
            task.cancel()
        await _drain()
        beating.cancel()
        with suppress(Error):
            await _aside(lambda: workers_forget(Worker.objects.filter(pk=THIS_PROCESS)))


async def repeat(chore: Callable[[], None], seconds: float) -> None:
    """Apart from the reviews' thread, so that neither holds up the other."""
    while True:
        try:
            await _aside(chore)
        except Exception:
            logger.exception("%s failed, and will be tried again.", chore.__qualname__)
        await asyncio.sleep(seconds)


async def _aside(work: Callable[[], None]) -> None:
    await database_sync_to_async(work, thread_sensitive=False, executor=_threads)()


def _configure() -> None:
    DBOS(
        config={
            "name": "venus",
            # By default this is a hash of the code, and an upgrade would strand open reviews.
            "application_version": "1",
            "executor_id": str(THIS_PROCESS),
            "system_database_url": _database_url(),
            "sys_db_pool_size": 6,
            "use_listen_notify": False,
            "log_level": "WARNING",
        }
    )


def _database_url() -> str:
    if url := settings.VENUS.database_url:
        return "postgresql://" + str(url).partition("://")[2]
    # A file of its own, so that polling the queue never waits for the site's writes.
    path = settings.VENUS.data_dir / "queue.sqlite3"
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA journal_mode=WAL")
    return f"sqlite:///{path}"


async def _register_queues() -> None:
    usual = AT_ONCE_ON_MODELS if settings.VENUS_ENGINE.uses_models else AT_ONCE_BUILT_IN
    at_once, in_all = settings.VENUS.reviews_at_once or usual, None
    if limit := settings.VENUS_ENGINE.concurrency():
        in_all = REVIEWS_TO_A_PLACE * places_within(limit)
    register = partial(DBOS.register_queue_async, on_conflict="always_update")
    await register(
        QUEUE,
        worker_concurrency=min(at_once, in_all or at_once),
        global_concurrency=in_all,
        polling_interval_sec=0.25,
    )
    await register(FIXES, worker_concurrency=1, polling_interval_sec=0.5)


async def _wake_when_told() -> None:
    """Spares a review that another process took in the wait for the next poll."""
    layer: Any = get_channel_layer()
    while settings.VENUS.shared:
        try:
            channel = await layer.new_channel()
            await layer.group_add(WORKERS, channel)
            while True:
                await layer.receive(channel)
                queue_wake()
        except Exception as error:
            logger.warning("Redis cannot be reached: %s", error)
            await asyncio.sleep(BEAT_SECONDS)


async def _drain() -> None:
    """Takes nothing new, and gives what is running a few seconds to end."""
    grace = GRACE_SECONDS if running.tasks else 0
    destroy = partial(DBOS.destroy, workflow_completion_timeout_sec=grace)
    destroyed = asyncio.get_running_loop().run_in_executor(_threads, destroy)
    # Just ahead of DBOS: a review that ran on without its threads would fail for good.
    await asyncio.wait([destroyed], timeout=max(grace - 0.5, 0))
    await running.abandon_all()
    await destroyed
