"""Sitting out a restart of the database or the bucket, rather than losing work that is paid for."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

from django.conf import settings
from django.db import InterfaceError, OperationalError

from uploads.storage import Missing, StorageFault

T = TypeVar("T")

BUCKET_SECONDS = 60
PAUSE_SECONDS = 1


async def patiently(work: Callable[[], Awaitable[T]]) -> T:
    """`work` must be safe to repeat. A local disk or SQLite file is not waited for."""
    began = time.monotonic()
    while True:
        try:
            return await work()
        except (InterfaceError, OperationalError):
            # With no limit: without its database, a review cannot even fail.
            if not settings.VENUS.database_url:
                raise
        except StorageFault as fault:
            passing = settings.PHOTO_BUCKET and not isinstance(fault, Missing)
            if not passing or time.monotonic() - began > BUCKET_SECONDS:
                raise
        await asyncio.sleep(PAUSE_SECONDS)
