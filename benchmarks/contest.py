"""A whole contest, from the folder to the ranking.

python -m benchmarks.contest builtin|large|panel [--limit ENTRIES] [--no-weights]

`panel` runs on the scripted model, whose time is simulated: it measures the plumbing. The command
judges the first half beside a running site and is killed. The site is told to judge the rest.
"""

import argparse
import asyncio
import csv
import os
import random
import resource
import shutil
import sqlite3
import statistics
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from typing import Any
from uuid import UUID

import numpy as np
from PIL import Image, ImageOps

from benchmarks.findings import Finding, conclude, none_of
from benchmarks.load import timed, uploaded
from tests.model_server import ModelServer
from tests.model_server.script import STATUSES, Cue
from tests.needs import ROOT
from tests.site_fixtures import Site, model_env
from tests.visitor import Visitor
from venus.jurors.builtin import weights

PHOTOS = sorted((ROOT.parent / "shared" / "quality").glob("*/images/*"))
LARGE, LARGE_SIZE = 50, (6000, 4000)
CALLS_AT_ONCE = 60
FAILING = 0.05
MOST_MINUTES = 15
MOST_SLOWDOWN = 1.5
SINGLES = 8
CALL = "Quiet places, in any season."
COMMAND = ["contest", "entries", "--out", "ranked.csv"]


class FailingServer(ModelServer):
    dice = random.Random(0)

    def _next_cue(self, task: str) -> Cue:
        if self.dice.random() >= FAILING:
            return Cue()
        fault = self.dice.choice(["server", "rate_limit", "drop"])
        return Cue(fault=fault, status=STATUSES.get(fault))


def copy_in(folder: Path, limit: int | None) -> None:
    for path in random.Random(0).sample(PHOTOS, limit or len(PHOTOS)):
        shutil.copy(path, folder / f"{path.parents[1].name}-{path.name}")


def enlarge_in(folder: Path, limit: int | None) -> None:
    """With grain, so that the files are as heavy as a camera's."""
    grain = np.random.default_rng(0).integers(0, 12, (*LARGE_SIZE[::-1], 1), dtype=np.uint8)
    for number, path in enumerate(random.Random(0).sample(PHOTOS, limit or LARGE)):
        image = ImageOps.fit(Image.open(path).convert("RGB"), LARGE_SIZE)
        pixels = np.minimum(np.asarray(image), 243) + grain
        Image.fromarray(pixels).save(folder / f"{number}.jpg", quality=93)


def query(site: Site, sql: str) -> Any:
    with closing(sqlite3.connect(site.data_dir / "venus.sqlite3", timeout=30)) as database:
        return database.execute(sql).fetchone()[0]


