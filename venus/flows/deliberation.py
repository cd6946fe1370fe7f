from dataclasses import dataclass, field

from venus.statements import Weighing
from venus.tasks import Outcome
from venus.verdict import Argument, Doubt, Panel


@dataclass(frozen=True, kw_only=True)
class Deliberation:
    """What a debate or a panel comes to, before anything is written."""

    outcome: Outcome
    doubts: list[Doubt]
    arguments: list[Argument] = field(default_factory=list)
    panel: Panel | None = None
    weighings: list[Weighing] = field(default_factory=list)
    """Each model juror's marks for what a brief asks of the content."""
