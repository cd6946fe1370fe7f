"""Fits a taste to people's scores by ridge regression, and tries it on photos it has not seen."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from venus.errors import Refused
from venus.learning.agreement import Numbers, spearman
from venus.learning.evidence import Evidence
from venus.learning.features import Features
from venus.learning.taste import FittedOn, Taste, Trial
from venus.text import Phrase

IMAGE_MODEL = "google/siglip2-base-patch16-224"
FEWEST_PHOTOS = 10
FOLDS = 10
SEEN_WEIGHT = 0.25
"""Of a score given with the verdict in view, since people follow the machine."""
BLIND_TRIAL_FROM = 20
TWINS_FROM = 0.95
"""The likeness of two frames of one burst, which must not be on both sides of a trial."""

_PENALTIES = np.geomspace(0.1, 30, 16)
_ONE_JURY_FROM = 0.8


@dataclass(frozen=True)
class Rated:
    evidence: Evidence
    score: float
    blind: bool = True
    earlier: bool = False
    """The taste that a new one would replace was fitted on this rating."""


class _Fit(NamedTuple):
    intercept: float
    slopes: Numbers
    likelihood: float


def check_ratings(scores: Sequence[float]) -> None:
    if len(scores) < FEWEST_PHOTOS:
        message = Phrase(
            "At least {fewest} different photos with a score are needed, and there are {count}.",
            fewest=FEWEST_PHOTOS,
            count=len(scores),
        )
        raise Refused(message)
    if len(set(scores)) == 1:
        raise Refused(Phrase("Every photo has the same score, so there is nothing to go by."))


def fit_taste(ratings: Sequence[Rated], *, source: str) -> Taste:
    """One rating for each photo. `source` says whose they are."""
    ratings = _usable(ratings)
    check_ratings([rated.score for rated in ratings])
    photos = [rated.evidence for rated in ratings]
    scores = np.array([rated.score for rated in ratings])
    weights = np.array([1 if rated.blind else SEEN_WEIGHT for rated in ratings])
    weights = weights / weights.max()

    jury, judged = Counter(photo.reading.jury for photo in photos).most_common(1)[0]
    choices = [Features(photos, jury=False)]
    if judged >= _ONE_JURY_FROM * len(photos):
        choices.append(Features(photos, jury=True))
    fits = [_ridge(features.matrix, scores, weights) for features in choices]
    best = max(range(len(fits)), key=lambda index: fits[index].likelihood)
    alone, chosen = (choices[n].weights(fits[n].intercept, fits[n].slopes) for n in (0, best))
    return Taste(
        fitted_on=FittedOn(
            source=source,
            photos=len(ratings),
            blind=sum(rated.blind for rated in ratings),
            jury=jury,
            image_model=IMAGE_MODEL if choices[0].embedded else None,
        ),
        trial=_trial(ratings, choices[best].matrix, scores, weights),
        picture=alone,
        with_jury=chosen if best else None,
    )


def consensus(scores: Sequence[tuple[float, bool]]) -> tuple[float, bool]:
    """One photo's (score, blind) from several people's: the blind ones alone, if there are any."""
    blind = [score for score, was_blind in scores if was_blind]
    return fmean(blind or [score for score, _ in scores]), bool(blind)


def _usable(ratings: Sequence[Rated]) -> Sequence[Rated]:
    """A few photos without an embedding are dropped, so that the rest can use theirs."""
    embedded = [rated for rated in ratings if rated.evidence.embedding is not None]
    return embedded if len(embedded) >= max(FEWEST_PHOTOS, len(ratings) / 2) else ratings


def _ridge(matrix: Numbers, scores: Numbers, weights: Numbers) -> _Fit:
    """The penalty is the one under which these scores are likeliest, so noise is not fitted."""
    middle, mean = np.average(matrix, axis=0, weights=weights), np.average(scores, weights=weights)
    x, y = (matrix - middle) * np.sqrt(weights)[:, None], (scores - mean) * np.sqrt(weights)
    # Whichever product is the smaller: both have the same eigenvalues.
    wide = len(x) < x.shape[1]
    power, axes = np.linalg.eigh(x @ x.T if wide else x.T @ x)
    kept = power > 1e-9
    power, axes = power[kept], axes[:, kept]
    if wide:
        axes = x.T @ axes / np.sqrt(power)
    along = axes.T @ (x.T @ y)

    shrunk = power + _PENALTIES[:, None]
    left = np.maximum(y @ y - (along**2 / shrunk).sum(axis=1), 1e-12)
    likelihoods = -(len(y) - 1) * np.log(left) - np.log(shrunk / _PENALTIES[:, None]).sum(axis=1)
    best = likelihoods.argmax()
    slopes = axes @ (along / shrunk[best])
    return _Fit(float(mean - middle @ slopes), slopes, float(likelihoods[best]))


def _trial(ratings: Sequence[Rated], matrix: Numbers, scores: Numbers, weights: Numbers) -> Trial:
    folds = _folds([rated.evidence for rated in ratings])
    blind = np.array([rated.blind for rated in ratings])
    counted = blind if blind.sum() >= BLIND_TRIAL_FROM else np.ones_like(blind)

    def held_out(known: NDArray[np.bool_]) -> float:
        guesses = np.full(len(scores), scores.mean())
        for fold in np.unique(folds):
            if (rows := known & (folds != fold)).any():
                fit = _ridge(matrix[rows], scores[rows], weights[rows])
                guesses[folds == fold] = matrix[folds == fold] @ fit.slopes + fit.intercept
        return round(spearman(guesses[counted], scores[counted]), 3)

    earlier = np.array([rated.earlier for rated in ratings])
    totals = np.array([rated.evidence.reading.total for rated in ratings])
    return Trial(
        photos=int(counted.sum()),
        taste=held_out(np.ones_like(earlier)),
        jury=round(spearman(totals[counted], scores[counted]), 3),
        rival=held_out(earlier) if earlier.any() else None,
    )


def _folds(photos: Sequence[Evidence]) -> NDArray[np.intp]:
    """Dealt in turn, except that a photo follows the first of its twins."""
    folds = np.arange(len(photos)) % FOLDS
    if all(photo.embedding is not None for photo in photos):
        embeddings = np.array([photo.embedding for photo in photos])
        for start in range(0, len(photos), 500):
            alike = embeddings[start : start + 500] @ embeddings[: start + 500].T >= TWINS_FROM
            for index, first in enumerate(alike.argmax(axis=1), start):
                folds[index] = folds[first]
    return folds
