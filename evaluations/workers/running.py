"""The work that this process has taken off the queues, so that it can let go of it cleanly."""

import asyncio
import threading
from collections.abc import Coroutine
from typing import Any, TypeVar

T = TypeVar("T")

tasks: set[asyncio.Task[Any]] = set()
_abandoned = threading.Event()


async def abandonable(work: Coroutine[Any, Any, T]) -> T:
    task = asyncio.create_task(work)
    tasks.add(task)
    if _abandoned.is_set():
        task.cancel()
    try:
        return await task
    except asyncio.CancelledError:
        if _abandoned.is_set():
            # DBOS must record no outcome, so that the next worker takes the workflow up.
            await asyncio.Future()
        raise
    finally:
        tasks.discard(task)


async def abandon_all() -> None:
    """For good: the process is about to end."""
    _abandoned.set()
    for task in tasks:
        task.cancel()
    if tasks:
        await asyncio.wait(tasks, timeout=0.5)
