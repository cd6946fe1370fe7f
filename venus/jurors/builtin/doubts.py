"""The judge estimates from an impression. These are the signs that it misleads."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from venus.jurors.builtin import likeness, scoring
from venus.jurors.builtin.scene import scene_of
from venus.text import Phrase

if TYPE_CHECKING:
    from venus.imaging import Picture

_FAMILIAR = 0.1
"""The likeness that a typical photo has to the nearest of the genres' prompts."""
_BORDERLINE = 4.8
"""The technical score on which people agree least with the judge."""


def signs(picture: "Picture", total: float) -> Iterator[tuple[Phrase, float]]:
    """Each with its strength. At 1, errors were about a fifth larger than without it."""
    embedding = picture.embedding
    if embedding is None:
        return
    technical = scoring.technical(picture)
    # The total that the pleasantness of the subject alone would suggest.
    by_subject = 5.9 + 1.6 * likeness.standing(embedding, "subject")
    yield (
        Phrase("The photo's appeal and its technique point different ways."),
        1.25 * (abs(total - technical) - 1.1),
    )
    yield (
        Phrase("The score goes against how pleasant the subject is, so people may differ."),
        0.75 * (abs(total - by_subject) - 0.75),
    )
    yield (
        Phrase("It is unlike the kinds of photo that the built-in judge knows."),
        2.5 * (1 - likeness.familiarity(embedding) / _FAMILIAR),
    )
    yield (
        Phrase("Its technique is neither clearly sound nor clearly spoiled."),
        2 - abs(technical - _BORDERLINE),
    )
    yield (
        Phrase("Signs of a fault lower the score, and only a person can tell if they were meant."),
        min(scoring.damage(picture.measurements, scene_of(embedding)), 1.5),
    )
