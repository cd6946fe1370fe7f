"""Against a server that nobody here wrote. It proves the protocol, not the quality of a critique.

docs/models.md says how to run it.
"""

import json
import os
from dataclasses import replace

import pytest
from PIL import Image, ImageDraw

from tests.providers.calls import STRICT, ask
from venus import Engine
from venus.providers import make_provider

pytestmark = pytest.mark.real_server

SLOW = 1800
"""Seconds. A small model on one core takes minutes over a prompt."""
COLOR = {
    "title": "ping",
    "type": "object",
    "properties": {"color": {"enum": ["red", "green", "blue"]}},
    "required": ["color"],
    "additionalProperties": False,
}
QUESTION = replace(STRICT, task=('What color is the picture? Reply {"color": ...}',), schema=COLOR)


def provider():
    return make_provider(
        "openai",
        os.environ.get("REAL_SERVER_MODEL", "default"),
        base_url=os.environ["REAL_SERVER_URL"],
        like="llama.cpp",
        temperature=0,
        timeout=SLOW,
    )


async def test_one_call_sees_the_picture_and_keeps_to_the_schema():
    outcome = await ask(provider(), QUESTION)

    [usage] = outcome.usages
    assert (outcome.error, json.loads(outcome.text)) == (None, {"color": "red"})
    assert usage.input_tokens > usage.output_tokens > 0


async def test_a_whole_review():
    photo = Image.linear_gradient("L").resize((384, 256)).convert("RGB")
    ImageDraw.Draw(photo).ellipse((220, 50, 300, 130), fill="orange")

    verdict = await Engine(provider(), deadline=SLOW).review(photo)

    print(verdict.model_dump_json(indent=1))
    # So small a model may say something unusable. What must not fail is the protocol.
    assert {incident.cause for incident in verdict.incidents} <= {"invalid", "cut_off"}
    assert verdict.usage.input_tokens > verdict.usage.output_tokens > 0
    assert verdict.critique
