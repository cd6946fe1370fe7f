"""Each fault of a model, through the real SDK against the loopback server."""

import asyncio
import time

import pytest

from tests.site_fixtures import free_port
from venus import Misconfigured
from venus.testing import scripted_reply

STAGES = ["genre", "proposal", "objection", "revision", "arbitration", "strengths", "advice"]
CAUSES = {
    "rate_limit": "rate_limit",
    "server": "server",
    "error_event": "server",
    "hang": "timeout",
    "stall": "timeout",
    "drop": "dropped",
    "no_last_event": "dropped",
    "cut_off": "cut_off",
    "empty": "empty",
}


@pytest.fixture
def server(model_server):
    model_server.reply = lambda call: scripted_reply(call.prompt, serious=True)
    return model_server


def provider_for(server, fault, protocol="openai"):
    return server.provider(protocol, timeout=0.5 if CAUSES.get(fault) == "timeout" else 20)


@pytest.mark.parametrize("fault", CAUSES)
async def test_a_fault_that_passes_at_every_stage_ends_in_a_full_verdict(
    jury, picture, server, fault
):
    clean = await jury(server.provider("openai")).review(picture)
    for stage in STAGES:
        server.fail(fault, stage)

    verdict = await jury(provider_for(server, fault)).review(picture)

    assert [(i.cause, i.then) for i in verdict.incidents] == [(CAUSES[fault], "retry")] * len(
        STAGES
    )
    assert not verdict.degraded
    assert (verdict.dimensions, verdict.critique) == (clean.dimensions, clean.critique)


@pytest.mark.parametrize("stage", STAGES)
@pytest.mark.parametrize(
    ("fault", "calls"), [("server", 3), ("drop", 3), ("cut_off", 3), ("refusal", 1)]
)
async def test_a_lasting_fault_degrades_to_the_built_in_judge(
    jury, picture, server, stage, fault, calls
):
    server.fail(fault, stage, times=None)

    verdict = await jury(server.provider("openai")).review(picture)

    assert len(server.calls_for(stage)) == calls
    assert (verdict.degraded, verdict.needs_editor) == (True, True)
    assert verdict.incidents[-1].then == "built_in"
    assert len(verdict.dimensions) == 5
    assert verdict.fixes


async def test_a_substitute_comes_before_the_built_in_judge(jury, picture, server):
    server.fail("server", "objection", times=3)
    spare = server.provider("anthropic", model="spare")

    verdict = await jury(server.provider("openai"), substitutes=spare).review(picture)

    assert [incident.then for incident in verdict.incidents] == ["retry", "retry", "substitute"]
    assert next(t.judge for t in verdict.transcript if t.slot.seat == "critic") == "spare"
    assert not verdict.degraded


async def test_a_reply_that_never_validates_says_so(jury, picture, server):
    server.say("A lovely photo!", times=None)

    verdict = await jury(server.provider("openai")).review(picture, genre="portrait")

    assert len(server.calls) == 3
    assert "more capable model" in verdict.incidents[-1].message
    assert verdict.degraded


async def test_a_cut_off_reply_is_asked_for_with_more_room(jury, picture, server):
    server.fail("cut_off", "proposal")

    await jury(server.provider("anthropic")).review(picture)

    first, second = (call.body["max_tokens"] for call in server.calls_for("proposal"))
    assert second > first


async def test_retry_after_is_waited_for(jury, picture, server):
    server.fail("rate_limit", "proposal", retry_after=1)

    await jury(server.provider("openai")).review(picture)

    first, second = server.calls_for("proposal")
    assert second.started_at - first.started_at >= 1


async def test_a_retry_after_beyond_the_deadline_is_not_waited_for(jury, picture, server):
    server.fail("rate_limit", retry_after=3600)

    verdict = await asyncio.wait_for(jury(server.provider("openai")).review(picture), 30)

    assert (len(server.calls), verdict.degraded) == (1, True)


async def test_at_the_deadline_the_built_in_judge_finishes(jury, picture, server):
    server.hold("objection")
    engine = jury(server.provider("openai"), substitutes=server.provider("openai"), deadline=2)
    await engine.warm()

    verdict = await engine.review(picture)

    assert [(i.cause, i.then) for i in verdict.incidents] == [("deadline", "built_in")]
    assert server.tasks == ["genre", "proposal", "objection"]
    assert verdict.degraded


@pytest.mark.parametrize("fault", ["bad_key", "no_model"])
async def test_a_wrong_key_or_model_fails_at_once(jury, picture, server, fault):
    server.fail(fault, times=None)
    events = []

    with pytest.raises(Misconfigured) as raised:  # noqa: PT012
        async for event in jury(server.provider("openai")).stream(picture):
            events.append(event)

    assert len(server.calls) == 1
    assert (events[-1].type, events[-1].message) == ("error", raised.value.message)


async def test_a_retry_starts_its_slot_anew(jury, picture, server):
    server.fail("drop", "proposal")

    events = [e async for e in jury(server.provider("openai")).stream(picture, genre="portrait")]

    proposing = [e for e in events[:-1] if e.slot.stage == "proposal"]
    assert [(e.attempt, e.after and e.after.cause) for e in proposing if e.type == "stage"] == [
        (1, None),
        (2, "dropped"),
    ]
    assert [e.attempt for e in proposing] == sorted(e.attempt for e in proposing)
    assert any(e.type == "partial" and e.attempt == 1 and e.scores for e in proposing)


async def test_cancelling_closes_the_connection(jury, picture, server):
    gate = server.hold("proposal", midway=True)
    review = asyncio.create_task(jury(server.provider("openai")).review(picture))
    await gate.reached()

    cancelled_at = time.monotonic()
    review.cancel()

    assert await server.until(lambda: server.calls[-1].hung_up_at) > cancelled_at
    assert server.tasks == ["genre", "proposal"]


async def test_an_endpoint_gets_nine_tenths_of_its_concurrency(jury, pictures, server):
    server.delay(0.05)
    engines = [jury(server.provider("openai", model=name, concurrency=10)) for name in "ab"]

    await asyncio.gather(*(engine.review(p) for engine in engines for p in pictures))

    assert server.peak == 9


async def test_usage_counts_failed_attempts_and_prices_them(jury, picture, server):
    server.fail("cut_off", "proposal")

    usage = (
        await jury(server.provider("openai", price={"input": 2, "output": 10})).review(picture)
    ).usage

    assert usage.calls == len(server.calls)
    assert usage.input_tokens == sum(call.input_tokens for call in server.calls)
    assert usage.cost == pytest.approx((usage.input_tokens * 2 + usage.output_tokens * 10) / 1e6)


async def test_the_check_names_the_seat_whose_model_is_wrong(jury, server):
    wrong = server.provider("openai", base_url=f"http://127.0.0.1:{free_port()}/v1")

    checks = await jury(server.provider("openai"), seats={"critic": wrong}).check()

    assert [check.seat for check in checks if check.problem] == ["critic"]
    assert server.tasks == ["ping"]
