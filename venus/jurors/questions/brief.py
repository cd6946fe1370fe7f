"""Drafting a brief, checking the draft, and marking a photo against it."""

from typing import Annotated, Any, Literal

from pydantic import Field, ValidationError

from venus import statements as said
from venus import tasks
from venus.brief import Basis, Brief
from venus.case import Case
from venus.jurors import replies
from venus.jurors.prompts import quoted
from venus.jurors.questions.base import Question, question_for
from venus.jurors.reading import InvalidReply, problems_in
from venus.jurors.replies import Line, Reply
from venus.region import Fraction
from venus.text import LANGUAGES


class _Criterion(Reply):
    name: Line
    description: Line
    basis: Basis
    weight: int


class _Rules(Reply):
    min_long_edge: int | None = None
    max_long_edge: int | None = None
    min_megapixels: float | None = None
    taken_from: str | None = None
    taken_until: str | None = None
    palette: Literal["color", "monochrome"] | None = None
    entries_per_entrant: int | None = None


class _Draft(Reply):
    criteria: list[_Criterion]
    rules: _Rules = _Rules()
    implied: list[Line] = []


class _Check(Reply):
    gaps: Annotated[list[Line], Field(max_length=12)]
    score: Fraction


@question_for.register
def _draft(task: tasks.DraftBrief, case: Case) -> Question:
    text = f"You are the Generator. A call for photographs: {quoted({'call': task.words})}\n"
    if task.earlier:
        text += f"Your last draft, with the open points to mend: {_dump(task.earlier)}\n"
    text += (
        f"Turn it into a brief, written in {LANGUAGES[case.language]}. Invent no requirement.\n"
        "criteria: 2 to 6, with weights that add up to 100. Basis is overall (strength as a "
        "photograph), technical, composition, light, color, or content (theme, subject, mood).\n"
        "rules: only those stated outright, from min_long_edge and max_long_edge (pixels), "
        "min_megapixels, taken_from and taken_until (YYYY-MM-DD), palette (color or monochrome), "
        "entries_per_entrant.\n"
        "implied: other constraints, stated or not, that one could check by looking at an entry.\n"
        'Reply: {"criteria":[{"name":"…","description":"…","basis":"…","weight":0}],"rules":{},'
        '"implied":["…"]}'
    )

    def read(reply: Any) -> said.Draft:
        try:
            return said.Draft(brief=Brief(words=task.words, **reply.model_dump()))
        except ValidationError as error:
            raise InvalidReply(problems_in(error)) from error

    return Question("draft", None, text, _Draft, read)


@question_for.register
def _check(task: tasks.CheckBrief, case: Case) -> Question:
    text = (
        f"You are the Evaluator. An organizer's call: {quoted({'call': task.brief.words})}\n"
        f"A brief drawn from it: {_dump(task.brief)}\n"
        f"In {LANGUAGES[case.language]}, list what the brief misses, invents or leaves ambiguous. "
        "Then score from 0 to 1 how completely a jury could judge by it alone.\n"
        'Reply: {"gaps":["…"],"score":0.0}'
    )
    return Question(
        "completeness", None, text, _Check, lambda reply: said.Completeness(**dict(reply))
    )


@question_for.register
def _weighing(task: tasks.Weigh, case: Case) -> Question:
    brief = task.brief
    asked = {f"criterion_{i + 1}": i for i, c in enumerate(brief.criteria) if c.basis == "content"}
    given = {
        "criteria": {
            key: f"{brief.criteria[i].name}. {brief.criteria[i].description}"
            for key, i in asked.items()
        },
        "constraints": dict(enumerate(brief.implied, 1)),
        "call": brief.words,
    }
    text = (
        f"Hold the work to this brief: {quoted(given)}\n"
        "For each criterion say what you see, in at most 10 words, then score it. List the numbers "
        "of any constraints that it visibly breaches.\n"
        'Reply: {"marks":{"<criterion key>":["<why>",<score>],…},"breaches":[]}'
    )

    def read(reply: Any) -> said.Weighing:
        marks = {asked[key]: said.Answer(reason=m.why, score=m.score) for key, m in reply.marks}
        breaches = [number - 1 for number in reply.breaches if 0 < number <= len(brief.implied)]
        return said.Weighing(marks=marks, breaches=breaches)

    return Question("weighing", task.genre, text, replies.weighing_reply(tuple(asked)), read)


def _dump(brief: Brief) -> str:
    return quoted(brief.model_dump(mode="json", exclude={"words"}, exclude_none=True))
