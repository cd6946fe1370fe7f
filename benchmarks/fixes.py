"""Does the offered edit bring a spoiled photo closer to its original?

python -m benchmarks.fixes
"""

import asyncio
from collections import Counter

import numpy as np
from PIL import Image

from benchmarks.judge import QUALITY
from benchmarks.spoiled import SPOILS, WITH_A_HORIZON
from tests.judge.spoiling import picture_of
from venus import Engine
from venus.edit import Edit
from venus.imaging.editing import apply_edit
from venus.jurors.builtin import is_monochrome
from venus.statements import Fault

MENDED_BY: dict[Fault, tuple[str, ...]] = {
    "underexposed": ("exposure",),
    "overexposed": ("exposure",),
    "cast": ("temperature", "tint"),
    "tilt": ("rotate",),
}


def is_closer(name: str, edit: Edit, copy: Image.Image, original: Image.Image) -> bool:
    """By mean difference in levels or, for a tilt, by the angle that is left."""
    if edit.rotate:
        spoiled_by = float(name.removeprefix("tilt ").removesuffix("°"))
        return abs(spoiled_by - edit.rotate) < abs(spoiled_by)
    mended, spoiled, truth = (
        np.asarray(i, float) for i in (apply_edit(copy, edit), copy, original)
    )
    return bool(np.abs(mended - truth).mean() < np.abs(spoiled - truth).mean())


async def main() -> None:
    engine = Engine()
    spoils = {name: spoil for name, spoil in SPOILS.items() if spoil[0] in MENDED_BY}
    counts: dict[str, Counter[str]] = {name: Counter() for name in spoils}
    for path in sorted((QUALITY / "sample" / "images").iterdir()):
        original = Image.open(path).convert("RGB")
        original.thumbnail((1024, 1024))
        monochrome = is_monochrome(picture_of(original).measurements)
        for name, (kind, spoil) in spoils.items():
            if (kind == "tilt" and path.stem not in WITH_A_HORIZON) or (
                kind == "cast" and monochrome
            ):
                continue
            copy = spoil(original)
            picture = picture_of(copy)
            fixes = await engine.try_fixes(picture, await engine.review(picture))
            edits = [
                f.edit for f in fixes if f.edit and any(getattr(f.edit, a) for a in MENDED_BY[kind])
            ]
            closer = bool(edits) and is_closer(name, edits[0], copy, original)
            counts[name].update(copies=1, offered=bool(edits), closer=closer)
    print(f"{'':12} copies  offered  closer")
    for name, count in counts.items():
        print(f"{name:12} {count['copies']:6} {count['offered']:8} {count['closer']:7}")


if __name__ == "__main__":
    asyncio.run(main())
