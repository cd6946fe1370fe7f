"""Made-up photos, whose embeddings are random but for one direction that an editor likes."""

import numpy as np

from venus.learning import Evidence, Rated
from venus.learning.evidence import JURY_SIGNALS, PICTURE_SIGNALS, Reading


def unit(vector):
    return (vector / np.linalg.norm(vector)).astype(np.float32)


def direction(seed):
    return unit(np.random.default_rng([7, seed]).normal(size=768))


LIKED = direction(10_000)


def embedding(seed, liking=5.0):
    return unit(direction(seed) + LIKED * (liking - 5) / 4)


def near(other, seed=0, distance=0.3):
    return unit(other + distance * direction(20_000 + seed))


def liking(seed):
    return round(1 + seed * 3.7 % 8, 1)


def evidence(seed, *, total=None, jury="a jury", embedded=True, **signals):
    random = np.random.default_rng(seed)
    values = {name: random.normal() for name in (*PICTURE_SIGNALS, *JURY_SIGNALS)}
    values["total"] = random.uniform(3, 8) if total is None else total
    reading = Reading(signals=values | signals, jury=jury)
    return Evidence(reading, embedding(seed, liking(seed)) if embedded else None)


def ratings(seeds, **options):
    return [Rated(evidence(seed), liking(seed), **options) for seed in seeds]
