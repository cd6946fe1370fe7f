"""What a photo is judged against: weighted criteria, hard rules, and what goes without saying."""

import hashlib
from datetime import date
from typing import Annotated, Literal, Self

from pydantic import ConfigDict, Field, PositiveFloat, PositiveInt, model_validator

from venus.record import Record
from venus.text import Phrase, Text

MAX_BRIEF = 8000
"""Characters of the organizer's own words."""

Basis = Literal["overall", "technical", "composition", "light", "color", "content"]
"""Where a criterion's score comes from. All but `content` follow from the rubric and the
measurements; `content` takes a language model or a person."""


class Criterion(Record):
    model_config = ConfigDict(extra="forbid")

    name: Text
    weight: Annotated[int, Field(ge=1, le=100)]
    """Relative to the other criteria."""
    basis: Basis = "content"
    description: Text = ""


class Rules(Record):
    """What code can check. A rule that is left out does not apply."""

    model_config = ConfigDict(extra="forbid")

    min_long_edge: PositiveInt | None = None
    max_long_edge: PositiveInt | None = None
    min_megapixels: PositiveFloat | None = None
    taken_from: date | None = None
    taken_until: date | None = None
    palette: Literal["color", "monochrome"] | None = None
    entries_per_entrant: PositiveInt | None = None

    @model_validator(mode="after")
    def _can_be_met(self) -> Self:
        if self.taken_from and self.taken_until and self.taken_from > self.taken_until:
            raise ValueError("the first date is after the last")
        if self.min_long_edge and self.max_long_edge and self.min_long_edge > self.max_long_edge:
            raise ValueError("the least size is above the greatest")
        return self


class Brief(Record):
    model_config = ConfigDict(extra="forbid")

    words: Annotated[str, Field(max_length=MAX_BRIEF)] = ""
    """The call, as the organizer wrote it."""
    criteria: Annotated[list[Criterion], Field(min_length=1, max_length=8)]
    rules: Rules = Rules()
    implied: Annotated[list[Text], Field(max_length=12)] = []
    """Constraints that the words only imply. A breach is for an editor to decide."""
    open_points: list[Text] = []
    """What the organizer should settle before freezing it."""

    @property
    def version(self) -> str:
        return hashlib.sha256(self.model_dump_json(exclude={"open_points"}).encode()).hexdigest()[
            :8
        ]

    @classmethod
    def form_for(cls, words: str) -> Self:
        """A start for filling in by hand, where no language model can read the words."""
        overall, technical = (55, 15) if words.strip() else (80, 20)
        criteria = [
            Criterion(name=Phrase("Overall strength"), weight=overall, basis="overall"),
            Criterion(name=Phrase("Technical quality"), weight=technical, basis="technical"),
        ]
        if not words.strip():
            return cls(criteria=criteria)
        unread = Phrase("No language model read these words, so no rule in them is enforced yet.")
        theme = Criterion(name=Phrase("Fit to the theme"), weight=30)
        return cls(words=words, criteria=[*criteria, theme], open_points=[unread])
