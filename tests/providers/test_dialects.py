"""Errors and streams in the shapes that particular endpoints use."""

import time
from email.utils import formatdate

import pytest

from tests.providers.calls import ask, play


def error(message, **fields):
    return {"error": {"message": message, **fields}}


def chunk(reason=None, **delta):
    return {"choices": [{"delta": delta, "finish_reason": reason}]}


@pytest.mark.parametrize(
    ("status", "body", "advice"),
    [
        (400, [error("API key not valid. Please pass a valid API key.")], "Check the key"),
        (403, error("Project does not have access."), "permissions"),
        (404, {"error": "model 'scripted' not found"}, "Check the model name"),
        (404, error("model: scripted", type="not_found_error"), "Check the model name"),
        (400, error("Model Not Exist"), "Check the model name"),
        (400, error("scripted is not a valid model ID"), "Check the model name"),
        (404, error("Not found", type="not_found_error"), "base URL"),
        (405, "<html>Not allowed</html>", "base URL"),
        (402, error("Payment required"), "no credit"),
        (429, error("You exceeded your quota.", code="insufficient_quota"), "no credit"),
        (429, error("Suspended.", type="exceeded_current_quota_error"), "no credit"),
        (400, error("Your credit balance is too low."), "no credit"),
        (
            400,
            error("Invalid content type. image_url is only supported by certain models."),
            "vision",
        ),
        (500, error("image input is not supported - hint: provide the mmproj"), "vision"),
        (404, error("No endpoints found that support image input"), "vision"),
        (400, error("JSON body: unknown variant `image_url`, expected `text`"), "vision"),
        (400, error("the request exceeds the available context size"), "context length"),
        (413, "", "too large"),
        (400, error("Something {new}."), "Something {new}."),
    ],
)
async def test_what_no_retry_mends_says_what_to_do(server, status, body, advice):
    server.respond(status, body)

    outcome = await ask(server.provider())

    assert (outcome.kind, len(server.calls)) == ("misconfigured", 1)
    assert advice in outcome.error.message


@pytest.mark.parametrize(
    ("status", "body", "kind"),
    [
        (429, error("You exceeded your current quota, check your billing details."), "rate_limit"),
        (529, error("Overloaded", type="overloaded_error"), "server"),
        (502, "<html>Bad gateway</html>", "server"),
        (503, error("Loading model"), "server"),
        (408, "", "server"),
        (400, error("Filtered.", code="content_filter"), "refusal"),
        (400, error("Inappropriate.", code="data_inspection_failed"), "refusal"),
        (403, error("Your input was flagged by moderation."), "refusal"),
        (421, error("Blocked."), "refusal"),
        (200, {"base_resp": {"status_code": 1002, "status_msg": "RPM"}}, "rate_limit"),
        (200, {"base_resp": {"status_code": 1008, "status_msg": "None left"}}, "misconfigured"),
        (200, {"base_resp": {"status_code": 1027, "status_msg": "Output"}}, "refusal"),
        (200, error("Upstream is busy.", code=429), "rate_limit"),
    ],
)
async def test_a_status_and_its_words_give_the_kind(server, status, body, kind):
    server.respond(status, body)

    assert (await ask(server.provider())).kind == kind


async def test_a_missing_key_is_called_missing(server):
    server.fail("bad_key")

    assert "none is set" in (await ask(server.provider(api_key=""))).error.message


async def test_a_stand_in_key_does_not_garble_the_details(server):
    server.respond(400, error("Unexpected text."))

    assert "Unexpected text." in (await ask(server.provider(api_key="x"))).error.message


@pytest.mark.parametrize(
    ("headers", "details", "seconds"),
    [
        ({"Retry-After": "1.5"}, None, 1.5),
        ({"Retry-After": "1", "Retry-After-Ms": "250"}, None, 0.25),
        ({"Retry-After": formatdate(0, usegmt=True)}, None, 0),
        ({"Retry-After": "soon"}, None, None),
        ({"Retry-After": "-3"}, None, None),
        ({}, [{"retryDelay": "12s"}], 12),
    ],
)
async def test_the_ways_to_say_wait(server, headers, details, seconds):
    server.respond(429, error("Slow down.", details=details), headers=headers)

    assert (await ask(server.provider())).error.retry_after == seconds


