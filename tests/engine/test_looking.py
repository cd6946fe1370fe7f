"""Jurors' tools."""

import json
from io import BytesIO
from typing import get_args

import pytest
from PIL import Image

from tests.engine.scripts import asked, request_for, text_of
from tests.site_fixtures import jpeg_bytes
from venus import Transcript
from venus.imaging.tools import Tools
from venus.providers import PROTOCOLS, Jpeg
from venus.statements import Tool
from venus.testing import ScriptedProvider, scripted_reply


def look(tool, box=(10, 10, 50, 50)):
    return {"look": {"why": f"to settle it by {tool}", "tool": tool, "box": box}}


def disputed(*steps):
    return ScriptedProvider({"arbitration": steps}, reply=lambda p: scripted_reply(p, serious=True))


def looks_in(verdict):
    return [turn.statement for turn in verdict.transcript if turn.statement.type == "look"]


async def test_an_ordinary_review_is_offered_no_tools(jury, picture):
    model = ScriptedProvider()

    await jury(model).review(picture)

    assert not any("Tools:" in text_of(request) for request in model.requests)
    assert "Measured: " in text_of(request_for(model, "proposal"))


async def test_each_tool_reports_to_its_caller_alone(jury, picture):
    model = disputed(*map(look, get_args(Tool)))

    verdict = await jury(model).review(picture)

    looks = looks_in(verdict)
    assert [one.tool for one in looks] == list(get_args(Tool))
    assert all(
        one.result and one.result in text_of(request_for(model, "arbitration")) for one in looks
    )
    assert "Your look" not in text_of(request_for(model, "weaknesses"))


async def test_a_crop_has_real_pixels(jury):
    model = disputed(look("crop", (50, 50, 60, 60)))

    await jury(model).review(jpeg_bytes(size=(3000, 2000)))

    crop = [part for part in request_for(model, "arbitration").task if isinstance(part, Jpeg)][-1]
    assert Image.open(BytesIO(crop.data)).size == (300, 200)


async def test_a_near_equal_request_is_neither_computed_nor_sent_twice(jury, picture, monkeypatch):
    computed, compute = [], Tools.compute
    monkeypatch.setattr(Tools, "compute", lambda *a: computed.append(a[1]) or compute(*a))
    model = disputed(look("crop"), look("crop", (11, 9, 52, 50)), look("crop", (60, 60, 90, 90)))

    await jury(model).review(picture)

    last = request_for(model, "arbitration")
    pictures = [part for part in last.task if isinstance(part, Jpeg)]
    assert computed == ["crop", "crop"]
    assert len(pictures) == len(set(pictures))
    assert "the same as look 1" in text_of(last)


async def test_the_eleventh_step_has_no_tools(jury, picture):
    model = disputed(*[look("noise")] * 10)

    verdict = await jury(model).review(picture)

    steps = [text_of(r) for r in model.requests if r.schema["title"] == "arbitration"]
    assert ["Tools:" in step for step in steps] == [True] * 10 + [False]
    assert [n for n, step in enumerate(steps, 1) if "Checkpoint" in step] == [5, 9]
    assert not verdict.degraded


async def test_a_model_that_never_concludes_is_stopped(jury, picture):
    verdict = await jury(disputed(*[look("noise")] * 99)).review(picture)

    assert (len(looks_in(verdict)), verdict.degraded) == (10, True)


async def test_looks_are_not_repeated_after_a_crash(jury, picture):
    first = await jury(disputed(look("crop"), look("color"))).review(picture)
    model = disputed()

    await jury(model).review(picture, transcript=Transcript(first.transcript[:6]))

    assert asked(model) == ["arbitration", "strengths", "weaknesses", "advice"]
    assert "Your look 2" in text_of(model.requests[0])


@pytest.mark.parametrize("protocol", PROTOCOLS)
async def test_looking_works_on_every_protocol(jury, picture, model_server, protocol):
    model_server.reply = lambda call: scripted_reply(call.prompt, serious=True)
    model_server.say(json.dumps(look("crop")), "arbitration")

    verdict = await jury(model_server.provider(protocol)).review(picture)

    before, after = model_server.calls_for("arbitration")
    assert len(after.pictures) == len(before.pictures) + 1
    assert (len(looks_in(verdict)), verdict.incidents) == (1, [])
