"""Where a debate stands, folded from the engine's events."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Self

from venus.events import PartialResult, ReasoningAdded, StageStarted, TurnCompleted
from venus.transcript import Slot, Stage, Turn

STAGES: tuple[Stage, ...] = ("genre", "proposal", "challenge", "revision", "ruling", "report")
"""Of a debate, in order."""

SlotEvent = StageStarted | ReasoningAdded | PartialResult | TurnCompleted


@dataclass(eq=False)
class Speech:
    """The latest attempt at one slot."""

    slot: Slot
    attempt: int
    started: StageStarted | None = None
    thoughts: list[str] = field(default_factory=list)
    partial: PartialResult | None = None
    completed: TurnCompleted | None = None

    @property
    def turn(self) -> Turn | None:
        return self.completed.turn if self.completed else None

    @property
    def judge(self) -> str:
        source = self.turn or self.started
        return source.judge if source else ""

    @property
    def reasoning(self) -> str:
        return self.turn.reasoning if self.turn else "".join(self.thoughts)

    @property
    def text(self) -> str:
        return self.partial.text if self.partial else ""

    def events(self) -> Iterator[SlotEvent]:
        if self.started:
            yield self.started
        if self.thoughts:
            yield ReasoningAdded(slot=self.slot, attempt=self.attempt, text="".join(self.thoughts))
        if latest := self.completed or self.partial:
            yield latest


class Progress:
    def __init__(self, events: Iterable[SlotEvent] = ()) -> None:
        self.speeches: dict[str, Speech] = {}
        for event in events:
            self.add(event)

    @classmethod
    def after(cls, turns: Iterable[Turn]) -> Self:
        return cls(TurnCompleted(slot=turn.slot, attempt=turn.attempt, turn=turn) for turn in turns)

    def add(self, event: SlotEvent) -> None:
        slot = event.slot
        speech = self.speeches.get(slot.id)
        if speech and speech.completed:
            self._drop_answers_to(slot)
        if speech is None or speech.completed or isinstance(event, StageStarted):
            speech = self.speeches[slot.id] = Speech(slot, event.attempt)
        match event:
            case StageStarted():
                speech.started = event
            case ReasoningAdded():
                speech.thoughts.append(event.text)
            case PartialResult():
                speech.partial = event
            case TurnCompleted():
                speech.completed = event

    def events(self) -> list[SlotEvent]:
        """The fewest events that lead here."""
        return [event for speech in self.speeches.values() for event in speech.events()]

    def _drop_answers_to(self, slot: Slot) -> None:
        """What was said in reply to a turn does not stand once that turn is taken again."""
        later = STAGES[STAGES.index(slot.stage) + 1 :] if slot.stage in STAGES else ()
        self.speeches = {
            key: speech
            for key, speech in self.speeches.items()
            if not (speech.slot.stage in later and speech.slot.part == slot.part)
        }
