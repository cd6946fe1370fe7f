"""The public sets of rated photos, judged once and split in two."""

import asyncio
import csv
import hashlib
import pickle
import tempfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.judge import QUALITY, review
from tests.needs import ROOT
from venus.case import Case
from venus.engine import Engine
from venus.imaging import Picture, prepare
from venus.learning import Evidence, Taste
from venus.learning.agreement import spearman
from venus.verdict import Verdict

SCALES = {"oasis": (1, 7), "biq2021": (0, 1)}


@dataclass(frozen=True)
class Sample:
    path: Path
    theme: str
    score: float
    """People's, from 0 to 10."""
    picture: Picture
    verdict: Verdict
    evidence: Evidence


@cache
def halves(name: str) -> tuple[list[Sample], list[Sample]]:
    with (QUALITY / name / "labels.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    paths = [QUALITY / name / "images" / row["file"] for row in rows]
    pictures, engine, (low, high) = _pictures(name, paths), Engine(), SCALES[name]

    async def judge() -> list[Verdict]:
        return [await engine.judge(Case(pictures=(picture,))) for picture in pictures]

    split: tuple[list[Sample], list[Sample]] = ([], [])
    for row, path, picture, verdict in zip(
        rows, paths, pictures, asyncio.run(judge()), strict=True
    ):
        theme, score = (
            row.get("theme", row["file"]),
            10 * (float(row["score"]) - low) / (high - low),
        )
        sample = Sample(path, theme, score, picture, verdict, Evidence.of(picture, verdict))
        split[zlib.crc32(theme.encode()) % 2].append(sample)
    return split


def _pictures(name: str, paths: Sequence[Path]) -> list[Picture]:
    """Kept between runs, for as long as the code that measures them is the same."""
    imaging = ROOT / "venus/imaging"
    parts = [imaging / "measurements.py", *sorted(imaging.glob("measuring/*.*"))]
    code = b"".join(part.read_bytes() for part in parts)
    kept = Path(tempfile.gettempdir()) / f"venus-{name}-{hashlib.sha256(code).hexdigest()[:12]}"
    if not kept.exists():
        engine, pictures = Engine(), [prepare(path) for path in paths]
        for picture in pictures:
            review(engine, picture)
        kept.write_bytes(pickle.dumps([replace(p, original=None, jpeg=b"") for p in pictures]))
    loaded: list[Picture] = pickle.loads(kept.read_bytes())
    return loaded


def agreement(taste: Taste, samples: Sequence[Sample]) -> float:
    return spearman([taste.score(s.evidence) or 0 for s in samples], [s.score for s in samples])


def shuffled(samples: Sequence[Sample], seed: int) -> list[Sample]:
    return [samples[n] for n in np.random.default_rng(seed).permutation(len(samples))]
