"""Confidence comes from what happened in the debate, never from a juror's word for it."""

import math
from collections.abc import Iterator, Sequence

from venus.flows.debate import Debate
from venus.jurors.lobbying import is_lobbied
from venus.statements import GenreCall
from venus.text import Phrase
from venus.verdict import Doubt, Place

EDITOR_BELOW = 0.6
GENRE_SURE_FROM = 0.6


def confidence_from(doubts: Sequence[Doubt]) -> float:
    return round(math.prod(1 - doubt.weight for doubt in doubts), 2)


def is_unsure(genre: GenreCall | None) -> bool:
    return genre is not None and genre.confidence < GENRE_SURE_FROM


def doubts_about(
    debate: Debate, *, genre: GenreCall | None, ranking: Sequence[Place], degraded: bool
) -> list[Doubt]:
    """The weightiest first."""
    doubts = list(_from_debate(debate))
    if degraded:
        text = Phrase("A model failed, and the built-in judge stood in for it.")
        doubts.append(Doubt(cause="degraded", text=text, weight=0.5))
    if is_unsure(genre):
        text = Phrase("The genre was unclear, and another would be judged on other dimensions.")
        doubts.append(Doubt(cause="genre", text=text, weight=0.12))
    if pairs := sum(len(place.too_close_to) for place in ranking) // 2:
        text = Phrase("Pairs that are too close to call: {count}.", count=pairs)
        weight = 0.45 if ranking[0].too_close_to else 0.15
        doubts.append(Doubt(cause="flip", text=text, weight=weight))
    return sorted(doubts, key=lambda doubt: -doubt.weight)


def _from_debate(debate: Debate) -> Iterator[Doubt]:
    proposal = debate.proposal
    if debate.case.depth == "quick":
        yield Doubt(cause="no_debate", text=Phrase("One juror judged alone."), weight=0.2)
    # Where a measurement settled a challenge, the distance between the jurors is no doubt.
    open_rulings = [(c, r) for c, r in debate.rulings if c.finding.check == "judgement"]
    gap = max((abs(c.score - proposal.scores[c.target]) for c, _ in open_rulings), default=0)
    if gap >= 0.5:
        text = Phrase("The Proposer and the Critic were up to {gap:.1f} points apart.", gap=gap)
        yield Doubt(cause="gap", text=text, weight=round(min(0.5, 0.08 * gap), 2))
    if standing := sum(round(abs(c.score - r.score), 1) >= 1 for c, r in open_rulings):
        text = Phrase("Rulings that left the Critic a point or more away: {count}.", count=standing)
        yield Doubt(cause="dissent", text=text, weight=min(0.3, 0.1 * standing))
    if proposal.lobbied or is_lobbied(debate.case):
        text = Phrase("Text in the frame, the note or the metadata tells the jury what to decide.")
        yield Doubt(cause="lobbied", text=text, weight=0.5)
    if dropped := len(debate.dropped):
        text = Phrase("Claims that failed their check and were dropped: {count}.", count=dropped)
        yield Doubt(cause="contradicted", text=text, weight=min(0.5, 0.2 * dropped))
    if guessed := len(proposal.estimates):
        text = Phrase("Scores that are only estimates: {count}.", count=guessed)
        yield Doubt(
            cause="estimates", text=text, weight=round(0.25 * guessed / len(proposal.scores), 2)
        )
