"""A panel's later turns. A juror learns what the Reviewers saw, and nothing of who."""

from typing import Any

from venus import statements as said
from venus import tasks
from venus.case import Case
from venus.jurors import replies
from venus.jurors.prompts import quoted
from venus.jurors.questions.base import Question, question_for
from venus.jurors.questions.marks import marks_of


@question_for.register
def _position(task: tasks.Reconsider, case: Case) -> Question:
    own, *others = (marks_of(p.scores, p.findings, case) for p in (task.own, *task.others))
    disputes = {t: {"you": own[t], "others": [marks[t] for marks in others]} for t in task.targets}
    text = (
        f"You are a Reviewer, and the panel is far apart: {quoted(disputes)}\n"
        + (f"The others have since said: {quoted(task.heard)}\n" if task.heard else "")
        + "You may change your position once. Do so only for something in the picture that you "
        "had missed, never to agree. Say why in at most 25 words, then give each score, changed "
        'or not.\nReply: {"why":"…","scores":{"<target>":0.0,…}}'
    )

    def read(reply: Any) -> said.Position:
        moved = {
            target: score for target, score in reply.scores if score != task.own.scores[target]
        }
        return said.Position(reason=reply.why, scores=moved)

    return Question("position", task.genre, text, replies.position_reply(tuple(disputes)), read)


@question_for.register
def _verification(task: tasks.Verify, case: Case) -> Question:
    claims = [[number, case.target_of(c), c.text] for number, c in enumerate(task.claims, 1)]
    text = (
        f"You are the Critic. Reviewers claim: {quoted({'claims': claims})}\n"
        "List the numbers of those that describe something which is not in its crop. An opinion "
        'that you do not share is not absent.\nReply: {"absent":[]}'
    )

    def read(reply: Any) -> said.Verification:
        return said.Verification(
            absent=[c for n, c in enumerate(task.claims, 1) if n in reply.absent]
        )

    return Question(
        "verification", task.genre, text, replies.VerificationReply, read, claims=task.claims
    )
