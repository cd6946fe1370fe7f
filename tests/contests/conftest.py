import asyncio
import csv
import io

import pytest
from asgiref.sync import async_to_sync
from channels.layers import channel_layers

from contests import services
from contests.conductor import conduct
from contests.exports import ranked_sheet
from contests.importing import file_add, read_entries, sheet_set
from contests.register import contest_register
from tests.evaluations.conftest import seat  # noqa: F401
from tests.site_fixtures import jpeg_bytes
from uploads.services import photo_from_bytes
from venus.brief import Brief, Rules

SIZE = (320, 240)


def small_jpeg(seed):
    return jpeg_bytes(seed, SIZE)


def rows_of(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def ranking(contest):
    contest.refresh_from_db()
    return {row["file"]: row for row in rows_of(ranked_sheet(contest))}


def judge(contest, meanwhile=None):
    """Starts it and plays the server's part. `meanwhile` is a coroutine function."""
    services.contest_start(contest=contest, by=contest.organizer)

    async def both():
        async with asyncio.timeout(120):
            beside = [meanwhile()] if meanwhile else []
            await asyncio.gather(conduct(contest, holder="test"), *beside)

    async_to_sync(both)()
    contest.refresh_from_db()
    return contest


@pytest.fixture
def make_contest(transactional_db, owner, monkeypatch):
    """`files` is a count, or bytes by path."""
    monkeypatch.setattr(channel_layers, "backends", {})

    def make(files, sheet="", **rules):
        contest = services.contest_create(by=owner, name="Spring Salon")
        brief = Brief.form_for("").model_copy(update={"rules": Rules(**rules)})
        services.brief_set(contest=contest, brief=brief, freeze=True, by=owner)
        if isinstance(files, int):
            files = {f"{seed}.jpg": small_jpeg(seed) for seed in range(files)}
        for path, data in files.items():
            file_add(contest=contest, path=path, photo=photo_from_bytes(owner=owner, data=data))
        if sheet:
            sheet_set(contest=contest, rows=read_entries(sheet.encode()), by=owner)
        contest_register(contest=contest)
        return contest

    return make
