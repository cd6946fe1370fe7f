"""One run of a review: hands the case to the engine, and stores what comes back."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from datetime import timedelta
from itertools import count
from typing import Any
from uuid import UUID, uuid4

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from evaluations import services
from evaluations.cases import case_of, embeddings_keep
from evaluations.compiled import compiled, update
from evaluations.database import in_database
from evaluations.editors.routing import verdict_route
from evaluations.learning.services import review_learn
from evaluations.models import Review
from evaluations.relay import Relay
from evaluations.selectors import measured_photos, review_entries
from evaluations.spending import cost_counted, spending_check, spending_record
from evaluations.states import CHANGES, OPEN, STATE_OF_STAGE, State
from evaluations.workers import running
from evaluations.workers.gate import line
from evaluations.workers.heartbeat import BEAT_SECONDS
from evaluations.workers.patience import patiently
from venus.errors import VenusError
from venus.events import Event, StageStarted
from venus.flows.standing import REVERSED
from venus.jurors.gate import calls_through
from venus.text import Phrase
from venus.transcript import Incident, Transcript, Turn

logger = logging.getLogger(__name__)

TOGETHER = timedelta(seconds=30)
UNEXPECTED = Phrase(
    "Something went wrong inside Venus. Your photo is kept, so you can try again. "
    "If it happens again, the server's log has the details."
)


async def review_run(review_id: UUID, run: int) -> None:
    """Safe to repeat: stored turns are not asked for again, and a run ends only once."""
    # The relay listens before the state is read, so that no cancellation falls in between.
    async with Relay(review_id, run) as relay:
        await relay.until_halted(Run(review_id, run, relay).complete())
    # Nobody waits for what is left to do, here and in the queue, but others wait for the core.
    await running.lull()
    try:
        await patiently(lambda: in_database(lambda: _learn(review_id)))
    except Exception:
        logger.exception("Nothing could be learned from review %s.", review_id)


@transaction.atomic
def _learn(review_id: UUID) -> None:
    locked = Review.objects.select_for_update(of=["self"]).select_related("version")
    for review in locked.filter(pk=review_id, version__isnull=False):
        review_learn(review=review)


def _open(review_id: UUID, run: int) -> QuerySet[Review]:
    return Review.objects.select_for_update().filter(pk=review_id, run=run, state__in=OPEN)


_open_review = compiled(_open)


@compiled
def _open_claim(review_id: UUID, run: int) -> QuerySet[Review, UUID | None]:
    return _open(review_id, run).values_list("claim", flat=True)


class Run:
    def __init__(self, review_id: UUID, number: int, relay: Relay) -> None:
        self.review_id = review_id
        self.number = number
        self.relay = relay
        self._claim: UUID | None = None
        self._state = State.REGISTERED
        self._moves: list[asyncio.Task[bool]] = []

    async def complete(self) -> None:
        try:
            if await self.write(self._begin):
                self._claim = self._review.claim
                with calls_through(self._place):
                    await self._judge()
        except VenusError as error:
            await self._fail(error.message)
        except Exception:
            logger.exception("Review %s failed.", self.review_id)
            await self._fail(UNEXPECTED)

    async def write(self, change: Callable[[Review], object]) -> bool:
        """Makes the change, unless the review was canceled, deleted, queued again or taken over."""

        @transaction.atomic
        def if_current() -> bool:
            for review in _open_review(self.review_id, self.number):
                if self._claim in (None, review.claim):
                    change(review)
                    return True
            return False

        return await self._halt_unless(if_current)

    async def store(self, entry: Turn | Incident) -> None:
        review, tries = self._review, count()

        @transaction.atomic
        def if_current() -> bool:
            current = self._claim in _open_claim(self.review_id, self.number)
            # The database may have committed the last try, and died before it could say so.
            if next(tries) and review.entries.filter(at=entry.at).exists():
                return current
            # A call that was made is paid for, even if its review has just been canceled.
            spending_record(user_id=review.owner_id, cost=cost_counted(entry.usage))
            if current:
                services.transcript_append(review=review, entry=entry)
            return current

        await self._halt_unless(if_current)

    async def _halt_unless(self, if_current: Callable[[], bool]) -> bool:
        current = await patiently(lambda: in_database(if_current))
        if not current:
            self.relay.halt()
        return current

    @asynccontextmanager
    async def _place(self, endpoint: str, places: int) -> AsyncIterator[None]:
        began = time.monotonic()
        async with line.place(endpoint, places, batch=bool(self._review.batch)):
            # After a long wait, another worker may have taken over and paid for this turn.
            if time.monotonic() - began > BEAT_SECONDS and not await self.write(lambda _: None):
                raise asyncio.CancelledError
            yield

    async def _judge(self) -> None:
        review, engine = self._review, settings.VENUS_ENGINE
        if review.brief_words and not review.brief:
            await self._draft_brief()
        case = await patiently(lambda: case_of(review))
        hearing: dict[str, Any] = {"transcript": self._transcript, "on_event": self._hear}
        try:
            if self._appealed:
                verdict = await engine.appeal(case, self._appealed, review.grounds, **hearing)
            else:
                verdict = await engine.judge(case, **hearing)
        finally:
            await asyncio.gather(*self._moves)

        def conclude(current: Review) -> None:
            embeddings_keep(review.photos, case.pictures)
            verdict_route(review=current, verdict=verdict)

        await self.write(conclude)

    async def _draft_brief(self) -> None:
        review = self._review
        draft = await settings.VENUS_ENGINE.draft_brief(
            review.brief_words, language=review.language, transcript=self._transcript
        )

        def keep(current: Review) -> None:
            # Photos that were sent in together are held to one draft: the first to be finished.
            together = Review.objects.filter(
                owner_id=review.owner_id,
                batch=review.batch,
                created_at__range=(review.created_at - TOGETHER, review.created_at + TOGETHER),
                brief_words=review.brief_words,
                brief__isnull=False,
            )
            first = together.values_list("brief", flat=True).first()
            current.brief = review.brief = first or draft.stored()
            current.save(update_fields=["brief"])

        await self.write(keep)

    def _begin(self, review: Review) -> None:
        if review.state == State.SUBMITTED:
            spending_check(user_id=review.owner_id, count_open=False)
            why = Phrase("A worker took it up.")
            services.review_move_held(review=review, to=State.REGISTERED, by=None, why=why)
        review.photos = measured_photos(review.pk)
        # The jury may have been changed since the review was asked for. And a database that
        # takes no writes is found out here, before any model is paid.
        review.request_key, review.changed_at = services.request_key(review), timezone.now()
        review.claim = uuid4()
        update(review, "request_key", "changed_at", "claim")
        self._review = review
        self._appealed = review.verdict if review.appealing else None
        self._transcript = StoredTranscript(review, self)

    def _hear(self, event: Event) -> None:
        self.relay.hear(event)
        if isinstance(event, StageStarted) and not event.slot.part.startswith(REVERSED):
            state = STATE_OF_STAGE.get(event.slot.stage)
            if state and state != self._state:
                self._state = state
                self._moves.append(asyncio.create_task(self._advance(state, event)))

    async def _advance(self, state: State, event: StageStarted) -> bool:
        def advance(review: Review) -> None:
            # A resumed run may be in this state already.
            if state in CHANGES[review.state]:
                why = Phrase("The {stage} stage began.", stage=event.slot.stage)
                services.review_move_held(review=review, to=state, by=None, why=why)

        return await self.write(advance)

    async def _fail(self, why: str) -> None:
        await self.write(
            lambda review: services.review_stop(review=review, to=State.FAILED, by=None, why=why)
        )


class StoredTranscript(Transcript):
    """The transcript table. A turn is stored before the flow goes on from it."""

    def __init__(self, review: Review, run: Run) -> None:
        super().__init__(entry.record for entry in review_entries(review.pk))
        self._run = run

    async def append(self, entry: Turn | Incident) -> None:
        await self._run.store(entry)
        await super().append(entry)
