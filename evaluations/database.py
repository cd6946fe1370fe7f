"""The database, for code on the event loop that makes many small queries."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from django.db import InterfaceError, OperationalError, connection

T = TypeVar("T")

_thread = ThreadPoolExecutor(1, thread_name_prefix="reviews-database")


async def in_database(work: Callable[[], T]) -> T:
    """Runs `work`, which is a read or one transaction, after all that was asked for before it.

    Channels' `database_sync_to_async` connects anew for each call, which would be a third of
    all the CPU time of a run. This keeps one connection.
    """

    def connected() -> T:
        try:
            return work()
        except (InterfaceError, OperationalError):
            # The server may have dropped the connection while it lay idle.
            connection.close()
            return work()

    # Outside the caller's context, since DBOS lets nothing be enqueued from within a step.
    return await asyncio.get_running_loop().run_in_executor(_thread, connected)
