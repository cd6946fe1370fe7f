"""Who fills which seat, who stands in, and who is in the pool of Reviewers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import get_args

from venus.errors import Misconfigured
from venus.flows.matching import LENSES, SPECIALITIES, Candidate
from venus.jurors.model import ModelJuror
from venus.providers import Provider
from venus.text import Phrase
from venus.transcript import Seat

SEATS: tuple[Seat, ...] = tuple(s for s in get_args(Seat) if s not in ("reviewer", "clerk"))
"""Those that can be given a model. Reviewers come from the pool."""
MAX_POOL = 26

BySeat = Mapping[Seat, Provider | None]

_FOLLOWS: dict[Seat, Seat] = {
    "revision": "proposer",
    "defender": "proposer",
    "generator": "proposer",
    "evaluator": "arbiter",
}


@dataclass(frozen=True)
class Reviewer:
    """A member of the pool from which a panel is matched."""

    provider: Provider | None
    """None for the built-in judge."""
    speciality: str
    """A genre's key, `craft`, `story` or `composition`."""


class Seating:
    def __init__(
        self,
        provider: Provider | None,
        seats: BySeat | None,
        substitutes: Provider | BySeat | None,
        reviewers: Sequence[Reviewer],
        panel_size: int,
    ) -> None:
        first = _by_seat(provider, seats)
        if isinstance(substitutes, Provider):
            second = _by_seat(substitutes, None)
        else:
            second = _by_seat(None, substitutes)
        pool = reviewers or _default_pool(first["proposer"])
        _check_pool(pool, panel_size)

        named = [*first.values(), *second.values(), *(reviewer.provider for reviewer in pool)]
        self.jurors = {provider: ModelJuror(provider) for provider in named if provider}
        self.models = {
            seat: [self.jurors[p] for p in (first[seat], second[seat]) if p and first[seat]]
            for seat in SEATS
        }
        """For each seat its model, then its substitute; nothing for the built-in judge."""
        self.pool_models = list(
            dict.fromkeys(self.jurors[r.provider] for r in reviewers if r.provider)
        )
        self.pool_providers = [reviewer.provider for reviewer in pool if reviewer.provider]
        # A juror each, so that one Reviewer's failure does not excuse another on the same model.
        spare = [] if reviewers else self.models["proposer"][1:]
        self.pool = [
            Candidate((ModelJuror(r.provider), *spare) if r.provider else (), r.speciality)
            for r in pool
        ]
        self.panel_size = panel_size
        self.fingerprint = repr(
            [
                [
                    [juror.provider.fingerprint for juror in seated]
                    for seated in self.models.values()
                ],
                [(r.provider and r.provider.fingerprint, r.speciality) for r in pool],
                panel_size,
            ]
        )


def _by_seat(default: Provider | None, seats: BySeat | None) -> dict[Seat, Provider | None]:
    named = dict(seats or {})
    if unknown := named.keys() - set(SEATS):
        message = Phrase(
            "“{name}” is not a seat. The seats are: {seats}.",
            name=min(unknown),
            seats=", ".join(SEATS),
        )
        raise Misconfigured(message)
    for seat, leader in _FOLLOWS.items():
        named.setdefault(seat, named.get(leader, default))
    return {seat: named.get(seat, default) for seat in SEATS}


def _default_pool(provider: Provider | None) -> list[Reviewer]:
    if provider is None:
        # The built-in judge has two kinds of evidence: measurements, and its image model.
        return [Reviewer(None, "craft"), Reviewer(None, "story")]
    return [Reviewer(provider, lens) for lens in LENSES]


def _check_pool(pool: Sequence[Reviewer], panel_size: int) -> None:
    if not 2 <= panel_size <= len(pool) <= MAX_POOL:
        message = Phrase(
            "A panel seats 2 or more Reviewers, from a pool of as many and at most {most}.",
            most=MAX_POOL,
        )
        raise Misconfigured(message)
    for reviewer in pool:
        if reviewer.speciality not in SPECIALITIES:
            message = Phrase(
                "“{name}” is not a speciality. Choose one of: {names}.",
                name=reviewer.speciality,
                names=", ".join(SPECIALITIES),
            )
            raise Misconfigured(message)
