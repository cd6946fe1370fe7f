"""Sitting out a restart of the database or the bucket, rather than losing work that is paid for."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

from django.db import InterfaceError, OperationalError

from uploads.storage import Missing, StorageFault

logger = logging.getLogger(__name__)

T = TypeVar("T")

PATIENCE_SECONDS = 60
PAUSE_SECONDS = 1


async def patiently(work: Callable[[], Awaitable[T]]) -> T:
    """`work` must be safe to repeat."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            return await work()
        except (InterfaceError, OperationalError, StorageFault) as error:
            if isinstance(error, Missing) or time.monotonic() > deadline:
                raise
            logger.info("A review waits for a service to come back: %s", error)
            await asyncio.sleep(PAUSE_SECONDS)
