"""What runs beside the pages in `venus serve`, and alone in `venus worker`."""

import asyncio
import logging

from channels.db import database_sync_to_async
from django.core.management import call_command

from evaluations import worker
from uploads.services import uploads_sweep

logger = logging.getLogger(__name__)

SWEEP_SECONDS = 600


async def work_until(stopping: asyncio.Event) -> None:
    await worker.start()
    sweeping = asyncio.create_task(_sweep_forever())
    try:
        await stopping.wait()
    finally:
        sweeping.cancel()
        await worker.stop()


async def _sweep_forever() -> None:
    while True:
        try:
            # On its own thread: a slow bucket must not hold up the reviews' queries.
            await database_sync_to_async(_sweep, thread_sensitive=False)()
        except Exception:
            logger.exception("The sweep failed, and will be tried again.")
        await asyncio.sleep(SWEEP_SECONDS)


def _sweep() -> None:
    uploads_sweep()
    call_command("clearsessions")
