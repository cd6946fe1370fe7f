"""Learning's share of the background work."""

import asyncio
import logging
from collections.abc import Callable

from channels.db import database_sync_to_async

from evaluations.learning.services import lessons_drop_faded, tastes_refit_due

logger = logging.getLogger(__name__)

REFIT_SECONDS = 3
FADE_SECONDS = 3600


async def learn_forever() -> None:
    await asyncio.gather(
        _repeat(tastes_refit_due, REFIT_SECONDS), _repeat(lessons_drop_faded, FADE_SECONDS)
    )


async def _repeat(chore: Callable[[], None], seconds: float) -> None:
    while True:
        try:
            # On a thread of its own: a fit must not hold up the reviews' queries.
            await database_sync_to_async(chore, thread_sensitive=False)()
        except Exception:
            logger.exception("%s failed, and will be tried again.", chore.__name__)
        await asyncio.sleep(seconds)
