"""The work that this process has taken off the queues, so that it can let go of it cleanly."""

import asyncio
import threading
import time
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any, TypeVar

T = TypeVar("T")

RUSH = 16
LULL_SECONDS = 10

tasks: set[asyncio.Task[Any]] = set()
_abandoned = threading.Event()
_waiting = asyncio.Lock()


def in_rush() -> bool:
    return len(tasks) > RUSH


async def lull() -> None:
    """Waits a while, if a rush leaves this process no idle time. Waiters leave one by one."""
    with suppress(TimeoutError):
        async with asyncio.timeout(LULL_SECONDS), _waiting:
            while in_rush():
                began, worked = time.monotonic(), time.process_time()
                await asyncio.sleep(0.05)
                if time.process_time() - worked < 0.5 * (time.monotonic() - began):
                    return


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
