"""Tools are offered in the prompt and called in the reply, so they work on any protocol."""

from dataclasses import replace
from typing import Any

from venus.case import Case
from venus.jurors.questions.base import Question
from venus.jurors.replies import look_or, region_of
from venus.statements import Look, Statement
from venus.tasks import Task

CHECKPOINT = 4
"""After this many looks, and each multiple, the juror is asked whether to go on."""

_OFFER = (
    "\nOr, only if you cannot tell, look first: "
    '{{"look":{{"why":"…","tool":"…","box":[…]{photo}}}}}'
    "\nTools: crop (100%), histogram, sharpness, noise, lines (horizon, verticals), color, exif"
)
_CHECKPOINT = "\nCheckpoint: answer now, unless you can say which score one more look would change."


def with_tools(question: Question, task: Task[Any], case: Case) -> Question:
    if not task.may_look:
        return question
    text = question.text + _OFFER.format(photo=',"photo":1' if case.group else "")
    if task.looks and len(task.looks) % CHECKPOINT == 0:
        text += _CHECKPOINT

    def read(step: Any) -> Statement:
        if step.answer:
            return question.read(step.answer)
        look = step.look
        return Look(
            reason=look.why, tool=look.tool, region=region_of(look.box), photo=look.photo - 1
        )

    return replace(
        question, text=text, shape=look_or(question.shape, len(case.pictures)), read=read
    )
