"""The Proposer starts on the likeliest genre while a model confirms it."""

import asyncio
from dataclasses import replace

import numpy as np
import pytest


@pytest.fixture
def embedded(picture):
    embedding = np.random.default_rng(0).normal(size=768).astype(np.float32)
    return replace(picture, embedding=embedding / np.linalg.norm(embedding))


async def test_a_right_guess_saves_the_wait(jury, embedded, model_server):
    gate = model_server.hold("genre")
    review = asyncio.create_task(jury(model_server.provider("openai")).review(embedded))

    await model_server.until(lambda: "proposal" in model_server.tasks)
    gate.release()
    await review

    assert model_server.tasks.count("proposal") == 1


async def test_a_wrong_guess_is_dropped(jury, embedded, model_server):
    guess = (await jury().review(embedded)).genre
    other = "sports" if guess != "sports" else "nature"
    model_server.say(f'{{"genre":"{other}","confidence":0.4}}', "genre")
    naming, proposing = model_server.hold("genre"), model_server.hold("proposal")
    review = asyncio.create_task(jury(model_server.provider("openai")).review(embedded))

    await proposing.reached()
    naming.release()
    await model_server.until(lambda: model_server.calls_for("proposal")[0].hung_up_at)
    proposing.release()
    verdict = await review

    assert (verdict.genre, verdict.genre_unsure, verdict.degraded) == (other, True, False)
    assert [turn.slot.stage for turn in verdict.transcript].count("proposal") == 1
