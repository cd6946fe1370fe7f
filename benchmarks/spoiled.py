"""Fault detection, on the sample photos spoiled in known ways and amounts.

python -m benchmarks.spoiled
"""

from collections import defaultdict
from collections.abc import Callable, Container, Iterator
from functools import partial
from statistics import fmean
from typing import NamedTuple, get_args

from PIL import Image, ImageStat

from benchmarks.findings import Finding, conclude
from benchmarks.judge import QUALITY, review
from tests.judge.spoiling import blurred, exposed, noisy, picture_of, tilted, tinted
from venus.engine import Engine
from venus.imaging import Picture
from venus.jurors.builtin import check_claim
from venus.region import Region
from venus.statements import Fault

KINDS: tuple[Fault, ...] = get_args(Fault)
SPOILS: dict[str, tuple[Fault, Callable[[Image.Image], Image.Image]]] = {
    **{f"blur {r} px": ("soft_focus", partial(blurred, radius=r)) for r in (1.5, 3, 8)},
    **{f"levels x{g}": ("underexposed", partial(exposed, gain=g)) for g in (0.6, 0.4, 0.2)},
    **{f"levels x{g}": ("overexposed", partial(exposed, gain=g)) for g in (1.6, 2.5)},
    **{f"noise {d}": ("noise", partial(noisy, deviation=d)) for d in (8, 15, 30)},
    "warm cast": ("cast", partial(tinted, gains=(1.2, 1, 0.75))),
    "cool cast": ("cast", partial(tinted, gains=(0.78, 1, 1.2))),
    "green cast": ("cast", partial(tinted, gains=(0.88, 1.15, 0.88))),
}
TILTS = (3, -3, 4, -4, 5, -5, 7, -7, 9, -9)
"""The slopes at which a horizon is left, in degrees counterclockwise."""

# Model-labelled, from looking at each photo. Slopes were read off a grid, to the degree.
HORIZONS = {"pier-at-dusk": 0, "football": 0, "flower-meadow": 1, "windswept-tree": -3}
OWN_FAULTS = {
    "buttercup": {"soft_focus", "underexposed"},
    "flower-meadow": {"soft_focus", "underexposed"},
    "coral": {"cast"},
    "woman-in-hat": {"noise"},
}
AS_IF_LEVEL = "tilt, own slope ignored"
"""Turned by 3°, -4° and 7°, which can leave a sloping horizon level. Shown, but held to no bar."""


class Copy(NamedTuple):
    group: str
    name: str
    kind: Fault
    image: Image.Image
    degrees: float = 0


class Tally:
    """How often each thing held."""

    def __init__(self) -> None:
        self.outcomes: dict[str, list[bool]] = defaultdict(list)

    def add(self, held: bool, *names: str) -> None:
        for name in names:
            self.outcomes[name].append(held)

    def row(self, name: str, least: float | None = None) -> Finding:
        outcomes = self.outcomes[name]
        measured = f"{sum(outcomes)} of {len(outcomes)} ({fmean(outcomes):.0%})"
        if least is None:
            return Finding(name, measured)
        return Finding(name, measured, f"{least:.0%} or more", fmean(outcomes) >= least)


def originals() -> Iterator[tuple[str, Image.Image]]:
    for path in sorted((QUALITY / "sample" / "images").iterdir()):
        yield path.stem, Image.open(path).convert("RGB")


def copies(photo: str, image: Image.Image, kinds: Container[Fault]) -> Iterator[Copy]:
    # Black and white that is warmed is sepia, which is no fault.
    gray = ImageStat.Stat(image.convert("HSV")).mean[1] < 10
    for name, (kind, spoil) in SPOILS.items():
        if kind in kinds and not (name == "warm cast" and gray):
            yield Copy(kind, name, kind, spoil(image))
    if photo in HORIZONS:
        for slope in TILTS:
            turned = tilted(image, slope - HORIZONS[photo])
            yield Copy("tilt", f"tilt {slope}°", "tilt", turned, slope)
        for turn in (3, -4, 7):
            yield Copy(AS_IF_LEVEL, f"turned {turn}°", "tilt", tilted(image, turn), turn)


def is_dropped(picture: Picture, kind: Fault) -> bool:
    return check_claim(picture.measurements, kind, Region(), picture.embedding) == "contradicted"


def main() -> None:
    engine, tally = Engine(), Tally()
    for photo, image in originals():
        picture = picture_of(image)
        original = review(engine, picture)
        own = OWN_FAULTS.get(photo, set())
        if invented := {finding.kind for finding in original.findings if finding.kind} - own:
            print(f"{photo}: given {', '.join(sorted(invented))}")
        tally.add(not invented, "Originals given no fault that they lack")
        for kind in set(KINDS) - own:
            names = [f"False claims dropped: {kind}", "False claims dropped, measurable or not"]
            # With no horizon, tilt may be beyond measuring, and the check must then say so.
            if kind != "tilt" or photo in HORIZONS:
                names.append("False measurable claims dropped")
            tally.add(is_dropped(picture, kind), *names)

        for copy in copies(photo, image, KINDS):
            spoiled = picture_of(copy.image)
            verdict = review(engine, spoiled)
            named = any(finding.kind == copy.kind for finding in verdict.findings)
            if not named:
                print(f"{photo}, {copy.name}: not named")
            tally.add(named, f"Named: {copy.group}")
            if copy.group != AS_IF_LEVEL:
                tally.add((verdict.total or 0) < (original.total or 0), f"Total lower: {copy.kind}")
                kept = not is_dropped(spoiled, copy.kind)
                tally.add(kept, "True claims kept", f"True claims kept: {copy.kind}")

    details = ("Total lower", "True claims kept", "False claims dropped")
    conclude(
        "Finding faults",
        [
            *(tally.row(f"Named: {kind}", 0.9) for kind in KINDS),
            tally.row("Originals given no fault that they lack", 0.9),
            tally.row("False measurable claims dropped", 0.9),
            tally.row("True claims kept", 0.95),
            tally.row(f"Named: {AS_IF_LEVEL}"),
            tally.row("False claims dropped, measurable or not"),
            *(tally.row(f"{detail}: {kind}") for detail in details for kind in KINDS),
        ],
    )


if __name__ == "__main__":
    main()
