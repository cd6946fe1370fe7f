"""The arithmetic of a panel."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import combinations
from statistics import fmean

from venus.flows.hearing import Hearing
from venus.statements import Finding, Position, Proposal, Weighing
from venus.tasks import Outcome
from venus.totals import Recommendation, decision_of, total_of

FAR_APART = 2.0
DISAGREEMENT = 1.5
ESTIMATE_WEIGHT = 0.2


@dataclass
class Reviewer:
    hearing: Hearing
    letter: str
    judge: str
    speciality: str
    match: float
    genre: str
    first: Proposal
    weighing: Weighing | None
    moved: dict[str, float] = field(default_factory=dict)
    reason: str = ""

    @property
    def now(self) -> Proposal:
        return self.first.model_copy(update={"scores": self.first.scores | self.moved})

    @property
    def confidence(self) -> float:
        """How well it fits the photo, less a fifth for each claim that failed its check."""
        failed = sum(finding.check == "contradicted" for finding in self.first.findings)
        return round(self.match * 0.8**failed, 2)

    @property
    def decision(self) -> Recommendation | None:
        if self.hearing.case.group == "compare":
            return None
        return decision_of(self.genre, self.first.subtype, self.now.scores, self.first.estimates)

    def total(self, proposal: Proposal) -> float | None:
        if self.hearing.case.group == "compare":
            return None
        return total_of(self.genre, proposal.subtype, proposal.scores)

    def take(self, position: Position) -> None:
        self.reason = position.reason
        self.moved = {
            t: score for t, score in position.scores.items() if score != self.first.scores[t]
        }


def gap(reviewers: Sequence[Reviewer], *, now: bool) -> float:
    """Between totals or, in a comparison, for the photo on which they differ most."""
    totals = [t for r in reviewers if (t := r.total(r.now if now else r.first)) is not None]
    return round(max(totals) - min(totals), 1) if totals else max(_spreads(reviewers, now).values())


def is_split(reviewers: Sequence[Reviewer]) -> bool:
    decisions = {reviewer.decision for reviewer in reviewers}
    return gap(reviewers, now=True) >= FAR_APART or decisions >= {"accept", "reject"}


def disagreements(reviewers: Sequence[Reviewer], *, now: bool = False) -> list[str]:
    spreads = _spreads(reviewers, now)
    # Different subtypes can split the totals with no wide gap on any one target.
    least = min(DISAGREEMENT, max(spreads.values())) if now else DISAGREEMENT
    return [target for target, spread in spreads.items() if spread >= least]


def scores(reviewers: Sequence[Reviewer]) -> dict[str, float]:
    def mean(target: str) -> float:
        weights = [
            r.confidence * (ESTIMATE_WEIGHT if target in r.first.estimates else 1)
            for r in reviewers
        ]
        return round(
            fmean([r.now.scores[target] for r in reviewers], [w + 1e-9 for w in weights]), 1
        )

    return {target: mean(target) for target in reviewers[0].first.scores}


def outcome(reviewers: Sequence[Reviewer]) -> Outcome:
    votes: Counter[str] = Counter()
    for reviewer in reviewers:
        votes[reviewer.first.subtype] += round(100 * reviewer.confidence)
    claims = [finding for reviewer in reviewers for finding in reviewer.first.findings]
    merged: list[Finding] = []
    for claim in claims:
        if claim.check != "contradicted" and not any(_same(claim, kept) for kept in merged):
            merged.append(claim)
    first = reviewers[0].first
    return Outcome(
        genre=reviewers[0].genre,
        subtype=votes.most_common(1)[0][0],
        scores=scores(reviewers),
        findings=merged,
        estimates=[t for t in first.estimates if all(t in r.first.estimates for r in reviewers)],
        dropped=[claim for claim in claims if claim.check == "contradicted"],
    )


def are_alike(reviewers: Sequence[Reviewer]) -> bool:
    """Independent reports share a view, but not their wording. The built-in judge has only one."""
    texts = [
        " ".join(finding.text for finding in reviewer.first.findings)
        for reviewer in reviewers
        if reviewer.judge != reviewer.hearing.builtin.name
    ]
    return any(_likeness(one, other) > 0.9 for one, other in combinations(texts, 2))


def _spreads(reviewers: Sequence[Reviewer], now: bool) -> dict[str, float]:
    each = [(reviewer.now if now else reviewer.first).scores for reviewer in reviewers]
    return {t: round(max(s[t] for s in each) - min(s[t] for s in each), 1) for t in each[0]}


def _same(one: Finding, other: Finding) -> bool:
    if (one.photo, one.kind) != (other.photo, other.kind):
        return False
    if one.kind and one.region.overlap(other.region) > 0.3:
        return True
    return one.dimension == other.dimension and _likeness(one.text, other.text) > 0.75


def _likeness(one: str, other: str) -> float:
    return SequenceMatcher(None, one.casefold(), other.casefold(), autojunk=False).ratio()
