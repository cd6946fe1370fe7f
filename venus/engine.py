"""The library's front door: a jury, and three ways to put photos before it."""

import asyncio
import atexit
import hashlib
import os
import threading
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import TypedDict, Unpack

from venus.brief import Brief
from venus.case import Case, Depth, Group, NoPhoto, Taste, check_appeal, check_brief, check_request
from venus.errors import VenusError
from venus.events import Event, Listener, ReviewFailed, VerdictReached
from venus.flows.appeal import appeal
from venus.flows.briefing import draft_brief
from venus.flows.critique import critique
from venus.flows.hearing import Hearing
from venus.genres import genre_named
from venus.imaging import Picture, Source
from venus.imaging.picture import prepare_async
from venus.imaging.tools import Tools
from venus.jurors.builtin import BuiltinJudge
from venus.jurors.check import SeatCheck, check_seats
from venus.jurors.prompts import RUBRIC_VERSION
from venus.providers import Provider
from venus.seating import BySeat, Reviewer, Seating
from venus.statements import Fix
from venus.transcript import Transcript
from venus.verdict import Verdict

REVIEW_SECONDS = 300

Photos = Source | Picture | list[Source | Picture] | tuple[Source | Picture, ...]


class Options(TypedDict, total=False):
    """The fields of `Case`, and a transcript to resume from and add to."""

    genre: str | None
    depth: Depth
    group: Group | None
    photo_notes: bool
    note: str
    context: dict[str, object]
    language: str
    brief: Brief | None
    taste: Taste | None
    transcript: Transcript


