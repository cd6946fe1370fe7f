"""Keeps the calls to an endpoint within its stated limit."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import AbstractAsyncContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from weakref import WeakKeyDictionary

from venus.providers import Provider

Gate = Callable[[str, int], AbstractAsyncContextManager[None]]
"""Given an endpoint and its number of places, waits for one of them and holds it."""

_semaphores: WeakKeyDictionary[asyncio.AbstractEventLoop, dict[str, asyncio.Semaphore]]
_semaphores = WeakKeyDictionary()


def _within_this_loop(endpoint: str, places: int) -> asyncio.Semaphore:
    semaphores = _semaphores.setdefault(asyncio.get_running_loop(), {})
    return semaphores.setdefault(endpoint, asyncio.Semaphore(places))


_gate: ContextVar[Gate] = ContextVar("gate", default=_within_this_loop)


@contextmanager
def calls_through(gate: Gate) -> Iterator[None]:
    """For a program whose processes share an endpoint. It covers the tasks that start inside."""
    token = _gate.set(gate)
    try:
        yield
    finally:
        _gate.reset(token)


def places_within(limit: int) -> int:
    """Leaves a tenth free, for calls that the endpoint has not yet seen end."""
    return max(1, limit * 9 // 10)


def place_at(provider: Provider) -> AbstractAsyncContextManager[None]:
    if provider.concurrency is None:
        return nullcontext()
    return _gate.get()(provider.endpoint, places_within(provider.concurrency))
