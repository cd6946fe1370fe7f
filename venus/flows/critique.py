"""The review of a photo or a group, from its genre to its verdict."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from venus.case import Depth, photo_target
from venus.flows import confidence
from venus.flows.briefing import broken_rules, result_under
from venus.flows.debate import deliberate, propose
from venus.flows.deliberation import Deliberation
from venus.flows.hearing import Hearing
from venus.flows.panel import panel
from venus.flows.ranking import rank, reversed_case
from venus.flows.report import write_report
from venus.flows.standing import REVERSED
from venus.jurors.base import Attempt
from venus.jurors.prompts import RUBRIC_VERSION
from venus.statements import GenreCall
from venus.tasks import NameGenre, Outcome, Propose
from venus.text import Phrase, joined
from venus.totals import BriefResult, total_of
from venus.verdict import Doubt, Place, Verdict

_AUTO: tuple[Depth, ...] = ("quick", "standard", "panel")


@dataclass(frozen=True, kw_only=True)
class _Judged:
    depth: Depth
    deliberation: Deliberation
    outcome: Outcome
    total: float | None
    ranking: list[Place]
    brief: BriefResult | None
    doubts: list[Doubt]


async def critique(hearing: Hearing) -> Verdict:
    case = hearing.case
    orders = [hearing]
    if case.group == "compare":
        orders.append(replace(hearing, case=reversed_case(case), part=REVERSED))
    depths = _AUTO if case.depth == "auto" else (case.depth,)

    async with asyncio.TaskGroup() as group:
        technical = group.create_task(_technical(hearing))
        if case.brief and case.depth == "panel":
            broken = [text for p in case.pictures for text in broken_rules(case.brief.rules, p)]
            await hearing.minute("register", joined(*broken) or Phrase("No hard rule is broken."))
        call = await _settle_genre(orders, depths[0])
        for depth in depths:
            judged = await _judge(orders, depth, call, technical)
            if not confidence.calls_for_more(judged.doubts):
                break
        writer = replace(hearing, seat="proposer") if judged.depth == "quick" else hearing
        report = await write_report(writer, judged.outcome)

    turns, outcome = hearing.turns, judged.outcome
    degraded = any(turn.degraded for turn in turns) or _went_unweighed(hearing, judged)
    doubts = confidence.settled(judged.doubts, degraded=degraded)
    verdict = Verdict(
        genre=call.genre,
        genre_unsure=confidence.is_unsure(call),
        subtype=outcome.subtype,
        depth=judged.depth,
        group=case.group,
        judge=joined(
            *dict.fromkeys(t.judge for t in turns if t.slot.seat != "clerk"), separator=", "
        ),
        rubric=RUBRIC_VERSION,
        total=judged.total,
        dimensions={} if judged.ranking else outcome.scores,
        estimates=[] if judged.ranking else outcome.estimates,
        technical=technical.result(),
        confidence=confidence.confidence_from(doubts),
        doubts=doubts,
        needs_editor=confidence.needs_editor(doubts),
        degraded=degraded,
        findings=outcome.findings,
        arguments=judged.deliberation.arguments,
        panel=judged.deliberation.panel,
        brief=judged.brief,
        ranking=judged.ranking or None,
        lessons=list(case.lessons) if any(turn.usage.calls for turn in turns) else [],
        transcript=turns,
        incidents=hearing.transcript.incidents,
        usage=hearing.usage,
        **report,
    )
    if case.taste and not case.group:
        return verdict.model_copy(
            update={"house_score": case.taste.house_score(case.pictures[0], verdict)}
        )
    return verdict


def _went_unweighed(hearing: Hearing, judged: _Judged) -> bool:
    """Models failed to mark the brief's content, so the total is not on the usual scale."""
    failed = any(incident.slot.stage == "brief" for incident in hearing.transcript.incidents)
    marks = judged.brief.marks if judged.brief else []
    return failed and any(mark.score is None for mark in marks)


async def _technical(hearing: Hearing) -> float:
    return round(fmean([await hearing.builtin.technical(p) for p in hearing.case.pictures]), 1)


async def _judge(
    orders: Sequence[Hearing], depth: Depth, call: GenreCall, technical: asyncio.Task[float]
) -> _Judged:
    case = orders[0].case
    async with asyncio.TaskGroup() as group:
        tasks = [
            group.create_task(
                panel(order, call)
                if depth == "panel"
                else deliberate(order, _opening(call.genre, depth))
            )
            for order in orders
        ]
    main = tasks[0].result()
    outcome, ranking, total, brief = main.outcome, [], None, None
    if case.group == "compare":
        ranking = rank(outcome, tasks[1].result().outcome)
        scores = {photo_target(place.index): place.score for place in ranking}
        outcome = outcome.model_copy(update={"scores": scores})
    else:
        if case.brief:
            brief = result_under(
                case.brief, case.pictures, outcome, await technical, main.weighings
            )
        total = total_of(call.genre, outcome.subtype, outcome.scores, brief)
    # Only these depths rest a decision on the total, so only they mind its nearness to a cut.
    deciding = total if case.depth in ("panel", "auto") else None
    doubts = [*main.doubts, *confidence.doubts_about_result(call, ranking, deciding, brief)]
    return _Judged(
        depth=depth,
        deliberation=main,
        outcome=outcome,
        total=total,
        ranking=ranking,
        brief=brief,
        doubts=doubts,
    )


def _opening(genre: str, depth: Depth) -> Propose:
    return Propose(genre=genre, alone=depth == "quick")


async def _settle_genre(orders: Sequence[Hearing], depth: Depth) -> GenreCall:
    """Meanwhile the Proposer starts on the likeliest genre. If that holds, its turn is there."""
    hearing = orders[0]
    if hearing.case.genre:
        return GenreCall(genre=hearing.case.genre, confidence=1)
    likeliest = await _likeliest_genre(hearing)
    async with asyncio.TaskGroup() as group:
        early = []
        if likeliest and depth != "panel":
            early = [
                group.create_task(propose(order, _opening(likeliest, depth))) for order in orders
            ]
        call = await hearing.ask(NameGenre(likeliest=likeliest))
        for task in early if call.genre != likeliest else ():
            task.cancel()
    return call


async def _likeliest_genre(hearing: Hearing) -> str | None:
    """The built-in judge's guess, where a model must be waited for and the guess need not be."""
    embedded = all(picture.embedding is not None for picture in hearing.case.pictures)
    if not hearing.models.get("genre") or hearing.recall(NameGenre()):
        return None
    if not (embedded or hearing.builtin.loaded):
        return None
    return (await hearing.builtin.answer(NameGenre(), hearing.case, Attempt.unheard())).genre
