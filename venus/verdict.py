from typing import Literal

from pydantic import computed_field

from venus.case import Depth, Group
from venus.record import Record
from venus.region import Fraction
from venus.statements import Decision, Finding, Fix, PhotoNote, Score
from venus.text import Text
from venus.transcript import Incident, Turn
from venus.usage import Usage


class Argument(Record):
    """How one challenge moved one score."""

    target: str
    challenge: Text
    proposed: Score
    asked: Score
    revised: Score | None
    final: Score
    decision: Decision
    reason: Text


class Doubt(Record):
    """One reason for confidence below 1."""

    cause: Literal[
        "gap",
        "dissent",
        "genre",
        "contradicted",
        "flip",
        "estimates",
        "no_debate",
        "lobbied",
        "appeal",
        "degraded",
    ]
    text: Text
    weight: Fraction


class Place(Record):
    """One photo's result in a comparison."""

    index: int
    rank: int
    score: Score
    reason: Text
    too_close_to: list[int] = []
    """Indexes of photos with which it swapped places when the order was reversed, or tied."""


Ending = Literal["accepted", "settled", "no_consensus", "no_model"]


class Appeal(Record):
    grounds: str
    before: Score
    """The total that was appealed against."""
    rounds: int
    ending: Ending
    """`settled`: a round moved the total by 0.5 or less. `no_model`: none was there to hear it."""


_GRADES = [(9, "A+"), (8, "A"), (7, "B"), (6, "C"), (5, "D"), (4, "E"), (0, "F")]


def grade_of(total: float) -> str:
    return next(letter for least, letter in _GRADES if total >= least)


class Verdict(Record):
    genre: str
    genre_unsure: bool = False
    subtype: str
    depth: Depth
    group: Group | None = None
    judge: str
    """Who judged: each model or judge that took a turn."""
    rubric: str
    """The version of the rubrics and prompts."""
    total: Score | None
    """None for a comparison, which has `ranking` in place of a total and dimensions."""
    dimensions: dict[str, Score]
    estimates: list[str] = []
    """Dimensions that the judge could only guess at."""
    technical: Score
    """Technical quality alone, always from the built-in judge. The mean, for a group."""
    house_score: Score | None = None
    confidence: Fraction
    doubts: list[Doubt]
    needs_editor: bool
    degraded: bool
    critique: Text
    """Paragraphs are separated by a blank line."""
    findings: list[Finding]
    fixes: list[Fix]
    arguments: list[Argument]
    summary: Text | None = None
    """How a series holds together, or why a comparison came out as it did."""
    ranking: list[Place] | None = None
    """Best first."""
    photo_notes: list[PhotoNote] | None = None
    appeal: Appeal | None = None
    """Set on the verdict that an appeal ended in. Its `arguments` are the appeal's."""
    transcript: list[Turn]
    """The turns that this verdict rests on."""
    incidents: list[Incident] = []
    usage: Usage

    @computed_field  # type: ignore[prop-decorator]
    @property
    def grade(self) -> str | None:
        return None if self.total is None else grade_of(self.total)
