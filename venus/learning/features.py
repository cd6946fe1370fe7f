"""Evidence as a matrix, each column scaled by how much it is expected to matter.

A hundred ratings cannot weigh 768 numbers from nothing. So the directions of the embedding that
the built-in judge's prompts name get columns of their own, which are cheap for a fit to use.
"""

import math
from collections.abc import Sequence

import numpy as np

from venus.jurors.builtin import likeness
from venus.learning.agreement import Numbers
from venus.learning.evidence import (
    JURY_SIGNALS,
    MEASURED_SIGNALS,
    PICTURE_SIGNALS,
    SUMMARY_SIGNALS,
    Evidence,
)
from venus.learning.taste import Weights

# The share of the variance of people's scores that each is expected to explain.
_SIGNAL_SHARES = (
    dict.fromkeys(MEASURED_SIGNALS, 0.015 / len(MEASURED_SIGNALS))
    | dict.fromkeys(SUMMARY_SIGNALS, 0.02)
    | {"total": 0.1, "technical": 0.3}
)
_DIRECTION_SHARE = 0.06
_EMBEDDING_SHARE = 0.15

_LEAST_SPREAD = 0.1
"""A signal that hardly varies among the rated photos must not be magnified."""
_DIRECTION_SPREAD = 0.014
_EMBEDDING_VARIANCE = 0.44


class Features:
    """The columns for one set of photos. All have an embedding, or it is left out."""

    def __init__(self, photos: Sequence[Evidence], *, jury: bool) -> None:
        self._names = (*PICTURE_SIGNALS, *JURY_SIGNALS) if jury else PICTURE_SIGNALS
        self.embedded = all(photo.embedding is not None for photo in photos)
        raw = np.array([[photo.reading.signals[n] for n in self._names] for photo in photos])
        shares = np.array([_SIGNAL_SHARES[name] for name in self._names])
        self._scales = np.sqrt(shares) / np.maximum(raw.std(axis=0), _LEAST_SPREAD)
        self.matrix: Numbers = raw * self._scales
        if self.embedded:
            embeddings = np.array([photo.embedding for photo in photos], dtype=float)
            self._directions = _directions()
            self._scale = (_EMBEDDING_SHARE / _EMBEDDING_VARIANCE) ** 0.5
            self.matrix = np.hstack(
                [self.matrix, embeddings @ self._directions.T, embeddings * self._scale]
            )

    def weights(self, intercept: float, slopes: Numbers) -> Weights:
        """Folds the scales and the prompts in, so that scoring needs neither."""
        signals, rest = np.split(slopes, [len(self._names)])
        if self.embedded:
            named, plain = np.split(rest, [len(self._directions)])
            rest = named @ self._directions + plain * self._scale
        return Weights(
            intercept=round(intercept, 6),
            signals=dict(zip(self._names, (signals * self._scales).round(6).tolist(), strict=True)),
            embedding=rest.round(6).tolist(),
        )


def _directions() -> Numbers:
    named = likeness.directions()
    # Most people's liking follows beauty and subject together, so their sum has a column too.
    rows = [*named.values(), named["appeal"] + named["subject"]]
    return np.array(np.array(rows) * math.sqrt(_DIRECTION_SHARE) / _DIRECTION_SPREAD, dtype=float)
