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
from venus.flows.standing import scores_in
from venus.jurors.base import Attempt, Juror
from venus.jurors.builtin import BuiltinJudge
from venus.providers import ModelFault
from venus.tasks import S, Task
from venus.text import Phrase
from venus.transcript import Incident, Seat, Slot, Transcript, Turn

RETRIES = 2
BACKOFF_SECONDS = 0.5
_ANSWERED = {"invalid", "cut_off", "empty"}
"""The endpoint itself is well, so there is nothing to wait for."""


@dataclass(kw_only=True)
class Hearing:
    """One run of a review. `dataclasses.replace` gives a view that shares its records."""

    case: Case
    models: Mapping[Seat, Sequence[Juror]]
    """For each seat its model, then its substitutes. The built-in judge fills an empty seat."""
    builtin: BuiltinJudge
    transcript: Transcript
    emit: events.Listener
    deadline: float
    """On the event loop's clock. From then on only the built-in judge speaks."""
    part: str = ""
    heard: dict[Slot, Turn] = field(default_factory=dict)
    excused: set[Juror] = field(default_factory=set)
    """Jurors that ran out of retries. Later turns do not wait for them again."""
    attempts: Counter[Slot] = field(default_factory=Counter)

    def recall(self, task: Task[Any], slot: Slot | None = None) -> Turn | None:
        return self.transcript.find(slot or self._slot(task), self._inputs(task))

    async def ask(self, task: Task[S], *, seat: Seat | None = None, part: str = "") -> S:
        slot = self._slot(task, seat, part)
        turn = self.recall(task, slot)
        if turn is None:
            turn = await self._take(task, slot)
            await self.transcript.append(turn)
        self.heard[slot] = turn
        scores = scores_in(turn.statement, getattr(task, "objection", None))
        self.emit(events.TurnCompleted(slot=slot, attempt=turn.attempt, turn=turn, scores=scores))
        return cast(S, turn.statement)

    def _slot(self, task: Task[Any], seat: Seat | None = None, part: str = "") -> Slot:
        return Slot(stage=task.stage, seat=seat or task.seat, part=part or self.part)

    def _inputs(self, task: Task[Any]) -> str:
        case = self.case
        photos = [picture.sha256 for picture in case.pictures]
        given = [task.stored(), photos, case.group, case.note, case.context, case.language]
        return hashlib.sha256(json.dumps(given, sort_keys=True, default=str).encode()).hexdigest()

    async def _take(self, task: Task[Any], slot: Slot) -> Turn:
        models = self.models.get(slot.seat, ())
        incident = None
        for juror in models:
            faults: list[ModelFault] = []
            while juror not in self.excused:
                listening = self._begin(task, slot, juror, faults, incident)
                try:
                    async with asyncio.timeout_at(self.deadline):
                        return await listening.turn()
                except TimeoutError:
                    self.excused.update(*self.models.values())
                    message = Phrase("The review reached its time limit.")
                    incident = await self._record(listening, "deadline", message)
                except ModelFault as fault:
                    faults.append(fault)
                    pause = self._pause_after(faults)
                    if pause is None:
                        self.excused.add(juror)
                    incident = await self._record(listening, fault.kind, fault.message)
                    await asyncio.sleep(pause or 0)
        turn = await self._begin(task, slot, self.builtin, [], incident).turn()
        return turn.model_copy(update={"degraded": bool(models)})

    def _pause_after(self, faults: list[ModelFault]) -> float | None:
        """Seconds to wait before the next try, or None if there is to be none."""
        fault = faults[-1]
        if fault.kind == "refusal" or len(faults) > RETRIES:
            return None
        if fault.kind in _ANSWERED:
            return 0
        pause = (fault.retry_after or 0) + BACKOFF_SECONDS * 2 ** len(faults) * random.uniform(
            0.25, 0.75
        )
        return pause if asyncio.get_running_loop().time() + pause < self.deadline else None

    def _begin(
        self,
        task: Task[Any],
        slot: Slot,
        juror: Juror,
        faults: list[ModelFault],
        after: Incident | None,
    ) -> "_Listening":
        recorded = (entry.attempt for entry in self.transcript.entries if entry.slot == slot)
        number = self.attempts[slot] = max([self.attempts[slot], *recorded]) + 1
        genre = getattr(getattr(task, "outcome", task), "genre", None)
        self.emit(
            events.StageStarted(
                slot=slot, attempt=number, judge=juror.name, genre=genre, after=after
            )
        )
        return _Listening(self, task, slot, juror, number, faults)

    async def _record(self, listening: "_Listening", cause: str, message: str) -> Incident:
        waiting = set(self.models[listening.slot.seat]) - self.excused
        incident = Incident(
            slot=listening.slot,
            judge=listening.juror.name,
            attempt=listening.number,
            cause=cause,
            message=message,
            then="retry" if listening.juror in waiting else "substitute" if waiting else "built_in",
            usage=listening.attempt.usage,
        )
        await self.transcript.append(incident)
        return incident


class _Listening:
    """One attempt: relays what the juror says as events, and makes a turn of its answer."""

    def __init__(
        self,
        hearing: Hearing,
        task: Task[Any],
        slot: Slot,
        juror: Juror,
        number: int,
        faults: list[ModelFault],
    ) -> None:
        self.hearing, self.task, self.slot, self.juror, self.number = (
            hearing,
            task,
            slot,
            juror,
            number,
        )
        self.attempt = Attempt(faults, self._on_reasoning, self._on_partial)
        self.reasoning: list[str] = []

    async def turn(self) -> Turn:
        began = time.monotonic()
        statement = await self.juror.answer(self.task, self.hearing.case, self.attempt)
        seconds = round(time.monotonic() - began, 3)
        return Turn(
            slot=self.slot,
            inputs=self.hearing._inputs(self.task),
            statement=statement,
            judge=self.juror.name,
            attempt=self.number,
            reasoning="".join(self.reasoning),
            usage=self.attempt.usage.model_copy(update={"seconds": seconds}),
        )

    def _on_reasoning(self, text: str) -> None:
        text = text.replace("\0", "").encode(errors="replace").decode()
        self.reasoning.append(text)
        self.hearing.emit(events.ReasoningAdded(slot=self.slot, attempt=self.number, text=text))

    def _on_partial(self, scores: dict[str, float], text: str) -> None:
        partial = events.PartialResult(
            slot=self.slot, attempt=self.number, scores=scores, text=text
        )
        self.hearing.emit(partial)
