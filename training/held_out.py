"""What the judge's thresholds do on training photos that the networks in use did not see.

python -m training.held_out FOLDER   # after training.fit
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from unittest.mock import patch

import numpy as np
from PIL import Image

from benchmarks.judge import review
from benchmarks.spoiled import SPOILS, TILTS, is_dropped
from tests.judge.spoiling import picture_of, tilted
from training.corpus import FOLDS, Entry, corpus
from venus.engine import Engine
from venus.imaging import Picture
from venus.imaging.measuring import networks
from venus.jurors.builtin import diagnosis
from venus.statements import Fault

KINDS: tuple[Fault, ...] = ("overexposed", "underexposed", "cast", "tilt")


def claims_on(entry: Entry, number: int) -> Iterator[tuple[str, Fault, Picture]]:
    """On the photo as it is, and on one copy for each fault, spoiled in each way by turns."""
    photo = Image.open(entry.file)
    photo.thumbnail((1024, 1024))
    sound = picture_of(photo)
    for kind in KINDS:
        if kind in entry.labels:
            continue
        yield "false", kind, sound
        if kind == "cast" and "dusk" in entry.labels:
            yield "false, at dusk", kind, sound
        if kind != "tilt":
            spoils = [spoil for fault, spoil in SPOILS.values() if fault == kind]
            yield "true", kind, picture_of(spoils[number % len(spoils)](photo))
        for shown in entry.labels & {"horizon", "upright"} if kind == "tilt" else ():
            for degrees in TILTS[number % 2 :: 4]:
                yield f"true, {shown}", kind, picture_of(tilted(photo, degrees))


def main(folder: Path) -> None:
    engine = Engine()
    outcomes: dict[str, list[tuple[bool, bool, bool]]] = defaultdict(list)
    for number, entry in enumerate(corpus(folder)):
        with np.load(folder / f"without-{number % FOLDS}.npz") as stored:
            arrays = {name: array.astype(np.float32) for name, array in stored.items()}
        with patch.object(networks, "_stored", return_value=arrays):
            for truth, kind, picture in claims_on(entry, number):
                named = any(finding.kind == kind for finding in review(engine, picture).findings)
                unseen = kind in diagnosis.named(picture.measurements)
                outcomes[f"{kind}, {truth}"].append((named, unseen, is_dropped(picture, kind)))
    print(f"{'Claim':22} photos   named  with no image model  dropped")
    for claim, rows in sorted(outcomes.items()):
        shares = np.mean(rows, axis=0)
        print(f"{claim:22} {len(rows):6} {shares[0]:7.1%} {shares[1]:20.1%} {shares[2]:8.1%}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
