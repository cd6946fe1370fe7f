"""Learning's share of the background work."""

import asyncio

from evaluations.learning.services import lessons_drop_faded, tastes_refit_due
from evaluations.worker import repeat

REFIT_SECONDS = 3
FADE_SECONDS = 3600


async def learn_forever() -> None:
    await asyncio.gather(
        repeat(tastes_refit_due, REFIT_SECONDS), repeat(lessons_drop_faded, FADE_SECONDS)
    )
