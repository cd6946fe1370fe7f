"""Two `Line`s stand for two processes."""

import asyncio
from datetime import timedelta
from uuid import uuid4

import pytest
from django.utils import timezone

from evaluations.workers.gate import Line
from evaluations.workers.models import Ticket

pytestmark = pytest.mark.django_db(transaction=True)


async def tickets(count):
    async with asyncio.timeout(20):
        while await Ticket.objects.acount() != count:
            await asyncio.sleep(0.01)


async def call(line, name, order, *, batch=False):
    async with line.place("endpoint", 1, batch=batch):
        order.append(name)


async def test_a_single_review_goes_ahead_of_a_contest_in_any_process():
    here, there, order, calls = Line(uuid4()), Line(uuid4()), [], []
    waiting = [(here, "entry", True), (there, "first", False), (here, "second", False)]
    async with here.place("endpoint", 1, batch=True):
        for line, name, batch in waiting:
            calls.append(asyncio.create_task(call(line, name, order, batch=batch)))
            await tickets(len(calls) + 1)
        assert order == []
    await asyncio.gather(*calls)

    assert order == ["first", "second", "entry"]
    await tickets(0)


async def test_a_canceled_call_leaves_the_line():
    line = Line(uuid4())
    async with line.place("endpoint", 1, batch=False):
        waiting = asyncio.create_task(call(line, "never", []))
        await tickets(2)
        waiting.cancel()
        await tickets(1)
    await tickets(0)


async def test_a_dead_process_loses_its_place():
    then, order = timezone.now() - timedelta(minutes=1), []
    await Ticket(uuid4(), uuid4(), "endpoint", False, 0, then, then).asave()

    await asyncio.wait_for(call(Line(uuid4()), "alive", order), 20)

    assert order == ["alive"]
    await tickets(0)
