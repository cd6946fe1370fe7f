"""Carries a running review's events over the channel layer, to watchers in any process.

The layer may lose messages, so nothing depends on one arriving. Batches are numbered, and a
watcher who joins late or misses one asks the run for all of it again. How a review ended is
never sent: watchers are only told to look in the database, and look now and then anyway.
"""

import asyncio
import logging
from collections.abc import AsyncGenerator, Coroutine
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, Self
from uuid import UUID, uuid4

from asgiref.sync import async_to_sync
from channels.exceptions import ChannelFull
from channels.layers import get_channel_layer
from django.conf import settings
from pydantic import Field, TypeAdapter

from evaluations.progress import Progress, SlotEvent
from venus.events import Event
from venus.pace import Pace

BATCH_SECONDS = 0.1
QUIET_SECONDS = 5.0

logger = logging.getLogger(__name__)

_batches = Pace(rounds_a_second=100)
"""In a rush, text comes in larger pieces, and verdicts no later."""

_loop: asyncio.AbstractEventLoop | None = None
"""The one on which this process last used the layer."""


@dataclass(frozen=True)
class Batch:
    events: list[SlotEvent]
    whole: bool
    """It starts from the beginning of the run, and replaces all that came before."""


async def watch(review_id: UUID) -> AsyncGenerator[Batch | None]:
    """Yields batches, with no gap and no repeat, until it is closed.

    None means "read the review from the database": it comes first, after each change that is
    stored, and after `QUIET_SECONDS` of silence.
    """
    layer = _layer()
    channel = await layer.new_channel()
    await layer.group_add(_watchers(review_id), channel)
    # One `receive` outlives each timeout, since canceling it can lose a message.
    receiving = asyncio.create_task(layer.receive(channel))
    catch_up = {"type": "catch_up", "channel": channel}
    last: tuple[str, int] | None = None
    try:
        yield None
        await layer.group_send(_runs(review_id), catch_up)
        while True:
            await asyncio.wait([receiving], timeout=QUIET_SECONDS)
            if not receiving.done():
                # The layer drops members that are slow or old.
                await layer.group_add(_watchers(review_id), channel)
                yield None
                continue
            message = receiving.result()
            receiving = asyncio.create_task(layer.receive(channel))
            if message["type"] == "changed":
                yield None
                continue
            source, number = message["source"], message["number"]
            if last and last[0] == source and number <= last[1]:
                continue
            if message["whole"] or last == (source, number - 1):
                last = (source, number)
                yield Batch(_events_adapter().validate_python(message["events"]), message["whole"])
            else:
                await layer.group_send(_runs(review_id), catch_up)
    finally:
        receiving.cancel()
        await layer.group_discard(_watchers(review_id), channel)


def announce(review_id: UUID) -> None:
    """Has watchers read the review again. Call it after the commit."""
    tell(_watchers(review_id), {"type": "changed"})


def halt(review_id: UUID, run: int) -> None:
    """Stops that run at once, wherever it is."""
    tell(_runs(review_id), {"type": "halt", "run": run})


def tell(group: str, message: dict[str, Any]) -> None:
    """From a thread. It does not wait, or all reviews' queries would wait for a busy loop."""

    async def send() -> None:
        try:
            await _layer().group_send(group, message)
        except Exception as error:
            logger.warning("The channel layer lost a message: %s", error)

    if _loop and _loop.is_running():
        asyncio.run_coroutine_threadsafe(send(), _loop)
    else:
        async_to_sync(send)()


class Relay:
    """The run's end of the line."""

    def __init__(self, review_id: UUID, run: int) -> None:
        self._review_id = review_id
        self._run = run
        self._layer = _layer()
        # A run that is resumed after a crash numbers its batches afresh.
        self._source = uuid4().hex
        self._number = 0
        self._sent = Progress()
        self._unsent = Progress()
        self._heard = asyncio.Event()
        self._work: asyncio.Task[None] | None = None
        self._halted = False

    async def __aenter__(self) -> Self:
        self._channel = await self._layer.new_channel()
        await self._layer.group_add(_runs(self._review_id), self._channel)
        self._tasks = [asyncio.create_task(self._pump()), asyncio.create_task(self._answer())]
        return self

    async def __aexit__(self, *_: object) -> None:
        for task in self._tasks:
            task.cancel()
        await self._layer.group_discard(_runs(self._review_id), self._channel)

    async def until_halted(self, work: Coroutine[Any, Any, None]) -> None:
        self._work = asyncio.create_task(work)
        try:
            await self._work
        except asyncio.CancelledError:
            if not self._halted:
                raise

    def halt(self) -> None:
        # Only once: a second cancellation would interrupt the closing of connections.
        if self._work and not self._halted:
            self._halted = True
            self._work.cancel()

    def hear(self, event: Event) -> None:
        if isinstance(event, SlotEvent):
            self._unsent.add(event)
            self._heard.set()

    async def flush(self) -> None:
        events, self._unsent = self._unsent.events(), Progress()
        if not events:
            return
        for event in events:
            self._sent.add(event)
        self._number += 1
        message = self._batch(events, whole=self._number == 1)
        # A review is not lost because nobody could be told how it is going.
        with suppress(Exception):
            await self._layer.group_send(_watchers(self._review_id), message)

    async def _pump(self) -> None:
        with _batches.shared():
            while True:
                await self._heard.wait()
                self._heard.clear()
                await self.flush()
                await asyncio.sleep(max(BATCH_SECONDS, _batches.pause))

    async def _answer(self) -> None:
        while True:
            message = await self._layer.receive(self._channel)
            if message["type"] == "halt" and message["run"] == self._run:
                self.halt()
            elif message["type"] == "catch_up" and self._number:
                whole = self._batch(self._sent.events(), whole=True)
                with suppress(ChannelFull):
                    await self._layer.send(message["channel"], whole)

    def _batch(self, events: list[SlotEvent], *, whole: bool) -> dict[str, Any]:
        return {
            "type": "batch",
            "source": self._source,
            "number": self._number,
            "whole": whole,
            # Redis takes only plain data.
            "events": [event.stored() for event in events] if settings.VENUS.redis_url else events,
        }


@cache
def _events_adapter() -> TypeAdapter[list[SlotEvent]]:
    return TypeAdapter(list[Annotated[SlotEvent, Field(discriminator="type")]])


def _layer() -> Any:
    global _loop
    _loop = asyncio.get_running_loop()
    return get_channel_layer()


def _watchers(review_id: UUID) -> str:
    return f"review.{review_id}"


def _runs(review_id: UUID) -> str:
    return f"run.{review_id}"
