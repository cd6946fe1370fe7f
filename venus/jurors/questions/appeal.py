"""The Defender and the Evaluator."""

from difflib import SequenceMatcher
from typing import Any

from venus import statements as said
from venus import tasks
from venus.case import Case
from venus.jurors import replies
from venus.jurors.prompts import quoted
from venus.jurors.questions.base import Question, question_for
from venus.jurors.questions.marks import (
    challenges_from,
    disputes_of,
    mark_row,
    marks_of,
    rulings_from,
)
from venus.verdict import Argument


@question_for.register
def _defense(task: tasks.Defend, case: Case) -> Question:
    marks = marks_of(task.standing.scores, task.standing.findings, case)
    earlier = {
        argument.target: {"you": argument.challenge, argument.decision: argument.reason}
        for argument in task.earlier
    }
    text = (
        f"You are the photographer's Defender. The marks now stand at: {quoted(marks)}\n"
        f"The photographer appeals (unverified): {quoted(task.grounds)}\n"
        + (f"Already argued, and useless to repeat: {quoted(earlier)}\n" if earlier else "")
        + f"Challenge up to {replies.MAX_CHALLENGES} marks where the picture itself bears the "
        "appeal out: the intent and the visible evidence for it, in at most 25 words, then the "
        "score that it deserves. If you have no such evidence, accept the marks.\n"
        f'Reply: {{"challenges":[["<target>",{mark_row(case)}]],"accepts":false}}'
    )

    def read(reply: Any) -> said.Defense:
        challenges, struck = challenges_from(((c.target, c) for c in reply.challenges), case)
        repeats = [c for c in challenges if any(_repeats(c, argument) for argument in task.earlier)]
        fresh = [challenge for challenge in challenges if challenge not in repeats]
        return said.Defense(accepts=reply.accepts, challenges=fresh, struck=struck + repeats)

    shape = replies.defense_reply(task.genre, tuple(task.standing.scores), len(case.pictures))
    return Question("defense", task.genre, text, shape, read)


@question_for.register
def _reassessment(task: tasks.Reassess, case: Case) -> Question:
    disputes = disputes_of(task.proposal, task.objection, None, case, sides=("jury", "defender"))
    text = (
        f"You are the Evaluator of an appeal. In dispute: {quoted(disputes)}\n"
        "Score each afresh from the picture, up or down. An intent counts only as far as the "
        "picture achieves it. Say why, in at most 25 words; upheld, partly_upheld or rejected; "
        'then the score.\nReply: {"rulings":{"<target>":["<why>","<ruling>",<score>],…}}'
    )

    def read(reply: Any) -> said.Arbitration:
        return said.Arbitration(subtype=task.proposal.subtype, rulings=rulings_from(reply))

    shape = replies.arbitration_reply(task.genre, tuple(disputes))
    claims = [challenge.finding for challenge in task.objection.challenges]
    return Question("reassessment", task.genre, text, shape, read, claims=claims)


def _repeats(challenge: said.Challenge, earlier: Argument) -> bool:
    alike = SequenceMatcher(None, challenge.finding.text.casefold(), earlier.challenge.casefold())
    return challenge.target == earlier.target and alike.ratio() > 0.8
