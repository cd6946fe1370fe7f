"""Prose is written once, when the debate is over, and all its parts side by side."""

import asyncio
from dataclasses import replace
from typing import TypedDict

from venus.case import photo_target
from venus.flows.hearing import Hearing
from venus.statements import Fix, PhotoNote
from venus.tasks import Advise, NotePhotos, Outcome, Write
from venus.text import joined


class Report(TypedDict):
    critique: str
    fixes: list[Fix]
    summary: str | None
    photo_notes: list[PhotoNote] | None


async def write_report(hearing: Hearing, outcome: Outcome) -> Report:
    case = hearing.case
    writes = [Write(outcome=outcome, topic="strengths"), Write(outcome=outcome, topic="weaknesses")]
    if case.group:
        writes.append(Write(outcome=outcome, topic="group"))
    async with asyncio.TaskGroup() as group:
        prose = [group.create_task(replace(hearing, part=w.topic).ask(w)) for w in writes]
        advice = group.create_task(replace(hearing, part="fixes").ask(Advise(outcome=outcome)))
        notes = None
        if case.group and case.photo_notes:
            notes = (await replace(hearing, part="photos").ask(NotePhotos(outcome=outcome))).notes
    if notes and case.group == "compare":
        # The debate has already scored each photo, and a photo has only one score.
        notes = [
            PhotoNote(score=outcome.scores[photo_target(index)], comment=note.comment)
            for index, note in enumerate(notes)
        ]
    strengths, weaknesses, *summary = (task.result().text for task in prose)
    return Report(
        critique=joined(strengths, weaknesses, separator="\n\n"),
        fixes=advice.result().fixes,
        summary=summary[0] if summary else None,
        photo_notes=notes,
    )
