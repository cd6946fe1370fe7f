"""From scores to a total, a grade and a decision. Code counts; no juror is asked for these."""

from collections.abc import Collection, Mapping
from statistics import fmean
from typing import Literal

from venus.brief import Criterion
from venus.genres import GENRES
from venus.record import Record
from venus.statements import Score
from venus.text import Phrase, Text

Recommendation = Literal["accept", "minor_revision", "major_revision", "reject"]

CUTS: dict[Recommendation, float] = {
    "accept": 7,
    "minor_revision": 5.5,
    "major_revision": 4,
    "reject": 0,
}
"""The least total for each decision."""
DECISION_LABELS: dict[Recommendation, Phrase] = {
    "accept": Phrase("Ready to show"),
    "minor_revision": Phrase("Worth a light edit"),
    "major_revision": Phrase("Needs a rework or a reshoot"),
    "reject": Phrase("Not this one"),
}
_GRADES = {"A+": 9, "A": 8, "B": 7, "C": 6, "D": 5, "E": 4, "F": 0}


class CriterionMark(Record):
    criterion: Criterion
    score: Score | None
    """None where the judge cannot see it, and it is left to people."""
    reason: Text = ""
    dimension: str | None = None
    """The genre's dimension whose score this one follows."""


class BriefResult(Record):
    version: str
    marks: list[CriterionMark]
    broken: list[Text] = []
    """Hard rules that the photo fails."""
    questions: list[Text] = []
    """Rules that could not be checked, and implied constraints that it may breach."""

    def following(self, dimensions: Mapping[str, float], overall: float) -> "BriefResult":
        """With the marks that rest on the rubric brought up to date."""

        def score_of(mark: CriterionMark) -> float | None:
            if mark.dimension:
                return dimensions[mark.dimension]
            return overall if mark.criterion.basis == "overall" else mark.score

        marks = [mark.model_copy(update={"score": score_of(mark)}) for mark in self.marks]
        return self.model_copy(update={"marks": marks})


def total_of(
    genre: str, subtype: str, dimensions: Mapping[str, float], brief: BriefResult | None = None
) -> float:
    """The subtype's weighted mean or, under a brief, that of the criteria that have a score."""
    overall = GENRES[genre].total(subtype, dimensions)
    marks = brief.following(dimensions, overall).marks if brief else []
    scored = [(round(m.score * 10), m.criterion.weight) for m in marks if m.score is not None]
    if not scored:
        return overall
    weight = sum(weight for _, weight in scored)
    return (2 * sum(tenths * weight for tenths, weight in scored) + weight) // (2 * weight) / 10


def decision_of(
    genre: str,
    subtype: str,
    dimensions: Mapping[str, float],
    estimates: Collection[str] = (),
    brief: BriefResult | None = None,
) -> Recommendation:
    """An estimate never decides a `reject`: what the judge could see must call for it too."""
    if brief and brief.broken:
        return "reject"
    total = total_of(genre, subtype, dimensions, brief)
    decision = next(name for name, least in CUTS.items() if total >= least)
    if decision != "reject" or not estimates:
        return decision
    seen = {key: score for key, score in dimensions.items() if key not in estimates}
    if not seen:
        return "major_revision"
    return min(
        decision_of(
            genre, subtype, dict.fromkeys(estimates, fmean(seen.values())) | seen, (), brief
        ),
        "major_revision",
        key=lambda name: CUTS[name],
    )


def grade_of(total: float) -> str:
    return next(letter for letter, least in _GRADES.items() if total >= least)
