"""The review of a photo or a group, from its genre to its verdict."""

import asyncio
import time
from dataclasses import dataclass, replace
from statistics import fmean

from venus.case import photo_target
from venus.flows.confidence import EDITOR_BELOW, confidence_from, doubts_about, is_unsure
from venus.flows.debate import debate
from venus.flows.hearing import Hearing
from venus.flows.ranking import rank, reversed_case
from venus.flows.standing import REVERSED
from venus.genres import GENRES
from venus.jurors.base import Attempt
from venus.jurors.prompts import RUBRIC_VERSION
from venus.statements import Fix, GenreCall, PhotoNote, Proposal
from venus.tasks import Advise, NameGenre, NotePhotos, Outcome, Propose, Write
from venus.text import joined
from venus.transcript import Seat
from venus.usage import total_usage
from venus.verdict import Verdict


@dataclass(frozen=True)
class _Report:
    critique: str
    fixes: list[Fix]
    summary: str | None
    photo_notes: list[PhotoNote] | None


async def critique(hearing: Hearing) -> Verdict:
    began = time.monotonic()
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
        report = await _write(hearing, outcome)

    entries = hearing.transcript.entries
    turns = [turn for turn in hearing.transcript.turns if turn is hearing.heard.get(turn.slot)]
    degraded = any(turn.degraded for turn in turns)
    doubts = doubts_about(main, genre=call, ranking=ranking, degraded=degraded)
    confidence = confidence_from(doubts)
    usage = total_usage(entry.usage for entry in entries)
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
        critique=report.critique,
        findings=outcome.findings,
        fixes=report.fixes,
        arguments=main.arguments,
        summary=report.summary,
        ranking=ranking or None,
        photo_notes=report.photo_notes,
        transcript=turns,
        incidents=hearing.transcript.incidents,
        usage=usage.model_copy(update={"seconds": round(time.monotonic() - began, 3)}),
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
        proposals = [group.create_task(order.ask(task)) for order in orders]
    return [proposal.result() for proposal in proposals]


async def _write(hearing: Hearing, outcome: Outcome) -> _Report:
    """Prose is written once, and all its parts side by side."""
    case = hearing.case
    seat: Seat = "proposer" if case.depth == "quick" else "arbiter"
    writes = [Write(outcome=outcome, topic="strengths"), Write(outcome=outcome, topic="weaknesses")]
    if case.group:
        writes.append(Write(outcome=outcome, topic="group"))
    async with asyncio.TaskGroup() as group:
        prose = [group.create_task(hearing.ask(w, seat=seat, part=w.topic)) for w in writes]
        advice = group.create_task(hearing.ask(Advise(outcome=outcome), seat=seat, part="fixes"))
        notes = None
        if case.group and case.photo_notes:
            notes = (await hearing.ask(NotePhotos(outcome=outcome), seat=seat, part="photos")).notes
    if notes and case.group == "compare":
        # The debate has already scored each photo, and a photo has only one score.
        notes = [
            PhotoNote(score=outcome.scores[photo_target(index)], comment=note.comment)
            for index, note in enumerate(notes)
        ]
    strengths, weaknesses, *summary = (task.result().text for task in prose)
    return _Report(
        critique=joined(strengths, weaknesses, separator="\n\n"),
        fixes=advice.result().fixes,
        summary=summary[0] if summary else None,
        photo_notes=notes,
    )
