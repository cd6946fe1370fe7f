"""Matched Reviewers score in isolation, debate only if they are far apart, and are weighed."""

import asyncio
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from string import ascii_lowercase

from venus.case import target_name
from venus.flows import tally
from venus.flows.briefing import weigh
from venus.flows.confidence import doubts_about_claims
from venus.flows.debate import propose
from venus.flows.deliberation import Deliberation
from venus.flows.hearing import Hearing, NoModel
from venus.flows.matching import Candidate, match
from venus.flows.tally import Reviewer
from venus.genres import GENRES
from venus.region import Region
from venus.statements import GenreCall, Position
from venus.tasks import Outcome, Propose, Reconsider, Verify
from venus.text import Phrase, joined
from venus.verdict import Doubt, Opinion, Panel

MAX_ROUNDS = 2

_Match = tuple[str, Candidate, float]
"""A letter that stands for the Reviewer, who it is, and its match confidence."""


async def panel(hearing: Hearing, call: GenreCall) -> Deliberation:
    genre = call.genre
    ranked = [(x, *fit) for x, fit in zip(ascii_lowercase, match(hearing.pool, call), strict=False)]
    seated, spare = ranked[: hearing.panel_size], deque(ranked[hearing.panel_size :])
    await hearing.minute("match", joined(*map(_introduce, seated)))
    async with asyncio.TaskGroup() as group:
        reports = [group.create_task(_review(hearing, genre, one, spare)) for one in seated]
    reviewers = [report.result() for report in reports]

    # Disagreement is measured on what each said alone, since judges conform once they confer.
    disagreements = tally.disagreements(reviewers)
    await hearing.minute("aggregate", _list(genre, disagreements), tally.scores(reviewers))
    was_split = tally.is_split(reviewers)
    rounds = 0
    while rounds < MAX_ROUNDS and tally.is_split(reviewers) and not all(r.moved for r in reviewers):
        rounds += 1
        await _debate(reviewers, genre, rounds)
    split = tally.is_split(reviewers)
    outcome = await _verified(hearing, tally.outcome(reviewers))
    await hearing.minute("decision", _CLOSINGS[was_split, split], outcome.scores)

    cross_talk = tally.are_alike(reviewers)
    lobbied = any(reviewer.first.lobbied for reviewer in reviewers)
    return Deliberation(
        outcome=outcome,
        doubts=[
            *_doubts(reviewers, split=split, cross_talk=cross_talk),
            *doubts_about_claims(hearing.case, outcome, lobbied=lobbied),
        ],
        panel=Panel(
            opinions=[_opinion(reviewer) for reviewer in reviewers],
            disagreements=disagreements,
            rounds=rounds,
            split=split,
            cross_talk=cross_talk,
        ),
        weighings=[reviewer.weighing for reviewer in reviewers if reviewer.weighing],
    )


async def _review(hearing: Hearing, genre: str, seated: _Match, spare: deque[_Match]) -> Reviewer:
    """A Reviewer that fails gives way to the next best, and the last to the built-in judge."""
    while True:
        letter, candidate, fit = seated
        seat = replace(
            hearing,
            seat="reviewer",
            part=f"{hearing.part}-{letter}".lstrip("-"),
            models={"reviewer": candidate.models},
        )
        task = Propose(genre=genre, alone=True, speciality=candidate.speciality, may_look=True)
        try:
            proposal = await propose(replace(seat, has_substitute=bool(spare)), task)
        except NoModel:
            seated = spare.popleft() if spare else seated
            continue
        judge = next(turn.judge for turn in reversed(seat.turns) if turn.slot.part == seat.part)
        weighing = await weigh(seat, genre)
        return Reviewer(seat, letter, judge, candidate.speciality, fit, genre, proposal, weighing)


async def _debate(reviewers: Sequence[Reviewer], genre: str, number: int) -> None:
    """All speak at once, so nobody has the last word. One that has moved is not asked again."""
    targets = tally.disagreements(reviewers, now=True)

    async def reconsider(reviewer: Reviewer) -> Position:
        others = [other for other in reviewers if other is not reviewer]
        task = Reconsider(
            genre=genre,
            own=reviewer.now,
            others=[other.now for other in others],
            heard=[other.reason for other in others if other.reason],
            targets=targets,
            may_look=True,
        )
        return await replace(reviewer.hearing, round=number).ask(task)

    async with asyncio.TaskGroup() as group:
        positions = [(r, group.create_task(reconsider(r))) for r in reviewers if not r.moved]
    for reviewer, position in positions:
        reviewer.take(position.result())


async def _verified(hearing: Hearing, outcome: Outcome) -> Outcome:
    """Without the claims whose crop does not hold what they describe."""
    claims = [f for f in outcome.findings if f.check == "judgement" and f.region != Region()]
    if not claims:
        return outcome
    try:
        absent = (await hearing.ask(Verify(genre=outcome.genre, claims=claims))).absent
    except NoModel:
        return outcome
    findings = [finding for finding in outcome.findings if finding not in absent]
    return outcome.model_copy(update={"findings": findings, "dropped": outcome.dropped + absent})


def _introduce(seated: _Match) -> Phrase:
    letter, candidate, fit = seated
    return Phrase(
        "Reviewer {letter} is matched for {speciality}, at {fit:.0%}.",
        letter=letter.upper(),
        speciality=SPECIALITY_LABELS[candidate.speciality],
        fit=fit,
    )


def _list(genre: str, targets: Sequence[str]) -> Phrase:
    if not targets:
        return Phrase("The Reviewers are close on every score.")
    names = (target_name(genre, target) for target in targets)
    return Phrase("The Reviewers differ on: {targets}.", targets=joined(*names, separator=", "))


def _opinion(reviewer: Reviewer) -> Opinion:
    return Opinion(
        letter=reviewer.letter.upper(),
        judge=reviewer.judge,
        speciality=reviewer.speciality,
        match=reviewer.match,
        confidence=reviewer.confidence,
        first_total=reviewer.total(reviewer.first),
        total=reviewer.total(reviewer.now),
        scores=reviewer.now.scores,
        decision=reviewer.decision,
        reason=reviewer.reason,
    )


def _doubts(reviewers: Sequence[Reviewer], *, split: bool, cross_talk: bool) -> list[Doubt]:
    doubts = []
    if (gap := tally.gap(reviewers, now=False)) >= 0.5:
        text = Phrase("On their own, the Reviewers were {gap:.1f} points apart.", gap=gap)
        doubts.append(Doubt(cause="gap", text=text, weight=round(min(0.25, 0.06 * gap), 2)))
    if split:
        text = Phrase("The Reviewers were still far apart after the debate.")
        doubts.append(Doubt(cause="split", text=text, weight=0.45))
    if cross_talk:
        text = Phrase("Two reports are so alike that they may not be independent.")
        doubts.append(Doubt(cause="cross_talk", text=text, weight=0.45))
    return doubts


SPECIALITY_LABELS = {
    "craft": Phrase("Craft"),
    "story": Phrase("Story"),
    "composition": Phrase("Composition"),
} | {key: genre.label for key, genre in GENRES.items()}

_CLOSINGS = {
    (False, False): Phrase("No debate was needed. The scores are weighed by confidence."),
    (True, False): Phrase(
        "The debate resolved the disagreement. The scores are weighed by confidence."
    ),
    (True, True): Phrase("The disagreement persisted. The scores are weighed by confidence."),
}
