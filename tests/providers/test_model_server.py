"""Benchmarks rest on the server's counts, so those are tested too."""

import json
import subprocess
import sys
from dataclasses import replace

import pytest

from tests.model_server import ModelServer
from tests.model_server import server as pace
from tests.model_server.calls import text_tokens
from tests.needs import ROOT
from tests.providers.calls import REPLY, REQUEST, STRICT, ask, jpeg
from venus.providers import OpenAIChat


@pytest.mark.parametrize(("text", "tokens"), [("abcde", 2), ("a \n\t  bc", 1), ("柔和的光，ok", 6)])
def test_text_tokens(text, tokens):
    assert text_tokens(text) == tokens


@pytest.mark.parametrize(("size", "tokens"), [((281, 140), 55), ((2000, 1333), 1280)])
async def test_image_tokens(server, size, tokens):
    await ask(server.provider(), replace(REQUEST, shared=()))
    await ask(server.provider(), replace(REQUEST, shared=(jpeg(size),)))

    assert server.calls[1].input_tokens - server.calls[0].input_tokens == tokens


@pytest.mark.parametrize(
    ("options", "cached"),
    [
        ({}, [0, 60, 8, 0]),
        ({"schema_in_prefix": False}, [0, 60, 8, 67]),
        ({"cache": False}, [0] * 4),
    ],
)
async def test_the_cache_holds_whole_parts_of_an_identical_prefix(options, cached):
    other_task = replace(REQUEST, task=("Task: ping\nName the colors.",))
    with ModelServer(**options) as server:
        provider = server.provider()
        for request in (REQUEST, other_task, replace(REQUEST, shared=("Other:",)), STRICT):
            await provider.complete(request)

    assert [call.cached_tokens for call in server.calls] == cached


async def test_a_paced_call_takes_no_less_than_its_tokens_need(server):
    server.paced = True

    assert await server.provider().complete(REQUEST) == REPLY

    [call] = server.calls
    server.wait_for(lambda: call.ended_at)
    reading = pace.FIRST_TOKEN_SECONDS + call.input_tokens / 5000
    assert call.ended_at - call.started_at >= reading + call.output_tokens / 60


async def test_a_cue_waits_for_its_task(server):
    provider = server.provider()
    server.fail("server", "genre")
    server.say("Cued.", "ping", times=2)

    assert [await provider.complete(REQUEST) for _ in range(3)] == ["Cued.", "Cued.", REPLY]
    assert server.tasks == ["ping"] * 3


async def test_it_runs_as_a_command():
    command = [sys.executable, "-m", "tests.model_server", "--port", "0"]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as process:
        try:
            provider = OpenAIChat("any", base_url=process.stdout.readline())
            assert json.loads(await provider.complete(REQUEST)).keys() == {"text"}
        finally:
            process.terminate()
