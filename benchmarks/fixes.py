"""Does the offered edit bring a spoiled photo closer to its original?

python -m benchmarks.fixes
"""

import asyncio

import numpy as np
from PIL import Image

from benchmarks.findings import Finding, conclude
from benchmarks.spoiled import AS_IF_LEVEL, Copy, Tally, copies, originals
from tests.judge.spoiling import picture_of
from venus import Engine
from venus.edit import Edit
from venus.imaging.editing import apply_edit
from venus.statements import Fault

MENDED_BY: dict[Fault, tuple[str, ...]] = {
    "underexposed": ("exposure",),
    "overexposed": ("exposure",),
    "cast": ("temperature", "tint"),
    "tilt": ("rotate",),
}


def is_closer(edit: Edit, copy: Copy, original: Image.Image) -> bool:
    """By mean difference in levels or, for a tilt, by the angle that is left."""
    if copy.kind == "tilt":
        return abs(copy.degrees - edit.rotate) < abs(copy.degrees)
    mended, spoiled, truth = (
        np.asarray(i, float) for i in (apply_edit(copy.image, edit), copy.image, original)
    )
    return bool(np.abs(mended - truth).mean() < np.abs(spoiled - truth).mean())


async def findings() -> list[Finding]:
    engine, tally = Engine(), Tally()
    for photo, original in originals():
        original.thumbnail((1024, 1024))
        for copy in copies(photo, original, MENDED_BY):
            picture, sliders = picture_of(copy.image), MENDED_BY[copy.kind]
            fixes = await engine.try_fixes(picture, await engine.review(picture))
            edits = [f.edit for f in fixes if f.edit and any(getattr(f.edit, s) for s in sliders)]
            closer = bool(edits) and is_closer(edits[0], copy, original)
            if not closer:
                print(f"{photo}, {copy.name}: {'no closer' if edits else 'no edit offered'}")
            tally.add(closer, copy.group)
    return [*(tally.row(kind, 0.8) for kind in MENDED_BY), tally.row(AS_IF_LEVEL)]


if __name__ == "__main__":
    conclude("Copies that the offered edit brings closer", asyncio.run(findings()))
