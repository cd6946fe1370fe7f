"""Many live reviews at once, in one `venus serve` on SQLite.

python -m benchmarks.load [--reviews 200] [--no-weights]

Each review is a distinct photo that was uploaded beforehand. It is timed from pressing Review, by
way of its page and its own WebSocket, to the verdict on that socket. Model time is simulated. The
server's memory and CPU time are read from /proc, so this needs Linux.
"""

import argparse
import asyncio
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import AsyncExitStack, contextmanager
from pathlib import Path

from benchmarks.findings import Finding, conclude, none_of
from tests.site_fixtures import Site, jpeg_bytes, model_env
from tests.visitor import Page, Visitor
from venus.jurors.builtin import weights

START_SECONDS = 5
MOST_SLOWDOWN = 1.25
MOST_MEGABYTES = 1000
PHOTO_SIZE = (1200, 800)
CAPACITY, PAST_CAPACITY, STALLED = 4, 6, 20


@contextmanager
def paced_model() -> Iterator[str]:
    command = [sys.executable, "-m", "tests.model_server", "--paced"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.kill()


class Meter:
    def __init__(self, site: Site) -> None:
        self._folder = Path(f"/proc/{site.process.pid}")

    def cpu_seconds(self) -> float:
        fields = (self._folder / "stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def peak_megabytes(self) -> float:
        return int(re.findall(r"VmHWM:\s*(\d+)", (self._folder / "status").read_text())[0]) / 1000

    async def idle(self) -> None:
        """Waits for what follows a start or a verdict: loading weights, or trying fixes."""
        before = -1.0
        while (now := self.cpu_seconds()) - before > 0.1:
            before = now
            await asyncio.sleep(1)


async def timed(visitor: Visitor, photo: str, delay: float = 0, **asked: str) -> tuple[float, Page]:
    await asyncio.sleep(delay)
    began = time.monotonic()
    page = await visitor.follow(await visitor.load(await visitor.review(photo, **asked)))
    return page.ended_at - began, page


async def uploaded(visitor: Visitor, count: int) -> list[str]:
    at_once = asyncio.Semaphore(3)

    async def upload(seed: int) -> str:
        async with at_once:
            return await visitor.upload(jpeg_bytes(seed, PHOTO_SIZE))

    return await asyncio.gather(*map(upload, range(count)))


async def beside_stalled_sockets(visitor: Visitor, photo: str) -> float:
    """The same review is open in other browsers, which have stopped reading."""
    began = time.monotonic()
    page = await visitor.load(await visitor.review(photo))
    async with AsyncExitStack() as stack:
        following = asyncio.create_task(visitor.follow(page))
        for _ in range(STALLED):
            socket = await stack.enter_async_context(visitor.socket(page, close_timeout=0))
            socket.transport.pause_reading()
        await following
    return page.ended_at - began


async def measure(site: Site, count: int) -> list[Finding]:
    meter = Meter(site)
    async with Visitor.signed_in(site.url, site.sign_in_link) as visitor:
        await meter.idle()
        first, single, stalled, *photos = await uploaded(visitor, count + 3)
        await timed(visitor, first)  # Fills the prompt cache with the rubric, and loads templates.
        await meter.idle()
        alone, _ = await timed(visitor, single)
        await meter.idle()
        beside = await beside_stalled_sockets(visitor, stalled)
        await meter.idle()

        print(f"Starting {count} reviews in process {site.process.pid}.", file=sys.stderr)
        before = meter.cpu_seconds()
        runs = await asyncio.gather(
            *(timed(visitor, photo, START_SECONDS * n / count) for n, photo in enumerate(photos))
        )
        cpu, megabytes = meter.cpu_seconds() - before, meter.peak_megabytes()

        site.env["VENUS_REVIEWS_AT_ONCE"] = str(CAPACITY)
        site.restart()
        queued = await asyncio.gather(
            *(
                timed(visitor, first, n / 2, note=f"Take {n}.")
                for n in range(CAPACITY + PAST_CAPACITY)
            )
        )

    seconds = [seconds for seconds, _ in runs]
    p95 = statistics.quantiles(seconds, n=20, method="inclusive")[-1]
    placed = sum(bool(page.places) for _, page in queued[CAPACITY:])
    pages = [page for _, page in runs + queued]

    def slowdown(name: str, seconds: float) -> Finding:
        measured = f"{seconds:.2f} s, {seconds / alone:.2f}x"
        return Finding(name, measured, f"{MOST_SLOWDOWN}x", seconds <= alone * MOST_SLOWDOWN)

    return [
        Finding("One alone", f"{alone:.2f} s"),
        Finding(f"Median of {count}", f"{statistics.median(seconds):.2f} s"),
        slowdown(f"p95 of {count}", p95),
        Finding("Server CPU for each", f"{cpu / count * 1000:.0f} ms"),
        Finding(
            "Peak memory", f"{megabytes:.0f} MB", f"{MOST_MEGABYTES} MB", megabytes < MOST_MEGABYTES
        ),
        slowdown(f"One beside {STALLED} stalled sockets", beside),
        Finding(
            "Past capacity, showed their place", placed, str(PAST_CAPACITY), placed == PAST_CAPACITY
        ),
        none_of("Without a verdict", sum(page.ending != "verdict" for page in pages)),
        none_of("Sockets lost", sum(max(page.sockets - 1, 0) for page in pages)),
        none_of('"database is locked"', site.log.count("database is locked")),
        none_of("Tracebacks in the log", site.log.count("Traceback")),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--reviews", type=int, default=200)
    parser.add_argument("--no-weights", action="store_true", help="leave the image model out")
    options = parser.parse_args()
    env = {} if options.no_weights else {"VENUS_WEIGHTS": weights.cache_folder()}
    if env:
        weights.obtain(weights.cache_folder(), download=True, on_progress=None)
    with paced_model() as url, tempfile.TemporaryDirectory() as folder:
        site = Site(Path(folder), **model_env(url), **env)
        try:
            findings = asyncio.run(measure(site.start(), options.reviews))
        finally:
            site.kill()
            print(site.log[-4000:], file=sys.stderr)
    conclude("Live reviews in one process on SQLite (model time is simulated)", findings)


if __name__ == "__main__":
    main()
