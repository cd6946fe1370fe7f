"""Threads for work on pixels, which needs little of the GIL and so gains from a core of its own."""

import asyncio
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar, TypeVarTuple

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

PIXELS = "pixels"
"""The start of each one's name."""
DECODES_AT_ONCE = min(4, os.cpu_count() or 1)


async def on_pixels(work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
    return await asyncio.wrap_future(_pool(os.getpid(), PIXELS, None).submit(work, *arguments))


def decoders() -> ThreadPoolExecutor:
    """For whole photos, few at a time in the whole process: each may take a gigabyte."""
    return _pool(os.getpid(), f"{PIXELS}-decode", DECODES_AT_ONCE)


@cache
def _pool(pid: int, name: str, size: int | None) -> ThreadPoolExecutor:
    """A forked process has none of its parent's threads."""
    return ThreadPoolExecutor(size, thread_name_prefix=name)
