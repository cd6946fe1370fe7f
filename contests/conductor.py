"""Runs a contest's reviews, a window at a time, in the server and in `venus contest` alike.

They do not go through the reviews' queue: a command that opened it would take over a running
server's work. A lease keeps two processes apart, and the transcripts are the checkpoints.
"""

import asyncio
import logging
from contextlib import suppress
from functools import partial
from uuid import UUID, uuid4

from django.conf import settings

from contests.judging import Judging
from contests.models import Contest, Phase
from evaluations.database import in_database
from evaluations.runner import review_run

logger = logging.getLogger(__name__)

TICK_SECONDS = 0.5


async def conduct(contest: Contest, *, holder: str) -> bool:
    """Until it is screened, paused or canceled. False if another process holds it."""
    await settings.VENUS_ENGINE.warm()
    judging = Judging(contest, holder)
    if not await in_database(judging.claim):
        return False
    running: dict[UUID, asyncio.Task[None]] = {}
    try:
        while True:
            ended = [review_id for review_id, task in running.items() if task.done()]
            for review_id in ended:
                running.pop(review_id).result()
            reviews = await in_database(partial(judging.advance, ended, list(running)))
            if reviews is None:
                return True
            for review in reviews:
                running[review.pk] = asyncio.create_task(review_run(review.pk, review.run))
            await asyncio.wait(
                running.values(), timeout=TICK_SECONDS, return_when="FIRST_COMPLETED"
            )
    finally:
        for task in running.values():
            task.cancel()
        await asyncio.gather(*running.values(), return_exceptions=True)
        await in_database(judging.release)


async def conduct_forever() -> None:
    """Takes up each contest that was started on the site, again after a restart."""
    holder = uuid4().hex
    waiting = Contest.objects.filter(phase=Phase.JUDGING, by_command=False)
    taken: set[UUID] = set()

    async def take_up(contest: Contest) -> None:
        try:
            with suppress(Contest.DoesNotExist):
                await conduct(contest, holder=holder)
        except Exception:
            logger.exception("Contest %s stopped, and will be taken up again.", contest.pk)
            await asyncio.sleep(10)
        finally:
            taken.remove(contest.pk)

    async with asyncio.TaskGroup() as group:
        while True:
            try:
                for contest in await in_database(lambda: list(waiting.all())):
                    if contest.pk not in taken and not contest.is_held:
                        taken.add(contest.pk)
                        group.create_task(take_up(contest))
            except Exception:
                logger.exception("The contests could not be read.")
                await asyncio.sleep(10)
            await asyncio.sleep(TICK_SECONDS)
