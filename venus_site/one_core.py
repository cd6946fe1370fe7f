"""Keeps Python's threads on one core while a rush lasts.

Only one of them runs at a time anyway. On different cores, each hand-over of the GIL also moves the
interpreter's memory from one cache to another, which was a fifth of all the CPU time of a review.
"""

import asyncio
import os
import sys
import threading
from contextlib import suppress
from pathlib import Path

from evaluations.workers import running
from venus.imaging.threads import PIXELS

LOOK_SECONDS = 0.1


async def huddle_in_rushes() -> None:
    """For a site that is one process, since several might choose the same core."""
    while sys.platform == "linux":
        await asyncio.sleep(LOOK_SECONDS)
        if running.in_rush():
            await _huddle()


async def _huddle() -> None:
    everywhere, here = os.sched_getaffinity(0), {_core_in_use()}
    placed = set[threading.Thread]()
    try:
        # Again and again, since a new thread inherits the cores of the one that started it.
        while running.in_rush():
            placed &= (threads := set(threading.enumerate()))
            for thread in threads - placed:
                if thread.native_id:
                    placed.add(thread)
                    cores = everywhere if thread.name.startswith(PIXELS) else here
                    _confine(thread.native_id, cores)
            await asyncio.sleep(LOOK_SECONDS)
    finally:
        _free_all(everywhere)


def _free_all(cores: set[int]) -> None:
    """Those too that a C library has started meanwhile, and that Python does not know of."""
    for task in Path("/proc/self/task").iterdir():
        _confine(int(task.name), cores)


def _confine(thread_id: int, cores: set[int]) -> None:
    with suppress(OSError):  # It may just have ended.
        os.sched_setaffinity(thread_id, cores)


def _core_in_use() -> int:
    return int(Path("/proc/thread-self/stat").read_text().rpartition(")")[2].split()[36])
