"""Reviews on a web process and two workers, while each part of the site is broken in turn.

python -m benchmarks.faults [--reviews 1000] [--seed 0]

The seed fixes the order and the targets of the faults, though not their timing. PostgreSQL, Redis
and MinIO are real, and the model is scripted. All are started here, on loopback.
"""

import argparse
import asyncio
import math
import random
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import ExitStack, suppress
from pathlib import Path

import httpx2

from benchmarks.audit import Ledger, audit
from benchmarks.findings import Finding, conclude
from tests.cluster import Cluster
from tests.model_server import FAULTS, ModelServer
from tests.servers import Minio, Postgres, Redis, Server
from tests.site_fixtures import jpeg_bytes, model_env
from tests.visitor import Page, Visitor

PHOTOS = 10
REVIEWS_TO_A_ROUND = 500
OPEN_PAGES = 120
SUBMITTING = 4
ANSWER_SECONDS = 0.3
OUTAGE_SECONDS = 3
ENDPOINT_LIMIT = 50
LAST_WAIT_SECONDS = 90


class Havoc:
    """Each fault returns once what it broke is back."""

    def __init__(
        self, cluster: Cluster, servers: dict[str, Server], ledger: Ledger, seed: int
    ) -> None:
        self.cluster, self.servers, self.ledger = cluster, servers, ledger
        self.random = random.Random(seed)
        self.pages: dict[int, Page] = {}

    def plan(self, count: int) -> list[Callable[[], Awaitable[None]]]:
        kinds = [self.kill_worker, self.stop_worker, self.kill_web, self.drop_sockets]
        kinds += [self.crash_postgres, self.crash_redis, self.crash_s3, self.fail_model]
        rounds = math.ceil(count / REVIEWS_TO_A_ROUND)
        return [fault for _ in range(rounds) for fault in self.random.sample(kinds, len(kinds))]

    async def kill_worker(self) -> None:
        worker = self.random.choice(self.cluster.workers)
        worker.kill()
        self.ledger.deaths.append(time.monotonic())
        await asyncio.to_thread(worker.start_worker)

    async def stop_worker(self) -> None:
        worker = self.random.choice(self.cluster.workers)
        worker.process.terminate()
        await asyncio.to_thread(worker.process.wait, 30)
        self.ledger.deaths.append(time.monotonic())
        await asyncio.to_thread(worker.start_worker)

    async def kill_web(self) -> None:
        self.cluster.web.kill()
        await asyncio.to_thread(self.cluster.start_web)

    async def drop_sockets(self) -> None:
        for page in self.pages.values():
            if page.socket and not page.ending:
                page.socket.transport.abort()

    async def crash_postgres(self) -> None:
        await self._outage(self.servers["postgres"])

    async def crash_redis(self) -> None:
        await self._outage(self.servers["redis"])

    async def crash_s3(self) -> None:
        await self._outage(self.servers["minio"])

    async def fail_model(self) -> None:
        for fault in self.random.sample(FAULTS, len(FAULTS)):
            self.ledger.model.fail(fault, times=3)

    async def _outage(self, server: Server) -> None:
        await asyncio.to_thread(server.stop)
        await asyncio.sleep(OUTAGE_SECONDS)
        await asyncio.to_thread(server.start)


async def insisting(request: Callable[[], Awaitable[Page]]) -> Page:
    """As someone who tries again until the site answers."""
    async with asyncio.timeout(LAST_WAIT_SECONDS):
        while True:
            with suppress(httpx2.HTTPError):
                return await request()
            await asyncio.sleep(1)


async def run(havoc: Havoc, count: int) -> None:
    web, plan = havoc.cluster.web, havoc.plan(count)
    room, submitting = asyncio.Semaphore(OPEN_PAGES), asyncio.Semaphore(SUBMITTING)
    following: list[asyncio.Task[Page]] = []
    async with Visitor.signed_in(web.url, web.sign_in_link) as visitor:
        photos = [await visitor.upload(jpeg_bytes(seed, (320, 240))) for seed in range(PHOTOS)]

        async def submit(number: int) -> None:
            async with asyncio.timeout(LAST_WAIT_SECONDS):
                await room.acquire()
            asked = {"photo": photos[number % PHOTOS], "note": Ledger.note(number)}
            async with submitting:
                page = havoc.pages[number] = await insisting(lambda: visitor.review(**asked))
                await insisting(lambda: visitor.load(page))
            following.append(asyncio.create_task(visitor.follow(page)))
            following[-1].add_done_callback(lambda _: room.release())

        began = time.monotonic()
        for turn, fault in enumerate(plan):
            numbers = range(turn, count, len(plan))
            early, late = numbers[: len(numbers) * 2 // 3], numbers[len(numbers) * 2 // 3 :]
            await asyncio.gather(*map(submit, early))
            open_now = sum(not task.done() for task in following)
            moment = f"{time.monotonic() - began:4.0f} s"
            print(f"{moment}  {fault.__name__}, with {open_now} reviews open", file=sys.stderr)
            await asyncio.gather(fault(), *map(submit, late))
        await asyncio.wait(following, timeout=LAST_WAIT_SECONDS)
        for task in following:
            task.cancel()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--reviews", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--logs", type=Path, help="write the site's logs to this file")
    options = parser.parse_args()
    began = time.monotonic()
    with ExitStack() as stack:
        kinds = {"postgres": Postgres, "redis": Redis, "minio": Minio}
        servers = {name: stack.enter_context(kind()) for name, kind in kinds.items()}
        model = stack.enter_context(ModelServer(keep_bodies=False))
        model.delay(ANSWER_SECONDS)
        ledger = Ledger(model)
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        env = model_env(model.url) | {"VENUS_CALL_TIMEOUT": 10, "VENUS_CONCURRENCY": ENDPOINT_LIMIT}
        cluster = stack.enter_context(Cluster(folder, **servers, **env))
        if options.logs:
            stack.callback(lambda: options.logs.write_text(cluster.log))
        havoc = Havoc(cluster, servers, ledger, options.seed)
        asyncio.run(run(havoc, options.reviews))
        findings = audit(cluster, ledger, havoc.pages)
    faults = Counter(call.fault for call in model.calls if call.fault)
    findings += [
        Finding(
            "Most calls at once", model.peak, str(ENDPOINT_LIMIT), model.peak <= ENDPOINT_LIMIT
        ),
        Finding("Model calls that were made to fail", faults.total()),
        Finding("Sockets opened", sum(page.sockets for page in havoc.pages.values())),
        Finding("Run time", f"{time.monotonic() - began:.0f} s"),
    ]
    conclude(f"{options.reviews:,} reviews under faults, seed {options.seed}", findings)


if __name__ == "__main__":
    main()
