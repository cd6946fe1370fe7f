"""One run of a review: hands the case to the engine, and stores what comes back."""

import asyncio
import logging
from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from evaluations import services
from evaluations.database import in_database
from evaluations.models import Review
from evaluations.relay import Relay
from evaluations.spending import spending_check, spending_record
from evaluations.states import CHANGES, OPEN, STATE_OF_STAGE, State
from uploads.services import photo_picture
from venus.case import Case
from venus.errors import VenusError
from venus.events import Event, StageStarted
from venus.text import Phrase
from venus.transcript import Incident, Transcript, Turn
from venus.verdict import Verdict

logger = logging.getLogger(__name__)

UNEXPECTED = Phrase(
    "Something went wrong inside Venus. Your photo is kept, so you can try again. "
    "If it happens again, the server's log has the details."
)


async def review_run(review_id: UUID, run: int) -> None:
    """Safe to repeat: stored turns are not asked for again, and a run ends only once."""
    # The relay listens before the state is read, so that no cancellation falls in between.
    async with Relay(review_id, run) as relay:
        await relay.until_halted(Run(review_id, run, relay).complete())


class Run:
    def __init__(self, review_id: UUID, number: int, relay: Relay) -> None:
        self.review_id = review_id
        self.number = number
        self.relay = relay
        self._states: set[State] = {State.REGISTERED}
        self._moves: list[asyncio.Task[bool]] = []

    async def complete(self) -> None:
        try:
            verdict = await self._judge()
            if verdict is not None:
                await self.relay.flush()
                await self.write(lambda r: services.review_conclude(review=r, verdict=verdict))
        except VenusError as error:
            await self._fail(error.message)
        except Exception:
            logger.exception("Review %s failed.", self.review_id)
            await self._fail(UNEXPECTED)

    async def write(self, change: Callable[[Review], object]) -> bool:
        """Makes the change, unless the review was canceled, deleted or queued again meanwhile."""

        @transaction.atomic
        def if_current() -> bool:
            current = Review.objects.filter(pk=self.review_id, run=self.number, state__in=OPEN)
            for review in current.select_for_update():
                change(review)
                return True
            return False

        written = await in_database(if_current)
        if not written:
            self.relay.halt()
        return written

    async def _judge(self) -> Verdict | None:
        if not await self.write(self._begin):
            return None
        case = await asyncio.to_thread(_case, self._review)
        try:
            verdict: Verdict = await settings.VENUS_ENGINE.judge(
                case, transcript=self._transcript, on_event=self._hear
            )
        finally:
            await asyncio.gather(*self._moves)
        return verdict

    def _begin(self, review: Review) -> None:
        if review.state == State.SUBMITTED:
            spending_check(user_id=review.owner_id, count_open=False)
            why = Phrase("A worker took it up.")
            services.review_move(review=review, to=State.REGISTERED, by=None, why=why)
        review.photos = [frame.photo for frame in review.frames.select_related("photo")]
        # The jury may have been changed since the review was asked for. And a database that
        # takes no writes is found out here, before any model is paid.
        review.request_key, review.changed_at = services.request_key(review), timezone.now()
        review.save(update_fields=["request_key", "changed_at"])
        self._review = review
        self._transcript = StoredTranscript(review, self)

    def _hear(self, event: Event) -> None:
        self.relay.hear(event)
        if isinstance(event, StageStarted):
            state = STATE_OF_STAGE.get(event.slot.stage)
            if state and state not in self._states:
                self._states.add(state)
                self._moves.append(asyncio.create_task(self._advance(state, event)))

    async def _advance(self, state: State, event: StageStarted) -> bool:
        def advance(review: Review) -> None:
            # A resumed run passes again through stages that the review has left behind.
            if state in CHANGES[review.state]:
                why = Phrase("The {stage} stage began.", stage=event.slot.stage)
                services.review_move(review=review, to=state, by=None, why=why)

        return await self.write(advance)

    async def _fail(self, why: str) -> None:
        await self.write(
            lambda review: services.review_move(review=review, to=State.FAILED, by=None, why=why)
        )


class StoredTranscript(Transcript):
    """The transcript table. A turn is stored before the flow goes on from it."""

    def __init__(self, review: Review, run: Run) -> None:
        super().__init__(entry.record for entry in review.entries.all())
        self._owner_id = review.owner_id
        self._run = run

    async def append(self, entry: Turn | Incident) -> None:
        # A call that was made is paid for, even if its review has just been canceled.
        if entry.usage.cost != 0:
            await in_database(
                lambda: spending_record(user_id=self._owner_id, cost=entry.usage.cost)
            )
        await self._run.write(lambda review: services.transcript_append(review=review, entry=entry))
        await super().append(entry)


def _case(review: Review) -> Case:
    asked: dict[str, Any] = {"group": review.group or None, "depth": review.depth}
    return Case(
        pictures=tuple(photo_picture(photo) for photo in review.photos),
        genre=review.genre or None,
        photo_notes=review.photo_notes,
        note=review.note,
        context=review.context,
        language=review.language,
        **asked,
    )
