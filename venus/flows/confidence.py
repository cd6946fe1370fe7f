"""Confidence comes from what happened in the review, never from a juror's word for it."""

import math
from collections.abc import Iterator, Sequence

from venus.case import Case
from venus.genres import GENRES
from venus.jurors.lobbying import is_lobbied
from venus.statements import Challenge, GenreCall, Proposal, Ruling
from venus.tasks import Outcome
from venus.text import Phrase
from venus.totals import CUTS, BriefResult
from venus.verdict import Doubt, Place

EDITOR_BELOW = 0.6
DEEPER_BELOW = 0.75
GENRE_SURE_FROM = 0.6
NEAR_A_CUT = 0.2

_ARGUABLE = {"no_debate", "gap", "dissent", "contradicted", "flip", "genre", "cut"}
"""Doubts that more jurors might settle."""


def confidence_from(doubts: Sequence[Doubt]) -> float:
    return round(math.prod(1 - doubt.weight for doubt in doubts), 2)


def needs_editor(doubts: Sequence[Doubt]) -> bool:
    return confidence_from(doubts) < EDITOR_BELOW


def calls_for_more(doubts: Sequence[Doubt]) -> bool:
    return confidence_from([doubt for doubt in doubts if doubt.cause in _ARGUABLE]) < DEEPER_BELOW


def is_unsure(genre: GenreCall) -> bool:
    return genre.confidence < GENRE_SURE_FROM


def settled(doubts: Sequence[Doubt], *, degraded: bool) -> list[Doubt]:
    """A verdict's doubts, the weightiest first."""
    # The built-in judge weighs the same evidence with or without a debate.
    built_in = any(doubt.cause == "estimates" for doubt in doubts)
    moot = {"degraded", "no_debate"} if built_in else {"degraded"}
    final = [doubt for doubt in doubts if doubt.cause not in moot]
    if degraded:
        text = Phrase("A model failed, and the built-in judge stood in for it.")
        final.append(Doubt(cause="degraded", text=text, weight=0.5))
    return sorted(final, key=lambda doubt: -doubt.weight)


def doubts_about_rulings(
    proposal: Proposal, rulings: Sequence[tuple[Challenge, Ruling]]
) -> Iterator[Doubt]:
    # Where a measurement settled a challenge, the distance between the jurors is no doubt.
    unmeasured = [(c, r) for c, r in rulings if c.finding.check == "judgement"]
    gap = max((abs(c.score - proposal.scores[c.target]) for c, _ in unmeasured), default=0)
    if gap >= 0.5:
        text = Phrase("The Proposer and the Critic were up to {gap:.1f} points apart.", gap=gap)
        yield Doubt(cause="gap", text=text, weight=round(min(0.5, 0.08 * gap), 2))
    if standing := sum(round(abs(c.score - r.score), 1) >= 1 for c, r in unmeasured):
        text = Phrase("Rulings that left the Critic a point or more away: {count}.", count=standing)
        yield Doubt(cause="dissent", text=text, weight=round(min(0.3, 0.1 * standing), 2))


def doubts_about_claims(case: Case, outcome: Outcome, *, lobbied: bool) -> Iterator[Doubt]:
    if lobbied or is_lobbied(case):
        text = Phrase("Text in the frame, the note or the metadata tells the jury what to decide.")
        yield Doubt(cause="lobbied", text=text, weight=0.5)
    if dropped := len(outcome.dropped):
        text = Phrase("Claims that failed their check and were dropped: {count}.", count=dropped)
        yield Doubt(cause="contradicted", text=text, weight=round(min(0.5, 0.2 * dropped), 2))
    if guessed := len(outcome.estimates):
        text = Phrase("Scores that are only estimates: {count}.", count=guessed)
        yield Doubt(
            cause="estimates", text=text, weight=round(0.25 * guessed / len(outcome.scores), 2)
        )
        if not case.group:
            yield from _doubts_about_estimates(case, outcome)


def _doubts_about_estimates(case: Case, outcome: Outcome) -> Iterator[Doubt]:
    # Imported here because it needs NumPy, which would slow the start of every command.
    from venus.jurors.builtin.doubts import signs

    total = GENRES[outcome.genre].total(outcome.subtype, outcome.scores)
    # On a panel, the gap between the Reviewers already counts much of this.
    unit = 0.05 if case.depth == "panel" else 0.1
    for text, strength in signs(case.pictures[0], total):
        if strength >= 0.3:
            yield Doubt(cause="estimates", text=text, weight=round(min(unit * strength, 0.3), 2))


def doubts_about_result(
    genre: GenreCall, ranking: Sequence[Place], total: float | None, brief: BriefResult | None
) -> Iterator[Doubt]:
    if is_unsure(genre):
        text = Phrase("The genre was unclear, and another would be judged on other dimensions.")
        yield Doubt(cause="genre", text=text, weight=0.12)
    if pairs := sum(len(place.too_close_to) for place in ranking) // 2:
        text = Phrase("Pairs that are too close to call: {count}.", count=pairs)
        yield Doubt(cause="flip", text=text, weight=0.45 if ranking[0].too_close_to else 0.15)
    if total is not None and any(
        cut and round(abs(total - cut), 1) <= NEAR_A_CUT for cut in CUTS.values()
    ):
        text = Phrase("The total is close to the line between two decisions.")
        yield Doubt(cause="cut", text=text, weight=0.1)
    for question in brief.questions if brief else ():
        yield Doubt(cause="brief", text=question, weight=0.45)
