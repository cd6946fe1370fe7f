from typing import Literal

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
        "gap", "dissent", "genre", "contradicted", "flip", "estimates", "no_debate", "degraded"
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
    transcript: list[Turn]
    """The turns that this verdict rests on."""
    incidents: list[Incident] = []
    usage: Usage
