"""Which photos a taste would learn most from."""

from collections.abc import Sequence

import numpy as np

from venus.learning.evidence import Evidence
from venus.learning.features import Features

_NOISE = 0.2


def most_instructive(
    rated: Sequence[Evidence], unrated: Sequence[Evidence], count: int
) -> list[int]:
    """Indexes into `unrated`, best first. Time grows as the square of the number of photos.

    Each pick is the photo whose score would do most to settle those of all the others. So it is
    typical of many, unlike the photos rated so far, and unlike the picks before it.
    """
    if not unrated:
        return []
    matrix = Features([*rated, *unrated], jury=False).matrix
    known, open_ = np.split(matrix - matrix.mean(axis=0), [len(rated)])
    shared = open_ @ known.T
    settled = np.linalg.solve(known @ known.T + _NOISE * np.eye(len(known)), shared.T)
    doubt = open_ @ open_.T - shared @ settled
    picks: list[int] = []
    for _ in range(min(count, len(unrated))):
        gains = (doubt**2).sum(axis=0) / (doubt.diagonal() + _NOISE)
        gains[picks] = -1
        picks.append(pick := int(gains.argmax()))
        doubt -= np.outer(doubt[pick], doubt[pick]) / (doubt[pick, pick] + _NOISE)
    return picks
