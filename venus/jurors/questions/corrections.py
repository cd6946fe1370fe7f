"""Asking once more for the marks whose claims measurement contradicted."""

from collections.abc import Callable, Sequence
from typing import Any

from venus import statements as said
from venus import tasks
from venus.case import Case
from venus.jurors import replies
from venus.jurors.claims import measured_for
from venus.jurors.prompts import quoted
from venus.jurors.questions.base import Question, question_for
from venus.jurors.questions.marks import (
    challenges_from,
    finding_from,
    mark_row,
)


@question_for.register
def _proposal(task: tasks.CorrectProposal, case: Case) -> Question:
    earlier = task.proposal

    def read(reply: Any) -> said.Proposal:
        scores = earlier.scores | {target: mark.score for target, mark in reply.marks}
        findings = earlier.findings + [finding_from(t, mark, case) for t, mark in reply.marks]
        return earlier.model_copy(update={"scores": scores, "findings": findings})

    return _question("Proposer", task.genre, earlier.findings, "", case, read)


@question_for.register
def _objection(task: tasks.CorrectObjection, case: Case) -> Question:
    earlier, proposed = task.objection, task.proposal.scores

    def read(reply: Any) -> said.Objection:
        renewed = ((t, mark) for t, mark in reply.marks if mark.score != proposed[t])
        challenges, struck = challenges_from(renewed, case)
        return earlier.model_copy(
            update={
                "challenges": earlier.challenges + challenges,
                "struck": earlier.struck + struck,
            }
        )

    hint = f" To withdraw, give the Proposer's score: {quoted(proposed)}"
    return _question("Critic", task.genre, [c.finding for c in earlier.struck], hint, case, read)


def _question(
    role: str,
    genre: str,
    claims: Sequence[said.Finding],
    hint: str,
    case: Case,
    read: Callable[[Any], said.Statement],
) -> Question:
    refuted = {
        case.target_of(claim): {
            "you": claim.text,
            "measured": measured_for(claim, case.pictures[claim.photo]),
        }
        for claim in claims
        if claim.check == "contradicted"
    }
    text = (
        f"You are the {role}. Measurement contradicts what you said: {quoted(refuted)}\n"
        f"Mark these again on other evidence, in at most 8 words each.{hint}\n"
        f"Targets: {', '.join(refuted)}\n"
        f'Reply: {{"marks":{{"<target>":[{mark_row(case)}],…}}}}'
    )

    shape = replies.correction_reply(genre, tuple(refuted), len(case.pictures))
    return Question("correction", genre, text, shape, read)
