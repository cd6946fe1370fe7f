from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Protocol, Self

from venus.case import Case
from venus.providers import ModelFault
from venus.tasks import S, Task
from venus.usage import Usage


@dataclass
class Attempt:
    """One try at a turn: what the juror should know of earlier tries, and where it reports."""

    faults: list[ModelFault]
    """This juror's earlier faults on this task."""
    on_reasoning: Callable[[str], None]
    on_partial: Callable[[dict[str, float], str], None]
    usage: Usage = field(default_factory=Usage)

    @classmethod
    def unheard(cls) -> Self:
        return cls([], on_reasoning=lambda _: None, on_partial=lambda *_: None)


class Juror(Protocol):
    @property
    def name(self) -> str:
        """Shown wherever a page says who judged."""

    async def answer(self, task: Task[S], case: Case, attempt: Attempt) -> S:
        """One try. Raises `ModelFault` where another try or another juror may do better."""
