"""The one place where a turn is looked up, asked for, retried and recorded."""

import asyncio
import hashlib
import json
import random
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, cast

from venus import events
from venus.case import Case
from venus.flows.matching import Candidate
from venus.flows.standing import scores_in
from venus.jurors.base import Attempt, Juror
from venus.jurors.builtin import BuiltinJudge
from venus.providers import ModelFault
from venus.record import Record
from venus.statements import Look, Minute, Statement
from venus.tasks import S, Task
from venus.text import Phrase
from venus.transcript import Incident, Seat, Slot, Stage, Transcript, Turn
from venus.usage import Usage, total_usage

RETRIES = 2
BACKOFF_SECONDS = 1.0
MAX_STEPS = 11
_ANSWERED = {"invalid", "cut_off", "empty"}
"""The endpoint itself is well, so there is nothing to wait for."""


class NoModel(Exception):
    """The task needs a language model, and the seat has none that works."""


@dataclass(kw_only=True)
class Hearing:
    """One run of a review.

    `dataclasses.replace` gives a view that shares its records, for turns in another `seat`,
    `round` or `part`.
    """

    case: Case
    models: Mapping[Seat, Sequence[Juror]]
    """For each seat its model, then its substitutes. The built-in judge fills an empty seat."""
    builtin: BuiltinJudge
    transcript: Transcript
    emit: events.Listener
    deadline: float
    """On the event loop's clock. From then on only the built-in judge speaks."""
    pool: Sequence[Candidate] = ()
    panel_size: int = 2
    has_substitute: bool = False
    """The flow has someone else for this seat, so a failure raises `NoModel`."""
    seat: Seat | None = None
    round: int = 0
    part: str = ""
    began: float = field(default_factory=time.monotonic)
    heard: dict[Slot, Turn] = field(default_factory=dict)
    excused: set[Juror] = field(default_factory=set)
    """Jurors that ran out of retries. Later turns do not wait for them again."""
    attempts: Counter[Slot] = field(default_factory=Counter)

    @property
    def turns(self) -> list[Turn]:
        """Those that this run rests on, without the superseded."""
        return [turn for turn in self.transcript.turns if turn is self.heard.get(turn.slot)]

    @property
    def usage(self) -> Usage:
        """All that the transcript has cost, and how long this run has taken."""
        usage = total_usage(entry.usage for entry in self.transcript.entries)
        return usage.model_copy(update={"seconds": round(time.monotonic() - self.began, 3)})

    def recall(self, task: Task[Any], step: int = 0) -> Turn | None:
        return self.transcript.find(self._slot(task, step), _inputs(task, self.case))

    async def ask(self, task: Task[S], *, step: int = 0) -> S:
        """The answer. With `may_look`, a model may first use tools, each use being a turn."""
        while isinstance(statement := await self._hear(task, step), Look):
            step += 1
            looks = [*task.looks, statement]
            task = task.model_copy(update={"looks": looks, "may_look": len(looks) < MAX_STEPS - 1})
        return cast(S, statement)

    async def minute(self, stage: Stage, text: str, scores: dict[str, float] | None = None) -> None:
        """Records what code decided, as a turn of its own."""
        slot = Slot(stage=stage, seat="clerk", part=self.part)
        minute = Minute(text=text, scores=scores or {})
        inputs = _inputs(minute, self.case)
        if (turn := self.transcript.find(slot, inputs)) is None:
            self.emit(events.StageStarted(slot=slot, attempt=1, judge="Venus", genre=None))
            turn = Turn(slot=slot, inputs=inputs, statement=minute, judge="Venus")
            await self.transcript.append(turn)
        self._accept(turn, minute.scores)

    def _accept(self, turn: Turn, scores: dict[str, float]) -> None:
        if self.heard.get(turn.slot) is not turn:
            self.heard[turn.slot] = turn
            self.emit(
                events.TurnCompleted(slot=turn.slot, attempt=turn.attempt, turn=turn, scores=scores)
            )

    def _slot(self, task: Task[Any], step: int) -> Slot:
        seat = self.seat or task.seat
        return Slot(stage=task.stage, seat=seat, round=self.round, step=step, part=self.part)

    async def _hear(self, task: Task[Any], step: int) -> Statement:
        slot, inputs = self._slot(task, step), _inputs(task, self.case)
        turn = self.transcript.find(slot, inputs)
        if turn is None:
            turn = await self._take(task, slot, inputs)
            await self.transcript.append(turn)
        self._accept(turn, scores_in(turn.statement, getattr(task, "objection", None)))
        return turn.statement

    async def _take(self, task: Task[Any], slot: Slot, inputs: str) -> Turn:
        models = self.models.get(slot.seat, ())
        incident = None
        for juror in models:
            faults: list[ModelFault] = []
            while juror not in self.excused:
                attempt = self._begin(task, slot, juror, faults, incident)
                try:
                    async with asyncio.timeout_at(self.deadline):
                        return await attempt.turn(task, self.case, inputs)
                except TimeoutError:
                    self.excused.update(*self.models.values())
                    message = Phrase("The review reached its time limit.")
                    incident = await self._record(attempt, "deadline", message)
                except ModelFault as fault:
                    faults.append(fault)
                    pause = self._pause_after(faults)
                    if pause is None:
                        self.excused.add(juror)
                    incident = await self._record(attempt, fault.kind, fault.message)
                    await asyncio.sleep(pause or 0)
        if task.needs_model or (models and self.has_substitute):
            raise NoModel
        attempt = self._begin(task, slot, self.builtin, [], incident)
        turn = await attempt.turn(task, self.case, inputs)
        return turn.model_copy(update={"degraded": bool(models)})

    def _pause_after(self, faults: list[ModelFault]) -> float | None:
        """Seconds to wait before the next try, or None if there is to be none."""
        fault = faults[-1]
        if fault.kind == "refusal" or len(faults) > RETRIES:
            return None
        if fault.kind in _ANSWERED:
            return 0
        backoff = BACKOFF_SECONDS * 2.0 ** (len(faults) - 1) * random.uniform(0.25, 0.75)
        pause = (fault.retry_after or 0) + backoff
        return pause if asyncio.get_running_loop().time() + pause < self.deadline else None

    def _begin(
        self,
        task: Task[Any],
        slot: Slot,
        juror: Juror,
        faults: list[ModelFault],
        after: Incident | None,
    ) -> "_HeardAttempt":
        recorded = (entry.attempt for entry in self.transcript.entries if entry.slot == slot)
        number = self.attempts[slot] = max([self.attempts[slot], *recorded]) + 1
        genre = getattr(getattr(task, "outcome", task), "genre", None)
        self.emit(
            events.StageStarted(
                slot=slot, attempt=number, judge=juror.name, genre=genre, after=after
            )
        )
        return _HeardAttempt(faults, juror, slot, number, self.emit)

    async def _record(self, attempt: "_HeardAttempt", cause: str, message: str) -> Incident:
        left = set(self.models[attempt.slot.seat]) - self.excused
        incident = Incident(
            slot=attempt.slot,
            judge=attempt.juror.name,
            attempt=attempt.number,
            cause=cause,
            message=message,
            then="retry"
            if attempt.juror in left
            else "substitute"
            if left or self.has_substitute
            else "built_in",
            usage=attempt.usage,
        )
        await self.transcript.append(incident)
        return incident


