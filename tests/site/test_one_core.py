import asyncio
import os
import sys

import pytest

from evaluations.workers import running
from venus.imaging.threads import on_pixels
from venus_site.one_core import LOOK_SECONDS, huddle_in_rushes

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="needs Linux on two cores"
)


async def cores_of_loop_thread_and_pixels():
    await asyncio.sleep(3 * LOOK_SECONDS)
    return [
        os.sched_getaffinity(0),
        await asyncio.to_thread(os.sched_getaffinity, 0),
        await on_pixels(os.sched_getaffinity, 0),
    ]


@pytest.fixture
async def huddling():
    task = asyncio.create_task(huddle_in_rushes())
    yield task
    task.cancel()
    await asyncio.wait([task])


async def test_python_shares_a_core_only_while_a_rush_lasts(huddling, monkeypatch):
    everywhere = os.sched_getaffinity(0)
    before = await cores_of_loop_thread_and_pixels()

    monkeypatch.setattr(running, "tasks", set(range(running.RUSH + 1)))
    loop, thread, pixels = await cores_of_loop_thread_and_pixels()
    running.tasks.clear()

    assert (len(loop), thread, pixels) == (1, loop, everywhere)
    assert before == await cores_of_loop_thread_and_pixels() == [everywhere] * 3


async def test_a_stop_during_a_rush_frees_every_thread(huddling, monkeypatch):
    everywhere = os.sched_getaffinity(0)
    monkeypatch.setattr(running, "tasks", set(range(running.RUSH + 1)))
    confined, _, _ = await cores_of_loop_thread_and_pixels()

    huddling.cancel()

    assert len(confined) == 1
    assert await cores_of_loop_thread_and_pixels() == [everywhere] * 3
