"""Which lessons are recalled, and how they gain weight, fade and merge."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from difflib import SequenceMatcher

import numpy as np

from venus.jurors.builtin.likeness import Embedding
from venus.learning.lessons import Point

MOST_RECALLED = 3
TOKEN_BUDGET = 240
SIMILAR_FROM = 0.72
"""Six in ten pairs of photos of one subject are this alike, and one in seventy of the rest."""
OTHER_GENRE = 0.06
"""How much more alike a photo of another genre must be."""
TWINS_FROM = 0.85

HALF_LIFE = timedelta(days=90)
MOST_WEIGHT = 5.0
DROPPED_BELOW = 0.2


@dataclass(frozen=True, eq=False)
class Memory:
    """A lesson, with the photo that it was learned on."""

    point: Point
    text: str
    embedding: Embedding
    weight: float = 1
    pinned: bool = False


def recall(memories: Sequence[Memory], embeddings: Sequence[Embedding], genre: str) -> list[int]:
    """Indexes of the few that bear most on these photos. Weight never makes up for likeness."""
    if not (memories and embeddings):
        return []
    likeness = (np.array([m.embedding for m in memories]) @ np.array(embeddings).T).max(axis=1)
    margins = likeness - [SIMILAR_FROM + OTHER_GENRE * (m.point.genre != genre) for m in memories]
    near = sorted(
        np.flatnonzero(margins >= 0).tolist(),
        key=lambda n: (not memories[n].pinned, -(margins[n] + 0.05) * memories[n].weight),
    )
    chosen: dict[str, int] = {}
    room = TOKEN_BUDGET
    for index in near:
        memory = memories[index]
        # One to a topic, so that the jurors are never told opposite things.
        if memory.point.topic not in chosen and tokens(memory.text) <= room:
            chosen[memory.point.topic] = index
            room -= tokens(memory.text)
    return list(chosen.values())[:MOST_RECALLED]


def tokens(text: str) -> int:
    """A generous count, good for any tokenizer: three letters, or one Chinese character."""
    return len(text.encode()) // 3 + 1


def faded(weight: float, idle: timedelta) -> float:
    return float(weight * 0.5 ** max(idle / HALF_LIFE, 0))


def reweighed(weight: float, *, borne_out: bool) -> float:
    return min(weight + 0.5, MOST_WEIGHT) if borne_out else weight * 0.4


def are_twins(a: Memory, b: Memory) -> bool:
    """The same point, in much the same words, about much the same photo."""
    return (
        a.point == b.point
        and float(a.embedding @ b.embedding) >= TWINS_FROM
        and SequenceMatcher(None, a.text, b.text, autojunk=False).ratio() >= 0.8
    )
