"""The turns of a review, which are also its checkpoint and its audit trail."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Literal

from pydantic import Field

from venus.record import Record
from venus.statements import Statement
from venus.text import Text
from venus.usage import Usage

Stage = Literal[
    "genre",
    "proposal",
    "challenge",
    "revision",
    "ruling",
    "report",
    "appeal",
    "register",
    "match",
    "aggregate",
    "debate",
    "decision",
    "brief",
]
Seat = Literal[
    "genre",
    "proposer",
    "critic",
    "revision",
    "arbiter",
    "defender",
    "evaluator",
    "generator",
    "reviewer",
    "clerk",
]
"""`clerk` is Venus itself, keeping the minutes of a panel."""


class Slot(Record):
    """A place in the debate. A later turn in the same slot supersedes the earlier."""

    stage: Stage
    seat: Seat
    round: int = 0
    step: int = 0
    """Counts a juror's turns at one task: after each look with a tool, or a correction."""
    part: str = ""
    """Tells apart turns that run side by side: the report's parts, a comparison's `reversed`."""

    @property
    def id(self) -> str:
        return f"{self.stage}-{self.seat}-{self.round}-{self.step}-{self.part}".rstrip("-")


class Turn(Record):
    slot: Slot
    inputs: str
    """A hash of all that the juror was given."""
    statement: Statement = Field(discriminator="type")
    judge: Text
    """A model's name, the built-in judge's, or a person's."""
    attempt: int = 1
    reasoning: str = ""
    degraded: bool = False
    """The built-in judge spoke because the seat's models had failed."""
    usage: Usage = Usage()
    at: datetime = Field(default_factory=lambda: datetime.now(UTC))


class Incident(Record):
    """An attempt that gave no turn."""

    slot: Slot
    judge: Text
    attempt: int
    cause: str
    """A `ModelFault.kind`, or `deadline`."""
    message: Text
    then: Literal["retry", "substitute", "built_in"]
    usage: Usage = Usage()
    at: datetime = Field(default_factory=lambda: datetime.now(UTC))


class Transcript:
    """Append-only. To keep one elsewhere too, start it from what is stored and extend `append`."""

    def __init__(self, entries: Iterable[Turn | Incident] = ()) -> None:
        self.entries = list(entries)

    async def append(self, entry: Turn | Incident) -> None:
        self.entries.append(entry)

    @property
    def turns(self) -> list[Turn]:
        return [entry for entry in self.entries if isinstance(entry, Turn)]

    @property
    def incidents(self) -> list[Incident]:
        return [entry for entry in self.entries if isinstance(entry, Incident)]

    def find(self, slot: Slot, inputs: str) -> Turn | None:
        matches = (t for t in reversed(self.turns) if t.inputs == inputs and t.slot == slot)
        return next(matches, None)
