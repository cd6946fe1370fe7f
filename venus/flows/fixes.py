"""Edits are tried before they are offered: applied, measured, and judged again."""

import asyncio
import math
from collections.abc import Iterator
from dataclasses import replace
from io import BytesIO

import numpy as np
from PIL import Image

from venus.edit import Edit
from venus.imaging import Picture, encode_jpeg
from venus.imaging.editing import GAMMA, GREEN, WARMTH, apply_edit
from venus.imaging.measurements import GRID, Measurements, measure
from venus.jurors.builtin import BuiltinJudge, diagnosis
from venus.jurors.builtin.debate import total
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
    for purpose, edits, least in _trials(picture.measurements, verdict):
        for edit in edits:
            if not edit.steps:
                continue
            edited = await asyncio.to_thread(_edited, picture, edit)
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


def _trials(m: Measurements, verdict: Verdict) -> Iterator[_Trial]:
    # What was measured is worth a try even if no juror brought it up.
    measured = {kind for kind, severity in diagnosis.severities(m).items() if severity >= 1}
    faults = {finding.kind for finding in verdict.findings} | measured
    if diagnosis.is_blank(m):
        return
    if "underexposed" in faults:
        stops = GAMMA * math.log2(245 / max(m.tones.peak, m.tones.white, 1))
        yield Phrase("Brighten it"), _exposures(min(max(stops, 0.3), 4)), 0.1
    if "overexposed" in faults:
        stops = min(0.7 + 2.5 * m.tones.clipped, 2)
        yield Phrase("Darken it, though what is burnt out stays empty"), _exposures(-stops), 0.1
    if "cast" in faults:
        tint = diagnosis.cast_tint(m)
        edits = [
            Edit(
                temperature=_slider(-share * tint.warm / WARMTH),
                tint=_slider(share * tint.green / GREEN),
            )
            for share in (1, 0.6)
        ]
        yield Phrase("Correct the white balance"), edits, 0.1
    if "tilt" in faults and (line := diagnosis.tilted_line(m)):
        yield Phrase("Straighten it"), [Edit(rotate=round(line.angle, 1))], 0.1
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
    small = Image.open(BytesIO(picture.jpeg))
    image = apply_edit(small, edit)
    old, new = picture.measurements, measure(image, np.asarray(image.convert("L")))
    # No edit mends focus or noise, which were measured on real pixels.
    noise = old.detail.noise * 2 ** (edit.exposure / GAMMA)
    kept: dict[str, object] = {
        "width": round(old.width * image.width / small.width),
        "height": round(old.height * image.height / small.height),
        "detail": old.detail.model_copy(update={"noise": noise, "interest": new.detail.interest}),
    }
    if not (edit.crop or edit.rotate):
        # A burnt area that is darkened stops glaring but stays empty, so half of it still counts.
        blown = [
            max(was // 2, now) for was, now in zip(old.tones.blown, new.tones.blown, strict=True)
        ]
        kept["tones"] = new.tones.model_copy(update={"blown": blown})
    measurements = new.model_copy(update=kept)
    return replace(picture, measurements=measurements, jpeg=encode_jpeg(image), embedding=None)
