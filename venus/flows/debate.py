"""Proposer, Critic, a revision if the challenge is serious, Arbiter."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass

from venus.case import Case
from venus.flows.briefing import weigh
from venus.flows.confidence import doubts_about_claims, doubts_about_rulings
from venus.flows.deliberation import Deliberation
from venus.flows.hearing import MAX_STEPS, Hearing, NoModel
from venus.flows.standing import scores_in
from venus.genres import GENRES
from venus.statements import Arbitration, Challenge, Finding, Objection, Proposal, Revision, Ruling
from venus.tasks import (
    Arbitrate,
    CorrectObjection,
    CorrectProposal,
    Dispute,
    Outcome,
    Propose,
    Revise,
)
from venus.text import Phrase
from venus.verdict import Argument, Doubt

CORRECTION = MAX_STEPS
"""The step of a correction: after any that looking closer can take."""
SERIOUS_FOR_A_TARGET = 2.0
SERIOUS_FOR_THE_TOTAL = 1.0


@dataclass(frozen=True)
class Debate:
    case: Case
    genre: str
    proposal: Proposal
    objection: Objection
    arbitration: Arbitration
    revision: Revision | None = None

    @property
    def rulings(self) -> list[tuple[Challenge, Ruling]]:
        return list(zip(self.objection.challenges, self.arbitration.rulings, strict=True))

    @property
    def dropped(self) -> list[Finding]:
        claims = self.proposal.findings + [c.finding for c in self.objection.struck]
        return [claim for claim in claims if claim.check == "contradicted"]

    @property
    def outcome(self) -> Outcome:
        # An upheld challenge replaces the Proposer's opinion, though not what was measured.
        overturned = {c.target for c, ruling in self.rulings if ruling.decision == "upheld"}
        findings = [
            finding
            for finding in self.proposal.findings
            if finding.check == "confirmed" or self.case.target_of(finding) not in overturned
        ] + [c.finding for c, ruling in self.rulings if ruling.decision != "rejected"]
        return Outcome(
            genre=self.genre,
            subtype=self.arbitration.subtype,
            scores=self.proposal.scores | scores_in(self.arbitration, self.objection),
            findings=[f for f in dict.fromkeys(findings) if f.check != "contradicted"],
            estimates=self.proposal.estimates,
            dropped=self.dropped,
        )

    @property
    def arguments(self) -> list[Argument]:
        revised = scores_in(self.revision, self.objection) if self.revision else {}
        return [
            Argument(
                target=challenge.target,
                challenge=challenge.finding.text,
                proposed=self.proposal.scores[challenge.target],
                asked=challenge.score,
                revised=revised.get(challenge.target),
                final=ruling.score,
                decision=ruling.decision,
                reason=ruling.reason,
            )
            for challenge, ruling in self.rulings
        ]


async def propose(hearing: Hearing, task: Propose) -> Proposal:
    """A mark whose claim measurement contradicts is asked for again, once."""
    proposal = await hearing.ask(task)
    if any(finding.check == "contradicted" for finding in proposal.findings):
        with suppress(NoModel):
            return await hearing.ask(
                CorrectProposal(genre=task.genre, proposal=proposal), step=CORRECTION
            )
    return proposal


async def deliberate(hearing: Hearing, opening: Propose) -> Deliberation:
    async with asyncio.TaskGroup() as group:
        weighing = group.create_task(weigh(hearing, opening.genre))
        proposal = await propose(hearing, opening)
        if opening.alone:
            unopposed = Arbitration(subtype=proposal.subtype, rulings=[])
            debate = Debate(
                hearing.case, opening.genre, proposal, Objection(challenges=[]), unopposed
            )
        else:
            debate = await _debate(hearing, opening.genre, proposal)
    outcome = debate.outcome
    doubts = [
        *doubts_about_rulings(proposal, debate.rulings),
        *doubts_about_claims(hearing.case, outcome, lobbied=proposal.lobbied),
    ]
    if opening.alone:
        doubts.append(Doubt(cause="no_debate", text=Phrase("One juror judged alone."), weight=0.2))
    return Deliberation(
        outcome=outcome,
        doubts=doubts,
        arguments=debate.arguments,
        weighings=[marks] if (marks := weighing.result()) else [],
    )


async def _debate(hearing: Hearing, genre: str, proposal: Proposal) -> Debate:
    objection = await hearing.ask(Dispute(genre=genre, proposal=proposal))
    if objection.struck:
        with suppress(NoModel):
            correction = CorrectObjection(genre=genre, proposal=proposal, objection=objection)
            objection = await hearing.ask(correction, step=CORRECTION)
    proposal = _without_absent(proposal, objection, hearing.case)
    revision = None
    if serious := is_serious(genre, proposal, objection):
        revision = await hearing.ask(Revise(genre=genre, proposal=proposal, objection=objection))
    arbitration = await hearing.ask(
        Arbitrate(
            genre=genre, proposal=proposal, objection=objection, revision=revision, may_look=serious
        )
    )
    return Debate(hearing.case, genre, proposal, objection, arbitration, revision)


def is_serious(genre: str, proposal: Proposal, objection: Objection) -> bool:
    """Decided from the scores that the Critic asks for, whatever it says of its own challenge."""
    asked = {c.target: c.score for c in objection.challenges}
    moves = {target: score - proposal.scores[target] for target, score in asked.items()}
    weights = GENRES[genre].weights(proposal.subtype)
    total_move = sum(move * weights.get(target, 0) for target, move in moves.items()) / 100
    return round(abs(total_move), 3) >= SERIOUS_FOR_THE_TOTAL or any(
        round(abs(move), 1) >= SERIOUS_FOR_A_TARGET for move in moves.values()
    )


def _without_absent(proposal: Proposal, objection: Objection, case: Case) -> Proposal:
    """The Critic's word drops an opinion of what is in the frame, never a measurement."""
    findings = [
        finding.model_copy(update={"check": "contradicted"})
        if finding.check == "judgement" and case.target_of(finding) in objection.absent
        else finding
        for finding in proposal.findings
    ]
    return proposal.model_copy(update={"findings": findings})
