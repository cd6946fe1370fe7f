"""The work that this process has taken off the queues, so that it can let go of it cleanly."""

import asyncio
import threading
import time
from collections.abc import Callable, Coroutine
from concurrent.futures import CancelledError
from contextlib import suppress
from typing import Any, TypeVar, TypeVarTuple

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

RUSH = 16
LULL_SECONDS = 10

tasks: set[asyncio.Task[Any]] = set()
_abandoned = threading.Event()
_waiting = asyncio.Lock()
_loop: asyncio.AbstractEventLoop


class _Abandoned(BaseException):
    """No `Exception`, so that DBOS records no outcome, and the next worker takes the work up."""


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


def host() -> None:
    """Makes the running loop the one for `on_loop`."""
    global _loop
    _loop = asyncio.get_running_loop()


def on_loop(work: Callable[[*Arguments], Coroutine[Any, Any, T]], *arguments: *Arguments) -> T:
    """From one of the queue's threads, which waits for it."""

    async def tracked() -> T:
        task = asyncio.create_task(work(*arguments))
        tasks.add(task)
        if _abandoned.is_set():
            task.cancel()
        try:
            return await task
        finally:
            tasks.discard(task)

    if not _abandoned.is_set():
        with suppress(CancelledError):
            return asyncio.run_coroutine_threadsafe(tracked(), _loop).result()
    raise _Abandoned


async def abandon_all() -> None:
    """For good: the process is about to end."""
    _abandoned.set()
    for task in tasks:
        task.cancel()
    if tasks:
        await asyncio.wait(tasks, timeout=0.5)
