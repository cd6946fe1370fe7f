"""What runs beside the pages in `venus serve`, and alone in `venus worker`."""

import asyncio
import gc
import logging
import os
import signal
from collections.abc import Callable
from typing import Any

import click
from django.conf import settings
from django.core.management import call_command

from contests.conductor import conduct_forever
from evaluations import worker
from evaluations.editors.sweep import queue_sweep
from evaluations.learning.worker import learn_forever
from evaluations.models import Review
from evaluations.signals import review_ended
from evaluations.workers import running
from uploads.services import uploads_sweep
from venus_site import monitoring
from venus_site.one_core import huddle_in_rushes

logger = logging.getLogger(__name__)

SWEEP_SECONDS = 600
LAST_WORD_SECONDS = 1.5
"""For requests that are under way at a stop, and for a contest to give back its lease."""


async def run_until_signal(*, work: bool, on_ready: Callable[[], None]) -> None:
    """Without `work`, this process adds to the queue and leaves the rest to others."""
    stopping = _stop_on_signals()
    review_ended.connect(_log_ending)
    async with worker.queue_worked() if work else worker.queue_opened():
        chores = [_warm()]
        if work:
            sweeps = (queue_sweep, uploads_sweep, _sessions_sweep)
            chores += [worker.repeat(sweep, SWEEP_SECONDS) for sweep in sweeps]
            chores += [learn_forever(), conduct_forever()]
        if not settings.VENUS.shared:
            chores.append(huddle_in_rushes())
        tasks = list(map(asyncio.create_task, chores))
        on_ready()
        await stopping.wait()
        monitoring.stopping.set()
        if running.tasks:
            click.echo("Letting reviews finish. Press Ctrl+C again to stop now.", err=True)
        for task in tasks:
            task.cancel()
        await asyncio.wait([*tasks, asyncio.create_task(_answered())], timeout=LAST_WORD_SECONDS)


async def _answered() -> None:
    under_way = set(monitoring.unanswered)
    while under_way & monitoring.unanswered:  # noqa: ASYNC110
        await asyncio.sleep(0.05)


def _stop_on_signals() -> asyncio.Event:
    stopping, loop = asyncio.Event(), asyncio.get_running_loop()

    def stop(number: int, _: object) -> None:
        if stopping.is_set():
            os._exit(128 + number)  # No worse than a crash, which loses nothing.
        loop.call_soon_threadsafe(stopping.set)

    signal.signal(signal.SIGINT, stop)
    signal.signal(signal.SIGTERM, stop)
    return stopping


async def _warm() -> None:
    try:
        await settings.VENUS_ENGINE.warm()
    except Exception:
        logger.exception("The judge could not be made ready ahead of the first review.")
    # All that is loaded by now stays, and each full collection would walk it while pages wait.
    gc.freeze()
    gc.set_threshold(20_000)


def _sessions_sweep() -> None:
    call_command("clearsessions")


def _log_ending(*, review: Review, **_: Any) -> None:
    seconds = round((review.changed_at - review.queued_at).total_seconds(), 3)
    fields = {"review": str(review.pk), "state": review.state, "seconds": seconds}
    logger.info("A review ended.", extra={"fields": fields})
