"""The life of the default site: stopped, backed up, and moved to PostgreSQL."""

import asyncio
import json
import sqlite3
import tarfile
from contextlib import closing

import httpx2

from tests.site_fixtures import Site, bucket_env, jpeg_bytes, model_env, wait_for
from tests.visitor import Visitor

KEY = "sk-a-dummy-key"


async def test_a_stop_lets_a_review_finish_and_the_log_keeps_no_secret(start_site, model_server):
    env = model_env(model_server.url) | {"VENUS_API_KEY": KEY, "VENUS_LOG_FORMAT": "json"}
    site, held = start_site(**env), model_server.hold("objection")
    async with Visitor.signed_in(site.url, site.sign_in_link) as visitor:
        page = await visitor.review(await visitor.upload(jpeg_bytes()))
        await held.reached()

        site.process.terminate()
        await model_server.until(lambda: httpx2.get(f"{site.url}/readyz").status_code == 503)
        held.release()

    assert site.process.wait(30) == 0
    lines = [json.loads(line) for line in site.log.splitlines() if line.startswith("{")]
    (ending,) = [line for line in lines if "review" in line]
    assert ending["review"] in page.path
    assert ending["state"] in ("finalized", "awaiting_editor")
    assert {"sign-in-link", "upload-put"} <= {line.get("route") for line in lines}
    assert not [line for line in lines if "exception" in line]
    assert KEY not in site.log
    assert site.sign_in_link.split("/")[-2] not in site.log


async def test_a_stop_hangs_up_on_those_who_still_watch(start_site, model_server):
    site, held = start_site(**model_env(model_server.url)), model_server.hold("objection")
    bearer = {"Authorization": f"Bearer {site.run('token').stdout.strip()}"}
    async with Visitor.signed_in(site.url, site.sign_in_link) as visitor:
        page = await visitor.load(await visitor.review(await visitor.upload(jpeg_bytes())))
        await held.reached()
        events = visitor.http.stream("GET", f"{site.url}/api{page.path}events", headers=bearer)
        async with visitor.socket(page, close_timeout=0), events as stream:
            assert stream.status_code == 200

            site.process.terminate()

            assert await asyncio.to_thread(site.process.wait, 30) == 0
    assert "Traceback" not in site.log


async def test_edits_are_tried_for_a_verdict_whose_queue_was_lost(start_site):
    def stored(statement):
        with closing(sqlite3.connect(site.data_dir / "venus.sqlite3")) as database, database:
            return database.execute(statement).fetchall()

    def tried():
        return stored("SELECT 1 FROM evaluations_review WHERE fixes IS NOT NULL")

    site = start_site()
    async with Visitor.signed_in(site.url, site.sign_in_link) as visitor:
        await visitor.review(await visitor.upload(jpeg_bytes()))
    wait_for(tried, "the edits")
    site.kill()
    stored("UPDATE evaluations_review SET fixes = NULL")
    for file in site.data_dir.glob("queue.sqlite3*"):
        file.unlink()

    site.start()

    assert wait_for(tried, "the edits to be tried again")


async def test_a_running_site_is_backed_up_and_goes_on_from_postgres_and_s3(
    start_site, tmp_path, model_server, postgres, minio
):
    old, backup = start_site(**model_env(model_server.url)), tmp_path / "site.tar"
    elsewhere = {"VENUS_DATABASE_URL": postgres.new_database(), **bucket_env(minio.new_bucket())}
    new = Site(tmp_path, **model_env(model_server.url), **elsewhere)
    async with Visitor.signed_in(old.url, old.sign_in_link) as visitor:
        photo = await visitor.upload(jpeg_bytes())
        done = await visitor.follow(await visitor.load(await visitor.review(photo, note="光")))
        picture = (await visitor.http.get(f"{old.url}/photos/{photo}/display.jpg")).content
        held = model_server.hold("objection")
        halfway = await visitor.review(photo)
        await held.reached()

        assert old.run("backup", backup).returncode == 0
        old.kill()
        held.release()
        proposals = len(model_server.calls_for("proposal"))
        restored = new.run("restore", backup)
        assert restored.returncode == 0, restored.stderr
        try:
            visitor.url = new.start().url

            assert "光" in (await visitor.http.get(new.url + done.path)).text
            assert (await visitor.follow(await visitor.load(halfway))).ending == "verdict"
            assert len(model_server.calls_for("proposal")) == proposals
            shown = await visitor.http.get(f"{new.url}/photos/{photo}/display.jpg")
            assert shown.raise_for_status().content == picture
        finally:
            new.kill()

    assert backup.stat().st_mode & 0o077 == 0
    assert new.run("backup", tmp_path / "again.tar").returncode == 0
    with tarfile.open(backup) as first, tarfile.open(tmp_path / "again.tar") as second:
        assert first.getnames() == second.getnames()
