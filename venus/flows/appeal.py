"""A Defender argues the photographer's case, and an Evaluator scores again."""

from dataclasses import replace
from typing import Any

from venus.flows.confidence import confidence_from, needs_editor, settled
from venus.flows.debate import Debate
from venus.flows.hearing import Hearing, NoModel
from venus.flows.report import write_report
from venus.statements import Arbitration, Objection, Proposal
from venus.tasks import Defend, Reassess
from venus.text import Phrase
from venus.totals import total_of
from venus.verdict import Appeal, Argument, Doubt, Ending, Verdict

MAX_ROUNDS = 20
SETTLED_WITHIN = 0.5
LARGE_CHANGE = 1.5


async def appeal(hearing: Hearing, verdict: Verdict, grounds: str) -> Verdict:
    """A new verdict. The one appealed against is left as it is."""
    standing = Proposal(
        subtype=verdict.subtype, scores=verdict.dimensions, findings=verdict.findings
    )
    before = total = total_of(verdict.genre, standing.subtype, standing.scores, verdict.brief)
    arguments: list[Argument] = []
    outcome = None
    ending: Ending = "no_consensus"
    for number in range(1, MAX_ROUNDS + 1):
        try:
            heard = await _round(
                replace(hearing, round=number), verdict.genre, standing, grounds, arguments
            )
        except NoModel:
            ending = "no_model"
            break
        if isinstance(heard, str):
            ending = heard
            break
        outcome, last = heard.outcome, total
        arguments += heard.arguments
        # The latest claims for each target, so that twenty rounds are no longer to read than one.
        findings = {(f.dimension, f.photo, f.kind): f for f in outcome.findings}
        standing = Proposal(
            subtype=outcome.subtype, scores=outcome.scores, findings=list(findings.values())
        )
        total = total_of(verdict.genre, standing.subtype, standing.scores, verdict.brief)
        if round(abs(total - last), 1) <= SETTLED_WITHIN:
            ending = "settled"
            break

    changes: dict[str, Any] = {}
    if outcome and outcome.scores != verdict.dimensions:
        outcome = outcome.model_copy(update={"findings": standing.findings})
        changes = dict(await write_report(replace(hearing, round=1), outcome))
        changes["findings"] = outcome.findings
    degraded = verdict.degraded or any(turn.degraded for turn in hearing.turns)
    earlier = [doubt for doubt in verdict.doubts if doubt.cause != "appeal"]
    doubts = settled([*_doubts(ending, total - before), *earlier], degraded=degraded)
    return verdict.rescored(standing.scores).model_copy(
        update=changes
        | {
            "appeal": Appeal(grounds=grounds, before=before, rounds=number, ending=ending),
            "arguments": arguments,
            "doubts": doubts,
            "confidence": confidence_from(doubts),
            "degraded": degraded,
            "needs_editor": needs_editor(doubts),
            "transcript": verdict.transcript + hearing.turns,
            "incidents": hearing.transcript.incidents,
            "usage": hearing.usage,
        }
    )


async def _round(
    hearing: Hearing, genre: str, standing: Proposal, grounds: str, arguments: list[Argument]
) -> Debate | Ending:
    earlier = list({argument.target: argument for argument in arguments}.values())
    defense = await hearing.ask(
        Defend(genre=genre, standing=standing, grounds=grounds, earlier=earlier, may_look=True)
    )
    if defense.accepts:
        return "accepted"
    if not defense.challenges:
        return "settled"
    objection = Objection(challenges=defense.challenges)
    ruled = await hearing.ask(
        Reassess(genre=genre, proposal=standing, objection=objection, may_look=True)
    )
    # A second look may lower a score, but evidence that was rejected cannot raise it.
    rulings = [
        ruling.model_copy(update={"score": min(ruling.score, standing.scores[challenge.target])})
        if ruling.decision == "rejected"
        else ruling
        for challenge, ruling in zip(objection.challenges, ruled.rulings, strict=True)
    ]
    arbitration = Arbitration(subtype=standing.subtype, rulings=rulings)
    return Debate(hearing.case, genre, standing, objection, arbitration)


def _doubts(ending: Ending, change: float) -> list[Doubt]:
    if ending == "no_model":
        text = Phrase("No language model could hear the appeal, so it is for an editor.")
    elif ending == "no_consensus":
        text = Phrase("The appeal reached no consensus in {rounds} rounds.", rounds=MAX_ROUNDS)
    elif round(abs(change), 1) >= LARGE_CHANGE:
        text = Phrase("The appeal moved the total by {change:+.1f} points.", change=change)
    else:
        return []
    return [Doubt(cause="appeal", text=text, weight=0.45)]