class Engine:
    """A jury. With no provider, the built-in judge fills every seat.

    `seats` gives a seat its own provider, or None for the built-in judge; the lesser seats
    follow the Proposer or the Arbiter unless named. `substitutes` stand in for a provider that
    keeps failing: one for all seats, or one for each. With no pool of `reviewers`, a panel is
    the Proposer's model under different specialities.
    """

    def __init__(
        self,
        provider: Provider | None = None,
        *,
        seats: BySeat | None = None,
        substitutes: Provider | BySeat | None = None,
        reviewers: Sequence[Reviewer] = (),
        panel_size: int = 2,
        builtin: BuiltinJudge | None = None,
        deadline: float = REVIEW_SECONDS,
    ) -> None:
        self._seating = Seating(provider, seats, substitutes, reviewers, panel_size)
        self._models = self._seating.models
        # A jury of models does not wait for a download that it needs only as a last resort.
        self.builtin = builtin or BuiltinJudge(download=not all(self._models.values()))
        self.deadline = deadline

    @property
    def uses_models(self) -> bool:
        return any(self._models.values()) or bool(self._seating.pool_models)

    @property
    def judges(self) -> list[str]:
        """The names of those who fill the seats."""
        seated = (models[0] if models else self.builtin for models in self._models.values())
        return list(dict.fromkeys(juror.name for juror in [*seated, *self._seating.pool_models]))

    @property
    def fingerprint(self) -> str:
        """Equal for engines whose rubrics and seats are the same."""
        builtin = "" if all(self._models.values()) else self.builtin.fingerprint
        return hashlib.sha256(
            f"{RUBRIC_VERSION} {builtin} {self._seating.fingerprint}".encode()
        ).hexdigest()

    def concurrency(self, *, panel: bool = False) -> int | None:
        """The least stated limit on calls at once among all endpoints, or among the Reviewers'."""
        providers = self._seating.pool_providers if panel else self._seating.jurors
        return min((p.concurrency for p in providers if p.concurrency), default=None)

    def panel_price(self, input_tokens: int, output_tokens: int) -> float | None:
        """Dollars for this many tokens at the dearest Reviewer's price. None if one is unknown."""
        costs = [p.cost_of(input_tokens, output_tokens) for p in self._seating.pool_providers]
        return None if None in costs else max(filter(None, costs), default=0)

    async def warm(self) -> None:
        """Loads the weights and the SDKs now, rather than in the first review."""
        await asyncio.gather(self.builtin.warm(), *(p.warm() for p in self._seating.jurors))

    async def check(self) -> list[SeatCheck]:
        """Makes one small call to each model, and says for each seat what is wrong."""
        pool = self._seating.pool_models
        return await check_seats(self._models | ({"reviewer": pool} if pool else {}), self.builtin)

    async def review(self, photos: Photos, **options: Unpack[Options]) -> Verdict:
        """Reviews a path, bytes or a Pillow image, or with `group` a list of them."""
        return await self._review(photos, options, None)

    def review_sync(self, photos: Photos, **options: Unpack[Options]) -> Verdict:
        """`review`, for plain programs, threads and notebooks."""
        future = asyncio.run_coroutine_threadsafe(
            self.review(photos, **options), _background_loop(os.getpid())
        )
        try:
            return future.result()
        finally:
            future.cancel()

    async def stream(self, photos: Photos, **options: Unpack[Options]) -> AsyncIterator[Event]:
        """`review`, as events. The last is the verdict; a failure is sent, and then raised."""
        queue: asyncio.Queue[Event | None] = asyncio.Queue()
        review = asyncio.create_task(self._review(photos, options, queue.put_nowait))
        review.add_done_callback(lambda _: queue.put_nowait(None))
        try:
            while (event := await queue.get()) is not None:
                yield event
            await review
        finally:
            review.cancel()
            with suppress(asyncio.CancelledError, VenusError):
                await review

    async def judge(
        self, case: Case, *, transcript: Transcript | None = None, on_event: Listener | None = None
    ) -> Verdict:
        """Reviews prepared pictures. A turn that is in `transcript` is not asked for again."""
        return await self._hear(critique, case, transcript, on_event)

    async def appeal(
        self,
        case: Case,
        verdict: Verdict,
        grounds: str,
        *,
        transcript: Transcript | None = None,
        on_event: Listener | None = None,
    ) -> Verdict:
        """Hears what the photographer intended or the jury missed, and gives a new verdict."""
        check_appeal(group=verdict.group, grounds=grounds)
        transcript = transcript or Transcript([*verdict.transcript, *verdict.incidents])
        return await self._hear(lambda h: appeal(h, verdict, grounds), case, transcript, on_event)

    async def try_fixes(self, photo: Source | Picture | Case, verdict: Verdict) -> list[Fix]:
        """Edits that were applied and found to help. A verdict never waits for these."""
        # Imported here, since only this needs NumPy before a photo is read.
        from venus.flows.fixes import try_fixes

        if verdict.group:
            return []
        [picture] = photo.pictures if isinstance(photo, Case) else await _prepare([photo])
        return await try_fixes(self.builtin, picture, verdict)

    async def draft_brief(
        self, words: str, *, language: str = "en", transcript: Transcript | None = None
    ) -> Brief:
        """Turns a call for entries into a brief. With no model, that is a form to fill in."""
        check_brief(words=words)
        if not words.strip():
            return Brief.form_for("")
        hearing = self._hearing(NoPhoto(pictures=(), language=language), transcript, lambda _: None)
        return await draft_brief(hearing, words)

    def _hearing(self, case: Case, transcript: Transcript | None, emit: Listener) -> Hearing:
        return Hearing(
            case=replace(case, tools=Tools()),
            models=self._models,
            pool=self._seating.pool,
            panel_size=self._seating.panel_size,
            builtin=self.builtin,
            transcript=transcript or Transcript(),
            emit=emit,
            deadline=asyncio.get_running_loop().time() + self.deadline,
        )

    async def _hear(
        self,
        flow: Callable[[Hearing], Awaitable[Verdict]],
        case: Case,
        transcript: Transcript | None,
        on_event: Listener | None,
    ) -> Verdict:
        emit = on_event or (lambda _: None)
        try:
            verdict = await flow(self._hearing(case, transcript, emit))
        except Exception as error:
            first: Exception = error
            while isinstance(first, ExceptionGroup):
                first = first.exceptions[0]
            if isinstance(first, VenusError):
                emit(ReviewFailed(message=first.message))
            raise first from first.__cause__
        emit(VerdictReached(verdict=verdict))
        return verdict

    async def _review(self, photos: Photos, options: Options, on_event: Listener | None) -> Verdict:
        sources = photos if isinstance(photos, list | tuple) else [photos]
        name = options.get("genre")
        case = {**options, "genre": genre_named(name).key if name else None}
        case.pop("transcript", None)
        check_request(
            photos=len(sources),
            genre=None,
            group=options.get("group"),
            note=options.get("note", ""),
            language=options.get("language", "en"),
        )
        pictures = await _prepare(sources)
        return await self.judge(
            Case(pictures=pictures, **case),  # type: ignore[arg-type]
            transcript=options.get("transcript"),
            on_event=on_event,
        )


async def _prepare(sources: Sequence[Source | Picture]) -> tuple[Picture, ...]:
    async def one(source: Source | Picture) -> Picture:
        return source if isinstance(source, Picture) else await prepare_async(source)

    return tuple(await asyncio.gather(*map(one, sources)))


@cache
def _background_loop(pid: int) -> asyncio.AbstractEventLoop:
    """One for each process, so that synchronous callers share connections and endpoint limits."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="venus", daemon=True).start()

    @atexit.register
    def close_connections() -> None:
        if os.getpid() == pid:
            asyncio.run_coroutine_threadsafe(loop.shutdown_asyncgens(), loop).result(5)

    return loop
