"""Several processes on real PostgreSQL, Redis and S3 servers."""

import asyncio
import signal
from collections import Counter

from tests.cluster import Cluster
from tests.site_fixtures import jpeg_bytes, model_env
from tests.visitor import Visitor


async def test_two_workers_share_the_work_and_one_takes_over_from_the_other(
    tmp_path, postgres, redis, minio, model_server
):
    env = model_env(model_server.url) | {"VENUS_REVIEWS_AT_ONCE": 2, "VENUS_CONCURRENCY": 4}
    held = model_server.hold("objection")
    with Cluster(tmp_path, postgres=postgres, redis=redis, minio=minio, **env) as cluster:
        web, frozen = cluster.web, cluster.workers[0]
        async with Visitor.signed_in(web.url, web.sign_in_link) as visitor:
            photo = await visitor.upload(jpeg_bytes())
            pages = [
                await visitor.load(await visitor.review(photo, genre="landscape", note=str(n)))
                for n in range(3)
            ]
            following = asyncio.gather(*map(visitor.follow, pages))
            await held.reached(3, timeout=60)
            pages.append(await visitor.load(await visitor.review(photo, genre="landscape")))
            following = asyncio.gather(following, visitor.follow(pages[-1]))
            waiting = "SELECT id FROM workers_ticket WHERE place IS NULL"
            await model_server.until(lambda: cluster.sql(waiting), timeout=60)
            assert len(model_server.calls) == 6
            assert len(cluster.sql("SELECT DISTINCT holder FROM workers_ticket")) == 2

            # Frozen, not killed, so that it can come back and find that it was replaced.
            frozen.process.send_signal(signal.SIGSTOP)
            held.release()
            async with asyncio.timeout(60):
                await following
            frozen.process.send_signal(signal.SIGCONT)
            frozen.process.terminate()
            assert frozen.process.wait(30) == 0

            assert [page.ending for page in pages] == ["verdict"] * 4
            assert model_server.peak == 3
            assert len(model_server.calls_for("proposal")) == 4
            turns = cluster.sql(
                "SELECT review_id, (data->'slot')::text FROM evaluations_transcriptentry "
                "WHERE kind = 'turn'"
            )
            assert set(Counter(turns).values()) == {1}
            assert cluster.sql("SELECT count(*) FROM evaluations_verdictversion") == [(4,)]

            assert (await visitor.http.get(f"{web.url}/readyz")).status_code == 200
            redis.stop()
            unready = await visitor.http.get(f"{web.url}/readyz")
            assert (unready.status_code, unready.json()["redis"]) == (503, False)