async def test_retry_after_may_be_a_date(server):
    server.respond(503, "", headers={"Retry-After": formatdate(time.time() + 600, usegmt=True)})

    assert (await ask(server.provider())).error.retry_after == pytest.approx(600, abs=30)


@pytest.mark.parametrize(
    "deltas",
    [
        [{"reasoning": "Soft"}, {"reasoning": " light"}],
        [{"reasoning_details": [{"text": text}]} for text in ("Soft", " light")],
        [{"reasoning_details": [{"text": text}]} for text in ("Soft", "Soft light", "Soft light")],
        [{"reasoning": text, "reasoning_details": [{"text": text}]} for text in ("Soft", " light")],
    ],
)
async def test_reasoning_comes_once_however_it_is_sent(server, deltas):
    play(server, *(chunk(**delta) for delta in deltas), chunk("stop", content="{}"), "[DONE]")

    outcome = await ask(server.provider())

    assert (outcome.thought, outcome.text, outcome.error) == ("Soft light", "{}", None)


@pytest.mark.parametrize(
    ("events", "kind"),
    [
        ([chunk("stop", content="{}")], None),
        ([chunk(content="{}"), "[DONE]"], "dropped"),
        ([chunk("network_error", content="{}"), "[DONE]"], "server"),
        ([chunk("sensitive", content="{"), "[DONE]"], "refusal"),
        ([chunk(refusal="No."), chunk("stop"), "[DONE]"], "refusal"),
        ([chunk("stop", content=" \n"), "[DONE]"], "empty"),
        ([chunk("length", reasoning="Hmm"), "[DONE]"], "cut_off"),
    ],
)
async def test_only_a_normal_finish_is_whole(server, events, kind):
    play(server, *events)

    assert (await ask(server.provider())).kind == kind


async def test_a_server_that_cannot_stream_is_read(server):
    server.respond(200, {"choices": [{"message": {"content": "{}"}, "finish_reason": "stop"}]})

    outcome = await ask(server.provider())

    assert (outcome.text, outcome.error) == ("{}", None)


async def test_a_closing_copy_of_the_whole_message_is_not_doubled(server):
    copy = {"choices": [{"message": {"content": "{}"}, "finish_reason": "stop"}]}
    play(server, chunk(content="{}"), copy)

    assert (await ask(server.provider())).text == "{}"


@pytest.mark.parametrize(
    ("protocol", "event", "kind"),
    [
        ("openai-responses", {"type": "error", "code": "rate_limit_exceeded"}, "rate_limit"),
        ("openai-responses", {"type": "error", "code": "insufficient_quota"}, "misconfigured"),
        (
            "openai-responses",
            {
                "type": "response.incomplete",
                "response": {"incomplete_details": {"reason": "content_filter"}},
            },
            "refusal",
        ),
        ("anthropic", {"type": "error", "error": {"type": "rate_limit_error"}}, "rate_limit"),
        ("anthropic", {"type": "message_stop"}, "server"),
        ("gemini", {"event_type": "error", "error": {"code": "image_safety"}}, "refusal"),
        (
            "gemini",
            {"event_type": "interaction.completed", "interaction": {"status": "failed"}},
            "server",
        ),
    ],
)
async def test_an_error_inside_a_stream_has_its_kind(server, protocol, event, kind):
    play(server, event)

    assert (await ask(server.provider(protocol))).kind == kind


@pytest.mark.parametrize(("tokens", "kind"), [(999, None), (1000, "cut_off")])
async def test_a_response_that_fills_its_limit_is_cut_off_whatever_it_says(server, tokens, kind):
    play(
        server,
        {"type": "response.output_text.delta", "delta": "{"},
        {"type": "response.completed", "response": {"usage": {"output_tokens": tokens}}},
    )

    assert (await ask(server.provider("openai-responses", "gpt-5.4"))).kind == kind
