"""Drafting a brief from an organizer's words, and holding a photo to one."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import fmean

from venus.brief import Brief, Rules
from venus.flows.hearing import Hearing, NoModel
from venus.genres import GENRES
from venus.imaging import Picture
from venus.jurors.builtin.diagnosis import is_monochrome
from venus.jurors.builtin.dimensions import dimension_for
from venus.statements import Weighing
from venus.tasks import CheckBrief, DraftBrief, Outcome, Weigh
from venus.text import Phrase
from venus.totals import BriefResult, CriterionMark

MAX_ROUNDS = 3
COMPLETE = 0.8
SIMPLE_WORDS = 120
"""A call of at most this many characters has too little in it for a draft to miss."""


async def draft_brief(hearing: Hearing, words: str) -> Brief:
    """A Generator drafts; an Evaluator sends the draft back until it is complete."""
    brief = None
    try:
        for number in range(1, MAX_ROUNDS + 1):
            heard = replace(hearing, round=number)
            brief = (await heard.ask(DraftBrief(words=words, earlier=brief))).brief
            if len(words) <= SIMPLE_WORDS:
                break
            check = await heard.ask(CheckBrief(brief=brief))
            brief = brief.model_copy(update={"open_points": check.gaps})
            if check.score >= COMPLETE:
                break
    except NoModel:
        if brief is None:
            return Brief.form_for(words)
        unchecked = Phrase("The model failed before this draft was complete. Read it with care.")
        return brief.model_copy(update={"open_points": [*brief.open_points, unchecked]})
    assert brief is not None
    return brief


async def weigh(hearing: Hearing, genre: str) -> Weighing | None:
    """What only a model can see: the brief's criteria of content, and its implied constraints."""
    brief = hearing.case.brief
    if brief is None or not (brief.implied or any(c.basis == "content" for c in brief.criteria)):
        return None
    try:
        return await hearing.ask(Weigh(genre=genre, brief=brief))
    except NoModel:
        return None


def result_under(
    brief: Brief,
    pictures: Sequence[Picture],
    outcome: Outcome,
    technical: float,
    weighings: Sequence[Weighing],
) -> BriefResult:
    marks = []
    for index, criterion in enumerate(brief.criteria):
        mark = CriterionMark(
            criterion=criterion, score=technical if criterion.basis == "technical" else None
        )
        if criterion.basis in ("composition", "light", "color"):
            mark = mark.model_copy(
                update={"dimension": dimension_for(outcome.genre, criterion.basis)}
            )
        elif answers := [
            weighing.marks[index] for weighing in weighings if index in weighing.marks
        ]:
            mark = CriterionMark(
                criterion=criterion, score=fmean(a.score for a in answers), reason=answers[0].reason
            )
        marks.append(mark)
    breached = sorted({index for weighing in weighings for index in weighing.breaches})
    result = BriefResult(
        version=brief.version,
        marks=marks,
        broken=[text for picture in pictures for text in broken_rules(brief.rules, picture)],
        questions=[
            *{text for picture in pictures for text in unchecked_rules(brief.rules, picture)},
            *(
                Phrase("It may go against the brief: {constraint}", constraint=brief.implied[i])
                for i in breached
            ),
        ],
    )
    return result.following(
        outcome.scores, GENRES[outcome.genre].total(outcome.subtype, outcome.scores)
    )


def broken_rules(rules: Rules, picture: Picture) -> Iterator[Phrase]:
    """All but `entries_per_entrant`, which takes the whole contest to check."""
    edge, megapixels = max(picture.width, picture.height), picture.width * picture.height / 1e6
    if rules.min_long_edge and edge < rules.min_long_edge:
        yield Phrase(
            "Its long edge is {edge} px, under {least}.", edge=edge, least=rules.min_long_edge
        )
    if rules.max_long_edge and edge > rules.max_long_edge:
        yield Phrase(
            "Its long edge is {edge} px, over {most}.", edge=edge, most=rules.max_long_edge
        )
    # Cameras are sold by a rounded figure: 12 megapixels may be 11.9.
    if rules.min_megapixels and megapixels < rules.min_megapixels * 0.98:
        yield Phrase(
            "It has {size:.1f} megapixels, under {least:g}.",
            size=megapixels,
            least=rules.min_megapixels,
        )
    if taken := picture.metadata.capture_time:
        day = taken.date()
        if rules.taken_from and day < rules.taken_from:
            yield Phrase(
                "It was taken on {day}, before {first}.", day=str(day), first=str(rules.taken_from)
            )
        if rules.taken_until and day > rules.taken_until:
            yield Phrase(
                "It was taken on {day}, after {last}.", day=str(day), last=str(rules.taken_until)
            )
    if rules.palette == "monochrome" and not is_monochrome(picture.measurements):
        yield Phrase("It is in color, and the brief asks for monochrome.")
    if rules.palette == "color" and is_monochrome(picture.measurements):
        yield Phrase("It is monochrome, and the brief asks for color.")


def unchecked_rules(rules: Rules, picture: Picture) -> Iterator[Phrase]:
    if (rules.taken_from or rules.taken_until) and not picture.metadata.capture_time:
        yield Phrase("The file does not say when it was taken, so its date could not be checked.")
