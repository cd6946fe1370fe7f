from collections.abc import Mapping
from typing import Literal, Self

from pydantic import computed_field

from venus.case import Depth, Group, Lesson
from venus.genres import GENRES
from venus.record import Record
from venus.region import Fraction
from venus.statements import Decision, Finding, Fix, PhotoNote, Score
from venus.text import Text
from venus.totals import BriefResult, Recommendation, decision_of, grade_of, total_of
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
        "split",
        "cross_talk",
        "cut",
        "brief",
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


class Opinion(Record):
    """One Reviewer's, kept whether or not the verdict follows it."""

    letter: str
    judge: Text
    speciality: str
    match: Fraction
    confidence: Fraction
    first_total: Score | None
    """Before it heard the others. A comparison has no totals or decisions."""
    total: Score | None
    scores: dict[str, Score]
    decision: Recommendation | None
    reason: Text
    """Its last word in the debate, if there was one."""


class Panel(Record):
    opinions: list[Opinion]
    disagreements: list[str]
    """Targets on which the first reports were 1.5 points or more apart."""
    rounds: int
    split: bool
    """The disagreement outlasted the debate."""
    cross_talk: bool


class Verdict(Record):
    genre: str
    genre_unsure: bool = False
    subtype: str
    depth: Depth
    group: Group | None = None
    judge: Text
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
    panel: Panel | None = None
    brief: BriefResult | None = None
    """Where there is one, `total` is the weighted mean of its criteria."""
    lessons: list[Lesson] = []
    """Those that the jurors were given."""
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

    @computed_field  # type: ignore[prop-decorator]
    @property
    def decision(self) -> Recommendation | None:
        if self.total is None:
            return None
        return decision_of(self.genre, self.subtype, self.dimensions, self.estimates, self.brief)

    def rescored(self, dimensions: Mapping[str, float]) -> Self:
        """With these scores in place of its own, and all that follows from them."""
        scores = self.dimensions | dict(dimensions)
        overall = GENRES[self.genre].total(self.subtype, scores)
        return self.model_copy(
            update={
                "dimensions": scores,
                "total": total_of(self.genre, self.subtype, scores, self.brief),
                "brief": self.brief and self.brief.following(scores, overall),
            }
        )
