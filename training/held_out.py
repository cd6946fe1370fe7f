"""What the judge's thresholds do on training photos that the networks in use did not see.

python -m training.held_out FOLDER   # after training.fit
"""

import sys
from collections import defaultdict
from pathlib import Path
from statistics import fmean
from unittest.mock import patch

import numpy as np
from PIL import Image

from benchmarks.spoiled import SPOILS
from tests.judge.spoiling import picture_of
from training.corpus import FOLDS, Entry, corpus
from venus.imaging.measuring import networks
from venus.jurors.builtin import check_claim
from venus.region import Region
from venus.statements import Check, Fault

KINDS: tuple[Fault, ...] = ("overexposed", "underexposed", "cast", "tilt")


def checks_of(entry: Entry, number: int) -> dict[str, Check]:
    """On the photo as it is, and on one copy for each fault, spoiled in each way by turns."""
    photo = Image.open(entry.file)
    photo.thumbnail((1024, 1024))
    sound, checks = picture_of(photo).measurements, {}
    for kind in KINDS:
        if kind in entry.labels:
            continue
        checks[f"{kind}, false"] = check_claim(sound, kind, Region())
        if kind != "tilt" or entry.labels & {"horizon", "upright"}:
            spoils = [spoil for fault, spoil in SPOILS.values() if fault == kind]
            copy = picture_of(spoils[number % len(spoils)](photo))
            checks[f"{kind}, true"] = check_claim(copy.measurements, kind, Region())
    return checks


def main(folder: Path) -> None:
    claims: dict[str, list[Check]] = defaultdict(list)
    for number, entry in enumerate(corpus(folder)):
        with np.load(folder / f"without-{number % FOLDS}.npz") as stored:
            arrays = {name: array.astype(np.float32) for name, array in stored.items()}
        with patch.object(networks, "_stored", return_value=arrays):
            for claim, check in checks_of(entry, number).items():
                claims[claim].append(check)
    print(f"{'Claim':20} photos confirmed dropped")
    for claim, checks in sorted(claims.items()):
        confirmed, dropped = (fmean(c == k for c in checks) for k in ("confirmed", "contradicted"))
        print(f"{claim:20} {len(checks):6} {confirmed:9.1%} {dropped:7.1%}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
