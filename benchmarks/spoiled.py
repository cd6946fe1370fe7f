"""Fault detection, on the sample photos spoiled in known ways and amounts.

python -m benchmarks.spoiled
"""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import get_args

from PIL import Image

from benchmarks.judge import QUALITY, review
from tests.judge.spoiling import blurred, exposed, noisy, picture_of, tilted, tinted
from venus.engine import Engine
from venus.jurors.builtin import check_claim, is_monochrome
from venus.region import Region
from venus.statements import Fault

SPOILS: dict[str, tuple[Fault, Callable[[Image.Image], Image.Image]]] = {
    **{f"blur {r} px": ("soft_focus", partial(blurred, radius=r)) for r in (1.5, 3, 8)},
    **{f"levels x{g}": ("underexposed", partial(exposed, gain=g)) for g in (0.6, 0.4, 0.2)},
    **{f"levels x{g}": ("overexposed", partial(exposed, gain=g)) for g in (1.6, 2.5)},
    **{f"noise {d}": ("noise", partial(noisy, deviation=d)) for d in (8, 15, 30)},
    "warm cast": ("cast", partial(tinted, gains=(1.2, 1, 0.75))),
    "cool cast": ("cast", partial(tinted, gains=(0.78, 1, 1.2))),
    "green cast": ("cast", partial(tinted, gains=(0.88, 1.15, 0.88))),
    **{f"tilt {d}°": ("tilt", partial(tilted, degrees=d)) for d in (3, -4, 7)},
}

# Model-labelled, from looking at each photo.
WITH_A_HORIZON = {"pier-at-dusk", "flower-meadow", "windswept-tree", "football"}
OWN_FAULTS = {
    "buttercup": {"soft_focus", "underexposed"},
    "flower-meadow": {"soft_focus", "underexposed"},
    "coral": {"cast"},
    "woman-in-hat": {"noise"},
}


def main() -> None:
    engine = Engine()
    counts: dict[str, Counter[str]] = {name: Counter() for name in SPOILS}
    false_claims: Counter[str] = Counter()
    wrongly_faulted = []
    paths = sorted((QUALITY / "sample" / "images").iterdir())
    for path in paths:
        image = Image.open(path).convert("RGB")
        picture = picture_of(image)
        original = review(engine, picture)
        own = OWN_FAULTS.get(path.stem, set())
        if invented := {finding.kind for finding in original.findings if finding.kind} - own:
            wrongly_faulted.append(f"{path.stem} ({', '.join(sorted(invented))})")
        for kind in set(get_args(Fault)) - own:
            false_claims[kind] += 1
            check = check_claim(picture.measurements, kind, Region())
            false_claims[f"{kind} dropped"] += check == "contradicted"
            if kind == "tilt" and path.stem in WITH_A_HORIZON:
                false_claims["horizon dropped"] += check == "contradicted"

        for name, (kind, spoil) in SPOILS.items():
            if kind == "tilt" and path.stem not in WITH_A_HORIZON:
                continue
            # A tint on a black-and-white photo is a toning, which is no fault.
            if kind == "cast" and is_monochrome(picture.measurements):
                continue
            copy = picture_of(spoil(image))
            verdict = review(engine, copy)
            counts[name].update(
                copies=1,
                named=any(finding.kind == kind for finding in verdict.findings),
                lower_total=(verdict.total or 0) < (original.total or 0),
                lower_technical=verdict.technical < original.technical,
                true_claim_kept=check_claim(copy.measurements, kind, Region()) != "contradicted",
            )

    columns = ["copies", "named", "lower_total", "lower_technical", "true_claim_kept"]
    print(f"{'':12}", *columns)
    for name, count in counts.items():
        print(f"{name:12}", *(f"{count[column]:{len(column)}}" for column in columns))
    print(f"Given a fault they lack: {len(wrongly_faulted)} of {len(paths)}", *wrongly_faulted)
    for kind in get_args(Fault):
        dropped = false_claims[f"{kind} dropped"]
        print(f"False {kind} claims dropped: {dropped} of {false_claims[kind]}")
    print(f"Of those, with a horizon: {false_claims['horizon dropped']} of {len(WITH_A_HORIZON)}")


if __name__ == "__main__":
    main()