def accounts(site: Site, count: int) -> list[Finding]:
    with (site.folder / "ranked.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    settled = sum(bool(row["rank"]) or row["status"] == "duplicate" for row in rows)
    twice = query(
        site,
        """SELECT count(*) - count(DISTINCT photo_id) FROM evaluations_verdictversion AS version
        JOIN evaluations_review AS review ON review.id = version.review_id
        JOIN evaluations_frame AS frame ON frame.review_id = review.id
        WHERE batch != '' AND total IS NOT NULL AND NOT degraded""",
    )
    return [
        Finding("Entries", count),
        none_of("Lost or unranked", count - settled),
        none_of("Judged twice", twice),
        Finding("For an editor", sum(row["needs_editor"] == "true" for row in rows)),
        Finding("Load, last 5 minutes", f"{os.getloadavg()[1]:.1f}"),
    ]


def built_in(site: Site, count: int, most: float) -> list[Finding]:
    began = time.monotonic()
    site.spawn(*COMMAND).wait()
    each = (time.monotonic() - began) / count
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return [
        Finding("For each entry, start-up included", f"{each:.2f} s", f"{most} s", each < most),
        Finding("CPU for each entry", f"{(used.ru_utime + used.ru_stime) / count:.2f} s"),
        Finding("Peak memory", f"{used.ru_maxrss / 1000:.0f} MB"),
        *accounts(site, count),
    ]


async def panel(site: Site, model: ModelServer, count: int) -> list[Finding]:
    async def judged(least: int) -> None:
        """Or until the judging has stopped."""
        sql = f"""SELECT
            EXISTS (SELECT 1 FROM contests_contest WHERE phase IN ('screened', 'paused'))
            OR (SELECT count(*) FROM contests_entry WHERE status = 'judged') >= {least}"""
        while not query(site, sql):  # noqa: ASYNC110
            await asyncio.sleep(0.5)

    async def singles(photos: list[str]) -> list[float]:
        return [(await timed(visitor, photo))[0] for photo in photos]

    (site.folder / "call.txt").write_text(CALL)
    command = [*COMMAND, "--brief", "call.txt"]
    async with Visitor.signed_in(site.url, site.sign_in_link) as visitor:
        photos = await uploaded(visitor, 2 * SINGLES + 1)
        usual = statistics.median((await singles(photos[2 * SINGLES :] + photos[:SINGLES]))[1:])
        model.calls.clear()

        began = time.monotonic()
        process = site.spawn(*command)
        try:
            await judged(1)
            read = time.monotonic() - began
            beside = asyncio.create_task(singles(photos[SINGLES : SINGLES * 3 // 2]))
            await judged(count // 2)
        finally:
            process.kill()
            process.wait()
        contest = f"/contests/{UUID(query(site, 'SELECT id FROM contests_contest'))}"
        await visitor.post(f"{contest}/do/pause/")
        await visitor.post(f"{contest}/start/")
        await judged(count * 6 // 10)
        within = asyncio.create_task(singles(photos[SINGLES * 3 // 2 : 2 * SINGLES]))
        await judged(count + 1)
        minutes = (time.monotonic() - began) / 60
        meanwhile = {"the command": await beside, "the site itself": await within}
    site.run(*command)

    def slowdown(judge: str, seconds: float) -> Finding:
        name, times = f"A single review while {judge} judges", seconds / usual
        measured = f"{seconds:.1f} s, {times:.2f}x"
        return Finding(name, measured, f"{MOST_SLOWDOWN}x", times <= MOST_SLOWDOWN)

    calls = model.calls
    tokens = [sum(c.input_tokens for c in calls), sum(c.output_tokens for c in calls)]
    return [
        Finding("In all", f"{minutes:.1f} min", f"{MOST_MINUTES} min", minutes < MOST_MINUTES),
        Finding("Until the first verdict", f"{read / 60:.1f} min"),
        Finding("Most calls at once", model.peak, str(CALLS_AT_ONCE), model.peak <= CALLS_AT_ONCE),
        Finding("Calls, and failed", f"{len(calls)}, {sum(bool(c.fault) for c in calls)}"),
        Finding("Tokens for each, in and out", ", ".join(str(n // count) for n in tokens)),
        Finding("A single review, usually", f"{usual:.1f} s"),
        *(slowdown(judge, statistics.median(seconds)) for judge, seconds in meanwhile.items()),
        none_of("Tracebacks in the log", site.log.count("Traceback")),
        *accounts(site, count),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("part", choices=["builtin", "large", "panel"])
    parser.add_argument("--limit", type=int, help="use only this many entries")
    parser.add_argument("--no-weights", action="store_true", help="leave the image model out")
    options = parser.parse_args()
    env = {} if options.no_weights else {"VENUS_WEIGHTS": weights.cache_folder()}
    if env:
        weights.obtain(weights.cache_folder(), download=True, on_progress=None)
    with tempfile.TemporaryDirectory() as name:
        site = Site(Path(name), **env)
        (folder := site.folder / "entries").mkdir()
        (enlarge_in if options.part == "large" else copy_in)(folder, options.limit)
        count = len(list(folder.iterdir()))
        if options.part != "panel":
            findings = built_in(site, count, 1 if options.part == "large" else 0.5)
        else:
            with FailingServer(paced=True, keep_bodies=False) as model:
                site.env |= model_env(model.url) | {"VENUS_CONCURRENCY": str(CALLS_AT_ONCE)}
                try:
                    findings = asyncio.run(panel(site.start(), model, count))
                finally:
                    site.kill()
                    print(site.log[-2000:], file=sys.stderr)
    conclude(f"A contest: {options.part}", findings)


if __name__ == "__main__":
    main()
