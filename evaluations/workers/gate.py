"""One line at each endpoint for all the site's processes, with single reviews ahead of batches.

Each process keeps its calls in memory, and brings the ticket table in line with them. So an outage
of the database loses nothing, and a dead process's tickets simply run out.
"""

import asyncio
import logging
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from contextvars import Context
from dataclasses import dataclass, field
from functools import partial
from uuid import UUID, uuid4

from django.db import Error, IntegrityError, transaction
from django.db.models.functions import Now

from evaluations.database import in_database
from evaluations.workers.heartbeat import BEAT_SECONDS, SILENCE, THIS_PROCESS
from evaluations.workers.models import Ticket

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.1
"""How often a waiting call looks for a place that another process has left."""


@dataclass(frozen=True)
class _Call:
    endpoint: str
    places: int
    batch: bool
    admitted: asyncio.Event = field(default_factory=asyncio.Event)


class Line:
    def __init__(self, holder: UUID) -> None:
        self._holder = holder
        self._calls: dict[UUID, _Call] = {}
        self._keeping: asyncio.Task[None] | None = None
        self._renewed_at = 0.0

    @asynccontextmanager
    async def place(self, endpoint: str, places: int, *, batch: bool) -> AsyncIterator[None]:
        key = uuid4()
        call = self._calls[key] = _Call(endpoint, places, batch)
        if self._keeping is None or self._keeping.done():
            self._changed = asyncio.Event()
            self._keeping = asyncio.create_task(self._keep(), context=Context())
        self._changed.set()
        try:
            await call.admitted.wait()
            yield
        finally:
            del self._calls[key]
            self._changed.set()

    async def _keep(self) -> None:
        while self._calls or self._changed.is_set():
            self._changed.clear()
            calls = dict(self._calls)
            try:
                for key in await in_database(partial(self._reconcile, calls)):
                    calls[key].admitted.set()
            except Error as error:
                logger.warning("Model calls wait for the database: %s", error)
                await asyncio.sleep(1)
                self._changed.set()
            if self._calls:
                waiting = not all(call.admitted.is_set() for call in self._calls.values())
                with suppress(TimeoutError):
                    async with asyncio.timeout(POLL_SECONDS if waiting else BEAT_SECONDS):
                        await self._changed.wait()

    def _reconcile(self, calls: dict[UUID, _Call]) -> list[UUID]:
        """Returns the calls that have a place."""
        own = Ticket.objects.filter(holder=self._holder)
        if time.monotonic() - self._renewed_at > BEAT_SECONDS / 2:
            own.update(renewed_at=Now())
            Ticket.objects.filter(renewed_at__lt=Now() - SILENCE).delete()
            self._renewed_at = time.monotonic()
        stored = set(own.values_list("pk", flat=True))
        if ended := stored - calls.keys():
            own.filter(pk__in=ended).delete()
        Ticket.objects.bulk_create(
            Ticket(key, self._holder, call.endpoint, call.batch, None, Now(), Now())
            for key, call in calls.items()
            if key not in stored
        )
        endpoints = {call.endpoint: call.places for call in calls.values()}
        return [
            key
            for endpoint, places in endpoints.items()
            for key in self._admit(endpoint, places)
            if key in calls
        ]

    def _admit(self, endpoint: str, places: int) -> list[UUID]:
        tickets = Ticket.objects.filter(endpoint=endpoint)
        rows = tickets.order_by("batch", "drawn_at", "pk").values_list("pk", "holder", "place")
        placed = {key: place for key, _, place in rows if place is not None}
        waiting = [(key, holder) for key, holder, place in rows if place is None]
        free = sorted(set(range(places)) - set(placed.values()))
        for (key, holder), place in zip(waiting, free, strict=False):
            if holder == self._holder:
                # Another process may be quicker: the constraint decides, so no lock is needed.
                with suppress(IntegrityError), transaction.atomic():
                    if tickets.filter(pk=key).update(place=place):
                        placed[key] = place
        return list(placed)


line = Line(THIS_PROCESS)
