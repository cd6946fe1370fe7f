"""The built-in judge against people: agreement, fairness, genre, faults, speed and memory.

python -m benchmarks.judge [agreement|fairness|genre|faults|speed]
"""

import asyncio
import csv
import resource
import subprocess
import sys
import tempfile
import time
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import get_args

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tests.needs import ROOT
from venus.engine import Engine
from venus.genres import GENRES, genre_named
from venus.imaging import Picture, prepare
from venus.learning.agreement import spearman
from venus.statements import Fault
from venus.verdict import Verdict

QUALITY = ROOT.parent / "shared" / "quality"
EMBEDDINGS = Path(tempfile.gettempdir()) / "venus-benchmark-embeddings"

Numbers = NDArray[np.float64]


def review(engine: Engine, picture: Picture, genre: str | None = None) -> Verdict:
    """Embeddings are most of the time, so they are kept between runs."""
    kept = EMBEDDINGS / f"{picture.sha256}.npy"
    if kept.exists():
        picture.embedding = np.load(kept)
    verdict = engine.review_sync(picture, genre=genre)
    if picture.embedding is None:
        sys.exit("This benchmark needs the image model.")
    EMBEDDINGS.mkdir(exist_ok=True)
    np.save(kept, picture.embedding)
    return verdict


@cache
def reviewed(name: str) -> list[tuple[dict[str, str], Verdict]]:
    engine = Engine()
    with (QUALITY / name / "labels.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    return [(row, review(engine, prepare(QUALITY / name / "images" / row["file"]))) for row in rows]


def agreement() -> None:
    _agreement("oasis", "total within themes", "theme", lambda verdict: verdict.total)
    _agreement("biq2021", "technical", "file", lambda verdict: verdict.technical)


def _agreement(name: str, what: str, unit: str, score: Callable[[Verdict], float | None]) -> None:
    groups: dict[str, list[tuple[float | None, float]]] = {}
    for row, verdict in reviewed(name):
        groups.setdefault(row[unit], []).append((score(verdict), float(row["score"])))
    for parity, half in enumerate(["used for choosing", "held out"]):
        units = [np.array(g) for key, g in groups.items() if zlib.crc32(key.encode()) % 2 == parity]
        low, middle, high = np.quantile(np.concatenate(units)[:, 0], [0.05, 0.5, 0.95])
        if unit == "theme":
            units = [pairs - pairs.mean(axis=0) for pairs in units if len(pairs) >= 3]
        draws = np.random.default_rng(0).integers(len(units), size=(1000, len(units)))
        again = [spearman(*np.concatenate([units[n] for n in draw]).T) for draw in draws]
        print(
            f"{name}, {what}, {half}: Spearman {spearman(*np.concatenate(units).T):.3f} "
            f"(95%: {np.quantile(again, 0.025):.2f}-{np.quantile(again, 0.975):.2f}, "
            f"{sum(map(len, units))} photos); scores {low:.1f} / {middle:.1f} / {high:.1f} "
            "at 5% / 50% / 95%"
        )


def fairness() -> None:
    """On professionals' photos that people found sound, where no genre should lead."""
    sound = [
        verdict
        for row, verdict in reviewed("biq2021")
        if row["file"].startswith("ss03") and float(row["score"]) >= 0.7
    ]
    for key in GENRES:
        totals = [verdict.total or 0 for verdict in sound if verdict.genre == key]
        print(f"{key}: mean total {np.mean(totals):.1f} ({len(totals)} photos)")
    ranges = np.array([np.ptp(list(verdict.dimensions.values())) for verdict in sound])
    print(
        f"highest less lowest dimension: median {np.median(ranges):.1f}, "
        f"within half a point for {np.mean(ranges.round(1) <= 0.5):.0%} of {len(sound)}"
    )


def genre() -> None:
    results = reviewed("sample")
    wrong = [(row, v) for row, v in results if v.genre != genre_named(row["genre"]).key]
    unsure = sum(verdict.genre_unsure for _, verdict in results)
    print(f"genre: {len(results) - len(wrong)} of {len(results)} match, {unsure} shown as unsure")
    for row, verdict in wrong:
        shown = "unsure" if verdict.genre_unsure else "sure"
        print(f"  {row['file']}: {verdict.genre} ({shown}), labelled {row['genre']}")


def faults() -> None:
    """Published photos, of which few have a fault."""
    results = reviewed("oasis")
    kinds = {row["file"]: {f.kind for f in verdict.findings} for row, verdict in results}
    for kind in get_args(Fault):
        files = [file for file, found in kinds.items() if kind in found]
        print(f"{kind}: {len(files)} of {len(results)}", *files, sep="\n  ")


def speed() -> None:
    """In a process of its own, so that the start is cold and the memory is the review's alone."""
    with tempfile.TemporaryDirectory() as folder:
        photo = Path(folder) / "12mp.jpg"
        tile = Image.open(QUALITY / "sample" / "images" / "slot-canyon.jpg")
        canvas = Image.new("RGB", (4000, 3000))
        for x in range(0, 4000, tile.width):
            for y in range(0, 3000, tile.height):
                canvas.paste(tile, (x, y))
        canvas.save(photo, quality=92)
        code = f"from benchmarks.judge import time_reviews; time_reviews({str(photo)!r})"
        subprocess.run([sys.executable, "-c", code], check=True)


def time_reviews(photo: str) -> None:
    engine = Engine()
    began = time.perf_counter()
    asyncio.run(engine.warm())
    print(f"loading the image model: {time.perf_counter() - began:.2f} s")
    seconds = []
    for _ in range(8):
        began = time.perf_counter()
        engine.review_sync(photo)
        seconds.append(time.perf_counter() - began)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(
        f"12 MP review: first {seconds[0]:.2f} s, then median {np.median(seconds[1:]):.2f} s, "
        f"best {min(seconds):.2f} s; peak memory {peak:.0f} MB"
    )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (agreement, fairness, genre, faults, speed)}
    for part in sys.argv[1:] or parts:
        parts[part]()
