"""The review of a photo or a group, from its genre to its verdict."""

import asyncio
from dataclasses import replace
from statistics import fmean

from venus.case import photo_target
from venus.flows.confidence import EDITOR_BELOW, confidence_from, doubts_about, is_unsure
from venus.flows.debate import debate, propose
from venus.flows.hearing import Hearing
from venus.flows.ranking import rank, reversed_case
from venus.flows.report import write_report
from venus.flows.standing import REVERSED
from venus.genres import GENRES
from venus.jurors.base import Attempt
from venus.jurors.prompts import RUBRIC_VERSION
from venus.statements import GenreCall, Proposal
from venus.tasks import NameGenre, Propose
from venus.verdict import Verdict


async def critique(hearing: Hearing) -> Verdict:
    case = hearing.case
    orders = [hearing]
    if case.group == "compare":
        orders.append(replace(hearing, case=reversed_case(case), part=REVERSED))

    async with asyncio.TaskGroup() as group:
        technical = [group.create_task(hearing.builtin.technical(p)) for p in case.pictures]
        genre, call, proposals = await _open(orders)
        debates = [
            group.create_task(debate(order, genre, proposal))
            for order, proposal in zip(orders, proposals, strict=True)
        ]
        main = await debates[0]
        outcome = main.outcome
        ranking = rank(outcome, (await debates[1]).outcome) if case.group == "compare" else []
        if ranking:
            scores = {photo_target(place.index): place.score for place in ranking}
            outcome = outcome.model_copy(update={"scores": scores})
        writer = replace(hearing, seat="proposer") if case.depth == "quick" else hearing
        report = await write_report(writer, outcome)

    turns = hearing.turns
    degraded = any(turn.degraded for turn in turns)
    doubts = doubts_about(main, genre=call, ranking=ranking, degraded=degraded)
    confidence = confidence_from(doubts)
    return Verdict(
        genre=genre,
        genre_unsure=is_unsure(call),
        subtype=outcome.subtype,
        depth=case.depth,
        group=case.group,
        judge=", ".join(dict.fromkeys(turn.judge for turn in turns)),
        rubric=RUBRIC_VERSION,
        total=None if ranking else GENRES[genre].total(outcome.subtype, outcome.scores),
        dimensions={} if ranking else outcome.scores,
        estimates=[] if ranking else outcome.estimates,
        technical=fmean(task.result() for task in technical),
        confidence=confidence,
        doubts=doubts,
        needs_editor=degraded or confidence < EDITOR_BELOW,
        degraded=degraded,
        findings=outcome.findings,
        arguments=main.arguments,
        ranking=ranking or None,
        transcript=turns,
        incidents=hearing.transcript.incidents,
        usage=hearing.usage,
        **report,
    )


async def _open(orders: list[Hearing]) -> tuple[str, GenreCall | None, list[Proposal]]:
    """The genre and the proposals. The Proposer starts on the likeliest genre, to save a call."""
    hearing = orders[0]
    if hearing.case.genre:
        return hearing.case.genre, None, await _propose(orders, hearing.case.genre)
    likeliest = await _likeliest_genre(hearing)
    async with asyncio.TaskGroup() as group:
        early = group.create_task(_propose(orders, likeliest)) if likeliest else None
        call = await hearing.ask(NameGenre(likeliest=likeliest))
        if early and call.genre == likeliest:
            return call.genre, call, await early
        if early:
            early.cancel()
    return call.genre, call, await _propose(orders, call.genre)


async def _likeliest_genre(hearing: Hearing) -> str | None:
    """The built-in judge's guess, where a model must be waited for and the guess need not be."""
    embedded = all(picture.embedding is not None for picture in hearing.case.pictures)
    if not hearing.models.get("genre") or hearing.recall(NameGenre()):
        return None
    if not (embedded or hearing.builtin.loaded):
        return None
    return (await hearing.builtin.answer(NameGenre(), hearing.case, Attempt.unheard())).genre


async def _propose(orders: list[Hearing], genre: str) -> list[Proposal]:
    task = Propose(genre=genre, alone=orders[0].case.depth == "quick")
    async with asyncio.TaskGroup() as group:
        proposals = [group.create_task(propose(order, task)) for order in orders]
    return [proposal.result() for proposal in proposals]
