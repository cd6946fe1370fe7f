"""The parts of the report."""

from typing import Any

from pydantic import ValidationError

from venus import statements as said
from venus import tasks
from venus.case import Case, photo_target
from venus.edit import Edit
from venus.jurors import replies
from venus.jurors.prompts import quoted
from venus.jurors.questions.base import Question, question_for
from venus.jurors.questions.marks import (
    marks_of,
)
from venus.jurors.reading import InvalidReply
from venus.region import Region

_EDIT = (
    '\nIf an edit would help this file, add "edit" with any of crop (box), rotate (° clockwise), '
    "exposure (EV), contrast, temperature (±100)."
)
_TOPICS = {
    "strengths": "what works and why. Others cover faults and fixes",
    "weaknesses": "what holds the work back and why. Others cover strengths and fixes",
    "joint": "how the series holds together, and which photo is its weakest link",
    "compare": "what separates the best photo from the others",
}


@question_for.register
def _prose(task: tasks.Write, case: Case) -> Question:
    topic = _TOPICS[case.group if task.topic == "group" and case.group else task.topic]
    text = (
        f"{_outcome(task.outcome, case)}\nIn about 60 words, tell the photographer {topic}. "
        'Be specific, add no new fault and quote no score.\nReply: {"text":"…"}'
    )

    def read(reply: Any) -> said.Prose:
        return said.Prose(text=_without_dropped(reply.text, task.outcome))

    return Question(task.topic, task.outcome.genre, text, replies.ProseReply, read)


@question_for.register
def _advice(task: tasks.Advise, case: Case) -> Question:
    habits = ""
    if case.habits:
        habits = (
            f"Their habits, to take up if they show here, with no word of their other "
            f"photos: {quoted(case.habits)}\n"
        )
    text = (
        f"{_outcome(task.outcome, case)}\n{habits}Give the two changes that would help most "
        "next time, best first: each one concrete act, in about 28 words, unnumbered.\n"
        'Reply: {"fixes":["…","…"]}'
    )
    if not case.group:
        text += _EDIT

    def read(reply: Any) -> said.Advice:
        fixes = [said.Fix(text=_without_dropped(fix, task.outcome)) for fix in reply.fixes]
        return said.Advice(fixes=fixes, edit=_edit(reply.edit))

    return Question("advice", task.outcome.genre, text, replies.AdviceReply, read)


@question_for.register
def _photo_notes(task: tasks.NotePhotos, case: Case) -> Question:
    photos = tuple(map(photo_target, range(len(case.pictures))))
    text = (
        f"{_outcome(task.outcome, case)}\nComment on each photo in about 20 words, then score it."
        f"\nTargets: {', '.join(photos)}\n"
        'Reply: {"photos":{"<target>":["<comment>",<score>],…}}'
    )

    def read(reply: Any) -> said.PhotoNotes:
        return said.PhotoNotes(notes=[said.PhotoNote(**dict(note)) for _, note in reply.photos])

    return Question("photo_notes", task.outcome.genre, text, replies.notes_reply(photos), read)


def _outcome(outcome: tasks.Outcome, case: Case) -> str:
    text = f"The jury found: {quoted(marks_of(outcome.scores, outcome.findings, case))}"
    if outcome.dropped:
        text += (
            f"\nChecked and found untrue, so never say: {quoted([f.text for f in outcome.dropped])}"
        )
    return text


def _without_dropped(text: str, outcome: tasks.Outcome) -> str:
    for claim in outcome.dropped:
        # A claim of a word or two may turn up in a sentence that denies it.
        if len(words := claim.text.casefold().strip(".。")) > 12 and words in text.casefold():
            raise InvalidReply(f"it repeats a claim that was found untrue: {claim.text}")
    return text


def _edit(reply: replies.EditReply | None) -> Edit | None:
    """One that cannot be applied is as good as one that does not help."""
    if reply is None:
        return None
    crop = replies.region_of(reply.crop)
    try:
        return Edit(
            **reply.model_dump(exclude={"crop"}, exclude_none=True),
            crop=None if crop == Region() else crop,
        )
    except ValidationError:
        return None
