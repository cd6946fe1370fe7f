"""How well one set of scores agrees with another."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from venus.record import Record

Numbers = NDArray[np.float64]
Values = Sequence[float] | Numbers

DRAWS = 1000


class Estimate(Record):
    """With its 95% interval."""

    value: float
    low: float
    high: float


def estimate(figure: Callable[..., float], *columns: Values) -> Estimate:
    """By the bootstrap over rows, with the same draws on every run."""
    table = np.array(columns, dtype=float)
    random, rows = np.random.default_rng(0), table.shape[1]
    again = [figure(*table[:, random.integers(rows, size=rows)]) for _ in range(DRAWS)]
    low, high = np.quantile(again, [0.025, 0.975], method="nearest")
    return Estimate(value=round(figure(*table), 3), low=round(low, 3), high=round(high, 3))


def ranks(values: Values) -> Numbers:
    """Equal values share their mean rank."""
    ordered = np.sort(values)
    return (np.searchsorted(ordered, values) + np.searchsorted(ordered, values, "right")) / 2


def pearson(a: Values, b: Values) -> float:
    """0 if either has no spread, since it then tells nothing of the other."""
    return float(np.mean(_standard(a) * _standard(b)))


def spearman(a: Values, b: Values) -> float:
    return pearson(ranks(a), ranks(b))


def pairwise(scores: Values, people: Values) -> float:
    """Of the pairs that people told apart, the share in the same order. A tie counts as half."""
    levels, level_of = np.unique(scores, return_inverse=True)
    order = np.argsort(people, kind="stable")
    breaks = np.flatnonzero(np.diff(np.asarray(people)[order])) + 1
    # Scores have about a hundred levels, so counting by level takes linear time.
    worse = np.zeros(len(levels))
    agreeing = pairs = 0.0
    for equals in np.split(level_of[order], breaks):
        agreeing += (np.cumsum(worse) - worse / 2)[equals].sum()
        pairs += len(equals) * worse.sum()
        worse += np.bincount(equals, minlength=len(levels))
    return float(agreeing / pairs) if pairs else 0.5


def errors(scores: Values, people: Values) -> Numbers:
    """In people's points, once the scores are given the same mean and spread as theirs.

    A judge that is only harsher or milder than people thus makes no error.
    """
    return np.abs(_standard(scores) - _standard(people)) * float(np.std(people))


def doubted_error(confidence: Values, error: Values) -> tuple[float, float]:
    """The mean error of the least confident fifth, and of the rest.

    Verdicts that tie at the boundary count toward both, so the order of the rows is no matter.
    """
    sure, fifth = np.asarray(confidence), len(confidence) / 5
    boundary = np.sort(sure)[int(np.ceil(fifth)) - 1]
    below, tied = sure < boundary, sure == boundary
    share = below + tied * (fifth - below.sum()) / tied.sum()
    return float(np.average(error, weights=share)), float(np.average(error, weights=1 - share))


def error_ratio(confidence: Values, scores: Values, people: Values) -> float:
    """How many times the error of the rest the least confident fifth has."""
    doubted, rest = doubted_error(confidence, errors(scores, people))
    return (doubted + 1e-9) / (rest + 1e-9)


def _standard(values: Values) -> Numbers:
    centered: Numbers = np.asarray(values, dtype=float) - np.mean(values)
    return centered / centered.std() if np.ptp(values) else np.zeros(len(centered))
