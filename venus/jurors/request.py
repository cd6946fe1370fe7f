"""Puts a question together with the pictures that go with it."""

from collections.abc import Sequence

from venus.case import Case
from venus.imaging.threads import on_pixels
from venus.imaging.tools import crops
from venus.jurors.prompts import CLERICAL_SYSTEM, exhibits, quoted, system_prompt
from venus.jurors.questions import Question
from venus.jurors.replies import schema_of
from venus.providers import Jpeg, ModelFault, Request
from venus.region import Region
from venus.statements import Finding, Look

_SCORING = {"proposal", "objection", "arbitration"}

Parts = list[str | Jpeg]


async def request_for(
    question: Question, looks: Sequence[Look], case: Case, faults: Sequence[ModelFault]
) -> Request:
    if question.genre:
        system, shared = system_prompt(question.genre, case.language), exhibits(case)
    else:
        system, shared = CLERICAL_SYSTEM, tuple(await on_pixels(_small_pictures, case))
    claims = [c for c in question.claims if c.region != Region() and c.check == "judgement"]
    evidence = await on_pixels(_claim_crops, claims, case) if claims else []
    if case.lessons and question.name in _SCORING:
        lessons = quoted([lesson.text for lesson in case.lessons])
        evidence.insert(
            0, f"Corrections of this jury on similar photos, to use where they apply: {lessons}"
        )
    text = f"Task: {question.name}\n{question.text}"
    invalid = [fault for fault in faults if fault.kind == "invalid"]
    if invalid:
        text += f"\nYour last reply was rejected: {quoted(str(invalid[-1].__cause__))}. Mend that."
    room = 900 + 120 * len(case.pictures)
    return Request(
        system=system,
        shared=shared,
        task=(*evidence, *await _sights(looks, case), text),
        schema=schema_of(question.shape) | {"title": question.name},
        enforce_schema=bool(invalid),
        max_tokens=room * 3 ** sum(fault.kind == "cut_off" for fault in faults),
    )


def _small_pictures(case: Case) -> Parts:
    return [
        part
        for number, picture in enumerate(case.pictures, 1)
        for part in (f"Photo {number}:", Jpeg(picture.thumb))
    ]


def _claim_crops(claims: Sequence[Finding], case: Case) -> Parts:
    """One crop for each region, labelled with the targets whose claims point at it."""
    parts: Parts = []
    for index, picture in enumerate(case.pictures):
        targets: dict[Region, list[str]] = {}
        for claim in claims:
            if claim.photo == index:
                targets.setdefault(claim.region, []).append(case.target_of(claim))
        for names, jpeg in zip(targets.values(), crops(picture, list(targets)), strict=True):
            parts += [f"Crop for {', '.join(names)}:", Jpeg(jpeg)]
    return parts


async def _sights(looks: Sequence[Look], case: Case) -> Parts:
    parts: Parts = []
    first: dict[tuple[str, int, Region], int] = {}
    for number, look in enumerate(looks, 1):
        label = f"Your look {number} ({look.tool}, {quoted(look.reason)})"
        earlier = first.setdefault((look.tool, look.photo, look.region), number)
        if earlier != number:
            parts.append(f"{label}: the same as look {earlier}.")
            continue
        parts.append(f"{label}: {quoted(look.result)}")
        if look.tool == "crop":
            sight = await case.tools.use("crop", case.pictures[look.photo], look.region)
            parts.append(Jpeg(sight.jpeg))
    return parts
