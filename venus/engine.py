"""The library's front door: a jury, and three ways to put photos before it."""

import asyncio
import hashlib
import os
import threading
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import TypedDict, Unpack, get_args

from venus.case import Case, Depth, Group, check_appeal, check_request
from venus.errors import Misconfigured, VenusError
from venus.events import Event, Listener, ReviewFailed, VerdictReached
from venus.flows.appeal import appeal
from venus.flows.critique import critique
from venus.flows.hearing import Hearing
from venus.genres import genre_named
from venus.imaging import Picture, Source, prepare
from venus.imaging.tools import Tools
from venus.jurors.builtin import BuiltinJudge
from venus.jurors.check import SeatCheck, check_seats
from venus.jurors.model import ModelJuror
from venus.jurors.prompts import RUBRIC_VERSION
from venus.providers import Provider
from venus.text import Phrase
from venus.transcript import Seat, Transcript
from venus.verdict import Verdict

REVIEW_SECONDS = 300
SEATS: tuple[Seat, ...] = get_args(Seat)
_FOLLOWS: dict[Seat, Seat] = {
    "revision": "proposer",
    "defender": "proposer",
    "evaluator": "arbiter",
}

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
    transcript: Transcript


class Engine:
    """A jury. With no provider, the built-in judge fills every seat.

    `seats` gives a seat its own provider, or None for the built-in judge; the lesser seats
    follow the Proposer or the Arbiter unless named. `substitutes` stand in for a provider that
    keeps failing: one for all seats, or one for each.
    """

    def __init__(
        self,
        provider: Provider | None = None,
        *,
        seats: Mapping[Seat, Provider | None] | None = None,
        substitutes: Provider | Mapping[Seat, Provider | None] | None = None,
        builtin: BuiltinJudge | None = None,
        deadline: float = REVIEW_SECONDS,
    ) -> None:
        first = _by_seat(provider, seats)
        if isinstance(substitutes, Provider):
            second = _by_seat(substitutes, None)
        else:
            second = _by_seat(None, substitutes)
        self._jurors = {p: ModelJuror(p) for p in [*first.values(), *second.values()] if p}
        self._models = {
            seat: [self._jurors[p] for p in (first[seat], second[seat]) if p and first[seat]]
            for seat in SEATS
        }
        # A jury of models does not wait for a download that it needs only as a last resort.
        self.builtin = builtin or BuiltinJudge(download=not all(self._models.values()))
        self.deadline = deadline

    @property
    def uses_models(self) -> bool:
        return any(self._models.values())

    @property
    def judges(self) -> list[str]:
        """The names of those who fill the seats."""
        seated = (models[0] if models else self.builtin for models in self._models.values())
        return list(dict.fromkeys(juror.name for juror in seated))

    @property
    def fingerprint(self) -> str:
        """Equal for engines whose rubrics and seats are the same."""
        seats = [
            [juror.provider.fingerprint for juror in models] or self.builtin.fingerprint
            for models in self._models.values()
        ]
        return hashlib.sha256(repr([RUBRIC_VERSION, seats]).encode()).hexdigest()

    async def warm(self) -> None:
        """Loads the weights and the SDKs now, rather than in the first review."""
        await asyncio.gather(self.builtin.warm(), *(provider.warm() for provider in self._jurors))

    async def check(self) -> list[SeatCheck]:
        """Makes one small call to each model, and says for each seat what is wrong."""
        return await check_seats(self._models, self.builtin)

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

    async def _hear(
        self,
        flow: Callable[[Hearing], Awaitable[Verdict]],
        case: Case,
        transcript: Transcript | None,
        on_event: Listener | None,
    ) -> Verdict:
        emit = on_event or (lambda _: None)
        hearing = Hearing(
            case=replace(case, tools=Tools()),
            models=self._models,
            builtin=self.builtin,
            transcript=transcript or Transcript(),
            emit=emit,
            deadline=asyncio.get_running_loop().time() + self.deadline,
        )
        try:
            verdict = await flow(hearing)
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


def _by_seat(
    default: Provider | None, seats: Mapping[Seat, Provider | None] | None
) -> dict[Seat, Provider | None]:
    named = dict(seats or {})
    if unknown := named.keys() - set(SEATS):
        message = Phrase(
            "“{name}” is not a seat. The seats are: {seats}.",
            name=min(unknown),
            seats=", ".join(SEATS),
        )
        raise Misconfigured(message)
    for seat, leader in _FOLLOWS.items():
        named.setdefault(seat, named.get(leader, default))
    return {seat: named.get(seat, default) for seat in SEATS}


async def _prepare(sources: Sequence[Source | Picture]) -> tuple[Picture, ...]:
    """Two at a time: each decode may hold a whole photo in memory."""
    gate = asyncio.Semaphore(2)

    async def one(source: Source | Picture) -> Picture:
        async with gate:
            return (
                source if isinstance(source, Picture) else await asyncio.to_thread(prepare, source)
            )

    return tuple(await asyncio.gather(*map(one, sources)))


@cache
def _background_loop(pid: int) -> asyncio.AbstractEventLoop:
    """One for each process, so that synchronous callers share connections and endpoint limits."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="venus", daemon=True).start()
    return loop
