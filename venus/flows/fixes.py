"""Edits are tried before they are offered: applied, measured, and judged again."""

from collections.abc import Iterator
from dataclasses import replace
from io import BytesIO

import numpy as np
from PIL import Image

from venus.edit import Edit
from venus.imaging import Picture, encode_jpeg
from venus.imaging.editing import GAMMA, GREEN, WARMTH, apply_edit
from venus.imaging.measurements import GRID, Measurements
from venus.imaging.measuring import color, detail, lean, light, lines, tones
from venus.imaging.threads import on_pixels
from venus.jurors.builtin import BuiltinJudge, diagnosis
from venus.jurors.builtin.debate import total
from venus.jurors.builtin.scene import scene_of
from venus.region import Region
from venus.statements import Advice, Fix
from venus.text import Phrase, joined
from venus.verdict import Verdict

MAX_OFFERED = 3
CLEAR_GAIN = 0.3
"""Any change moves the image model's score a little, so an edit that mends no fault needs this."""

_Trial = tuple[Phrase, list[Edit], float]
"""What it is for, the edits to try until one helps, and the least gain that counts."""


async def try_fixes(judge: BuiltinJudge, picture: Picture, verdict: Verdict) -> list[Fix]:
    """Those that help, best first. The built-in judge scores both sides, whoever judged."""
    await judge.embed(picture)
    before = total(picture, verdict.genre)
    fixes = []
    for purpose, edits, least in _trials(picture, verdict):
        for edit in edits:
            if not edit.steps:
                continue
            edited = await on_pixels(_edited, picture, edit)
            # The image model is most of the cost, so what measures worse is not shown to it.
            if total(edited, verdict.genre) < before:
                continue
            edited.embedding = None
            await judge.embed(edited)
            after = total(edited, verdict.genre)
            if round(after - before, 1) >= least:
                text = Phrase(
                    "{purpose}: {steps}.",
                    purpose=purpose,
                    steps=joined(*edit.steps, separator=", "),
                )
                fixes.append(Fix(text=text, edit=edit, before=before, after=after))
                break
    return sorted(fixes, key=lambda fix: -(fix.after or 0))[:MAX_OFFERED]


def _trials(picture: Picture, verdict: Verdict) -> Iterator[_Trial]:
    m = picture.measurements
    measured = diagnosis.named(m, scene_of(picture.embedding))
    # What was measured is worth a try even if no juror brought it up.
    faults = {finding.kind for finding in verdict.findings} | measured.keys()
    if diagnosis.is_blank(m):
        return
    if "underexposed" in faults:
        stops = diagnosis.stops_short(m)
        yield Phrase("Brighten it"), _exposures(min(max(stops, 0.3), 4)), 0.1
    if "overexposed" in faults:
        stops = min(max(m.light.stops, 0.5), 3)
        yield Phrase("Darken it, though what is burnt out stays empty"), _exposures(-stops), 0.1
    if "cast" in faults:
        tint = m.light.tint
        edits = [
            Edit(
                temperature=_slider(-share * tint.warm / WARMTH),
                tint=_slider(share * tint.green / GREEN),
            )
            for share in (1, 0.6)
        ]
        yield Phrase("Correct the white balance"), edits, 0.1
    if "tilt" in measured:
        yield Phrase("Straighten it"), [Edit(rotate=m.lean.angle)], 0.1
    if not faults & {"underexposed", "overexposed"} and m.tones.black > 40:
        yield Phrase("Give the tones more depth"), [Edit(contrast=45)], CLEAR_GAIN
    advised = [t.statement.edit for t in verdict.transcript if isinstance(t.statement, Advice)]
    if advised and advised[-1]:
        yield Phrase("The jury's own edit"), [advised[-1]], 0.1
    elif crop := _around_the_subject(m):
        yield Phrase("Crop closer"), [Edit(crop=crop)], CLEAR_GAIN


def _exposures(stops: float) -> list[Edit]:
    return [Edit(exposure=round(stops * share, 1)) for share in (1, 0.6)]


def _slider(value: float) -> int:
    return max(-100, min(round(value), 100))


def _around_the_subject(m: Measurements) -> Region | None:
    """Three quarters of each side, if all that stands out fits well inside."""
    interest = np.reshape(m.detail.interest, (GRID, GRID))
    rows, columns = np.nonzero(interest >= 0.5 * interest.max())
    if max(np.ptp(rows), np.ptp(columns)) >= GRID // 2:
        return None
    x, y = (np.clip((t.min() + t.max() + 1) / 2 / GRID - 0.375, 0, 0.25) for t in (columns, rows))
    return Region(x=round(x, 2), y=round(y, 2), width=0.75, height=0.75)


def _edited(picture: Picture, edit: Edit) -> Picture:
    """Only what the edit can change is measured again. The embedding is still the old one."""
    small = Image.open(BytesIO(picture.jpeg))
    image = apply_edit(small, edit)
    old, levels = picture.measurements, tones.measure(image)
    # No edit mends focus or noise, which were measured on real pixels.
    fine = old.detail.model_copy(update={"noise": old.detail.noise * 2 ** (edit.exposure / GAMMA)})
    new: dict[str, object] = {"color": color.measure(image), "light": light.measure(image)}
    if edit.crop or edit.rotate:
        new |= {
            "width": round(old.width * image.width / small.width),
            "height": round(old.height * image.height / small.height),
            "lines": lines.measure(image),
            "lean": lean.measure(image),
        }
        fine = fine.model_copy(update={"interest": detail.interest(image)})
    else:
        # A burnt area that is darkened stops glaring but stays empty, so half of it still counts.
        blown = [max(was // 2, now) for was, now in zip(old.tones.blown, levels.blown, strict=True)]
        levels = levels.model_copy(update={"blown": blown})
    measurements = old.model_copy(update={**new, "tones": levels, "detail": fine})
    return replace(picture, measurements=measurements, jpeg=encode_jpeg(image))
