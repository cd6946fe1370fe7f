"""Which Reviewers of the pool suit a photo."""

from collections.abc import Sequence
from dataclasses import dataclass

from venus.genres import GENRES
from venus.jurors.base import Juror
from venus.statements import GenreCall

LENSES = ("craft", "story", "composition")
SPECIALITIES = (*LENSES, *GENRES)
_PEOPLED = {"portrait", "documentary", "sports", "fine_art"}


@dataclass(frozen=True)
class Candidate:
    models: Sequence[Juror]
    """As for any seat: none for the built-in judge."""
    speciality: str


def match(pool: Sequence[Candidate], genre: GenreCall) -> list[tuple[Candidate, float]]:
    """The whole pool with its match confidence, best first. Those not seated are substitutes."""
    fits = [(candidate, _fit(candidate.speciality, genre)) for candidate in pool]
    return sorted(fits, key=lambda pair: -pair[1])


def _fit(speciality: str, call: GenreCall) -> float:
    if speciality == call.genre:
        return round(0.6 + 0.35 * call.confidence, 2)
    if speciality == call.runner_up:
        return round(0.75 - 0.35 * call.confidence, 2)
    if speciality == "craft":
        return 0.7
    if speciality in LENSES:
        return 0.7 if (speciality == "story") == (call.genre in _PEOPLED) else 0.55
    return 0.3