class _HeardAttempt(Attempt):
    """Relays what the juror says as events, and makes a turn of its answer."""

    def __init__(
        self, faults: list[ModelFault], juror: Juror, slot: Slot, number: int, emit: events.Listener
    ) -> None:
        super().__init__(faults, self._relay_reasoning, self._relay_partial)
        self.juror, self.slot, self.number, self.emit = juror, slot, number, emit
        self.reasoning: list[str] = []

    async def turn(self, task: Task[Any], case: Case, inputs: str) -> Turn:
        began = time.monotonic()
        statement = await self.juror.answer(task, case, self)
        return Turn(
            slot=self.slot,
            inputs=inputs,
            statement=statement,
            judge=self.juror.name,
            attempt=self.number,
            reasoning="".join(self.reasoning),
            usage=self.usage.model_copy(update={"seconds": round(time.monotonic() - began, 3)}),
        )

    def _relay_reasoning(self, text: str) -> None:
        text = text.replace("\0", "").encode(errors="replace").decode()
        self.reasoning.append(text)
        self.emit(events.ReasoningAdded(slot=self.slot, attempt=self.number, text=text))

    def _relay_partial(self, scores: dict[str, float], text: str) -> None:
        self.emit(
            events.PartialResult(slot=self.slot, attempt=self.number, scores=scores, text=text)
        )


def _inputs(task: Record, case: Case) -> str:
    photos = [picture.sha256 for picture in case.pictures]
    given = [
        task.stored(),
        photos,
        case.group,
        case.note,
        case.context,
        case.remarks,
        case.language,
    ]
    return hashlib.sha256(json.dumps(given, sort_keys=True, default=str).encode()).hexdigest()
