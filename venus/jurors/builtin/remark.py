from dataclasses import dataclass, field
from typing import Literal

from venus.region import Region
from venus.statements import Fault
from venus.text import Phrase

Aspect = Literal["focus", "light", "color", "craft", "composition", "content"]


@dataclass(frozen=True)
class Remark:
    """Something measured in one photo, before a genre gives it a dimension."""

    aspect: Aspect
    text: Phrase
    region: Region = field(default_factory=Region)


@dataclass(frozen=True, kw_only=True)
class Complaint(Remark):
    cost: float
    """The points that the Critic asks for."""
    fix: Phrase
    kind: Fault | None = None
    certain: bool = True
    """False for what is there, but may be what the photographer wanted."""
