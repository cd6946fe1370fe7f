import asyncio

import pytest

from evaluations.workers import running


@pytest.fixture
def rush(monkeypatch):
    monkeypatch.setattr(running, "tasks", set(range(running.RUSH + 1)))
    monkeypatch.setattr(running, "_waiting", asyncio.Lock())


@pytest.fixture
def saturated(monkeypatch):
    """The process uses all the time that passes."""
    monkeypatch.setattr(running.time, "process_time", running.time.monotonic)


async def test_a_busy_process_holds_nothing_back_outside_a_rush(saturated):
    await asyncio.wait_for(running.lull(), 1)


async def test_a_rush_that_only_waits_for_models_holds_nothing_back(rush, monkeypatch):
    monkeypatch.setattr(running.time, "process_time", lambda: 0)

    await asyncio.wait_for(running.lull(), 2)


async def test_chores_wait_until_a_rush_is_over(rush, saturated):
    waiting = asyncio.gather(running.lull(), running.lull())
    await asyncio.sleep(0.2)
    assert not waiting.done()

    running.tasks.clear()

    await asyncio.wait_for(waiting, 2)


async def test_a_rush_without_end_holds_them_only_so_long(rush, saturated, monkeypatch):
    monkeypatch.setattr(running, "LULL_SECONDS", 0.1)

    await asyncio.wait_for(asyncio.gather(running.lull(), running.lull()), 2)
