"""A judge's verdicts against people's scores, as figures."""

from collections.abc import Sequence
from statistics import fmean, median

from venus.case import photo_target
from venus.flows.standing import REVERSED, standing
from venus.genres import GENRES
from venus.learning.agreement import (
    Estimate,
    doubted_error,
    error_ratio,
    errors,
    estimate,
    pairwise,
    pearson,
    spearman,
)
from venus.record import Record
from venus.statements import Proposal
from venus.usage import Usage
from venus.verdict import Verdict


class Result(Record):
    """One photo's."""

    file: str
    people: float
    score: float
    """The one that is being measured."""
    total: float
    first_total: float
    confidence: float
    needs_editor: bool
    seconds: float
    dollars: float | None

    @classmethod
    def of(cls, file: str, people: float, score: float, verdict: Verdict) -> "Result":
        assert verdict.total is not None
        # On a panel it is the best-matched Reviewer's, whoever was quickest.
        turns = sorted(verdict.transcript, key=lambda turn: turn.slot.part)
        first = next(turn.statement for turn in turns if isinstance(turn.statement, Proposal))
        return cls(
            file=file,
            people=people,
            score=score,
            total=verdict.total,
            first_total=GENRES[verdict.genre].total(first.subtype, first.scores),
            confidence=verdict.confidence,
            needs_editor=verdict.needs_editor,
            seconds=verdict.usage.seconds,
            dollars=verdict.usage.cost,
        )


class Repeats(Record):
    """From a photo's lowest score to its highest."""

    photos: int
    runs: int
    mean_spread: float
    widest_spread: float


class Order(Record):
    pairs: int
    flipped: int
    """The winner changed when the two photos were shown the other way round."""
    tied: int


class Debate(Record):
    """Spearman correlations of the total."""

    first: float
    final: float
    gain: Estimate


class Confidence(Record):
    doubted_error: float
    other_error: float
    ratio: Estimate
    to_editor: float
    """The share of verdicts."""


class Cost(Record):
    median_seconds: float
    slowest_seconds: float
    calls: int
    dollars: float | None
    """Of all the reviews that the figures rest on. None where a price is unknown."""
    dollars_a_photo: float | None


class Bench(Record):
    judge: str
    depth: str
    measured: str
    photos: int
    spearman: Estimate
    pearson: Estimate
    pairwise: float
    repeats: Repeats | None
    order: Order | None
    debate: Debate | None
    confidence: Confidence
    cost: Cost
    results: list[Result]


def repeats_of(scores: Sequence[Sequence[float]]) -> Repeats | None:
    """`scores` holds each photo's, one for each run."""
    spreads = [max(each) - min(each) for each in scores if len(each) > 1]
    if not spreads:
        return None
    return Repeats(
        photos=len(spreads),
        runs=max(map(len, scores)),
        mean_spread=round(fmean(spreads), 2),
        widest_spread=round(max(spreads), 2),
    )


def order_of(comparisons: Sequence[Verdict]) -> Order | None:
    """Each is of two photos, and so was debated in both orders."""
    products = [_lead(v, backward=False) * -_lead(v, backward=True) for v in comparisons]
    if not products:
        return None
    return Order(pairs=len(products), flipped=sum(p < 0 for p in products), tied=products.count(0))


def _debate(results: Sequence[Result]) -> Debate:
    first, final, people = zip(*((r.first_total, r.total, r.people) for r in results), strict=True)
    return Debate(
        first=round(spearman(first, people), 3),
        final=round(spearman(final, people), 3),
        gain=estimate(lambda a, b, p: spearman(b, p) - spearman(a, p), first, final, people),
    )


def bench_of(
    results: Sequence[Result],
    *,
    judge: str,
    depth: str,
    measured: str,
    repeats: Repeats | None,
    order: Order | None,
    usage: Usage,
) -> Bench:
    """`usage` is that of all the reviews, repeats and comparisons too."""
    scores, people, sure = zip(*((r.score, r.people, r.confidence) for r in results), strict=True)
    doubted, other = doubted_error(sure, errors(scores, people))
    seconds = [result.seconds for result in results]
    costs = [result.dollars for result in results if result.dollars is not None]
    return Bench(
        judge=judge,
        depth=depth,
        measured=measured,
        photos=len(results),
        spearman=estimate(spearman, scores, people),
        pearson=estimate(pearson, scores, people),
        pairwise=round(pairwise(scores, people), 3),
        repeats=repeats,
        order=order,
        debate=None if depth == "quick" else _debate(results),
        confidence=Confidence(
            doubted_error=round(doubted, 3),
            other_error=round(other, 3),
            ratio=estimate(error_ratio, sure, scores, people),
            to_editor=round(fmean(result.needs_editor for result in results), 3),
        ),
        cost=Cost(
            median_seconds=round(median(seconds), 3),
            slowest_seconds=max(seconds),
            calls=usage.calls,
            dollars=usage.cost,
            dollars_a_photo=fmean(costs) if len(costs) == len(results) else None,
        ),
        results=list(results),
    )


def _lead(comparison: Verdict, *, backward: bool) -> float:
    """Of the photo that was shown first, in one of the two debates."""
    scores = standing(
        turn.model_copy(update={"slot": turn.slot.model_copy(update={"part": ""})})
        for turn in comparison.transcript
        if turn.slot.part.startswith(REVERSED) == backward
    )
    return round(scores[photo_target(0)] - scores[photo_target(1)], 1)
