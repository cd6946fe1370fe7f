"""What every protocol must do, through its real SDK."""

import asyncio
import socket
import subprocess
import sys
from contextlib import aclosing
from dataclasses import replace

import pytest

from tests.model_server import ModelServer
from tests.providers.calls import PICTURE, REPLY, REQUEST, STRICT, ask, jpeg, play
from venus.providers import Jpeg, Provider, make_provider
from venus.text import Phrase

KEY = "sk-dummy-0123456789"
KEY_HEADERS = {
    "openai": ("authorization", f"Bearer {KEY}"),
    "openai-responses": ("authorization", f"Bearer {KEY}"),
    "anthropic": ("x-api-key", KEY),
    "gemini": ("x-goog-api-key", KEY),
}


async def test_a_reply_streams_with_its_reasoning_and_usage(server, provider):
    server.reasoning = "The light comes from the left, so the shadows are soft."

    outcome = await ask(provider)

    [call], [usage] = server.calls, outcome.usages
    assert (outcome.text, outcome.thought, outcome.error) == (REPLY, server.reasoning, None)
    assert (usage.calls, usage.cached_tokens, usage.cost) == (1, 0, None)
    assert (usage.input_tokens, usage.output_tokens) == (call.input_tokens, call.output_tokens)


async def test_the_model_gets_every_part_in_order(server, provider):
    await ask(provider)

    [call] = server.calls
    system, label, picture, task = call.parts
    assert (system, label, task) == (REQUEST.system, "Photo 1:", *REQUEST.task)
    assert picture.data == PICTURE.data


async def test_pictures_never_touch_and_no_text_is_blank(server, provider):
    await ask(provider, replace(REQUEST, shared=(PICTURE, " "), task=(jpeg(), *REQUEST.task)))

    parts = server.calls[0].parts
    assert [isinstance(part, str) for part in parts] == [True, False, True, False, True]
    assert parts[2].strip()


async def test_text_arrives_before_the_reply_is_finished(server, provider):
    server.hold(midway=True)

    async with aclosing(provider.stream(REQUEST)) as stream:
        assert REPLY.startswith(await anext(stream))
        assert server.calls[0].ended_at is None


async def test_cached_tokens_are_counted_within_the_input(provider):
    [first] = (await ask(provider)).usages
    [second] = (await ask(provider)).usages

    assert second.cached_tokens == second.input_tokens == first.input_tokens


@pytest.mark.parametrize(
    ("fault", "kind"),
    [
        ("rate_limit", "rate_limit"),
        ("server", "server"),
        ("bad_key", "misconfigured"),
        ("no_model", "misconfigured"),
        ("drop", "dropped"),
        ("no_last_event", "dropped"),
        ("cut_off", "cut_off"),
        ("empty", "empty"),
        ("refusal", "refusal"),
        ("error_event", "server"),
    ],
)
async def test_each_fault_is_told_apart_in_one_call_and_then_passes(server, provider, fault, kind):
    server.fail(fault)

    outcome = await ask(provider)

    assert outcome.kind == kind
    assert isinstance(outcome.error.message, Phrase)
    assert len(server.calls) == 1
    if kind in ("cut_off", "empty", "refusal"):
        assert [usage.input_tokens for usage in outcome.usages] == [server.calls[0].input_tokens]
    assert await provider.complete(REQUEST) == REPLY


@pytest.mark.parametrize("fault", ["hang", "stall"])
async def test_silence_times_out(server, protocol, fault):
    server.fail(fault)

    assert (await ask(server.provider(protocol, timeout=0.2))).kind == "timeout"


async def test_retry_after_is_passed_on(server, provider):
    server.fail("rate_limit", retry_after=7)

    assert (await ask(provider)).error.retry_after == 7


async def test_a_server_that_is_not_running_is_unreachable(protocol):
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{ours.getsockname()[1]}/v1"

        outcome = await ask(make_provider(protocol, "scripted", base_url=url))

    assert outcome.kind == "unreachable"
    assert url in outcome.error.message


async def test_a_wrong_path_names_the_base_url(server, protocol):
    outcome = await ask(server.provider(protocol, base_url=server.url.replace("/v1", "/api")))

    assert outcome.kind == "misconfigured"
    assert "base URL" in outcome.error.message


async def test_a_web_page_is_not_taken_for_a_model(server, provider):
    server.respond(200, "<html>Sign in</html>", headers={"Content-Type": "text/html"})

    outcome = await ask(provider)

    assert outcome.kind == "misconfigured"
    assert "base URL" in outcome.error.message


@pytest.mark.parametrize("event", ["{not json", "[1]", "null"])
async def test_a_garbled_stream_is_the_servers_fault(server, provider, event):
    play(server, event)

    assert (await ask(provider)).kind == "server"


@pytest.mark.parametrize("midway", [False, True])
async def test_cancelling_closes_the_connection(server, provider, midway):
    gate = server.hold(midway=midway)
    task = asyncio.create_task(ask(provider))
    await gate.reached()

    task.cancel()

    await server.until(lambda: server.calls[0].hung_up_at, timeout=1)


async def test_closing_the_iterator_closes_the_connection(server, provider):
    server.hold(midway=True)
    stream = provider.stream(REQUEST)
    await anext(stream)

    await stream.aclose()

    # This wait blocks the loop, so nothing left for later can do the closing.
    server.wait_for(lambda: server.calls[0].hung_up_at, timeout=1)


def test_a_connection_lives_as_long_as_its_event_loop(server, provider):
    async def three_calls():
        return [await provider.complete(REQUEST) for _ in range(3)]

    for loops in (1, 2):
        assert asyncio.run(three_calls()) == [REPLY] * 3
        assert server.connections == loops
        server.wait_for(lambda: not server.open_connections, timeout=1)


async def test_no_pool_limits_the_calls_at_once(server):
    provider, gate = server.provider(), server.hold(midway=True)
    replies = asyncio.gather(*(provider.complete(REQUEST) for _ in range(300)))

    await gate.reached(300)
    gate.release()

    assert await replies == [REPLY] * 300
    assert server.peak == 300


async def test_the_key_is_sent_once_and_never_shown(server, protocol):
    provider = server.provider(protocol, api_key=f" {KEY}\n")
    for status in (400, 401, 500):
        server.respond(status, {"error": {"message": f"Something about {KEY}."}})
        error = (await ask(provider)).error
        assert KEY not in f"{error} {error.message.values} {provider.fingerprint} {provider!r}"

    headers = server.calls[0].headers
    assert [item for item in headers.items() if KEY in item[1]] == [KEY_HEADERS[protocol]]


@pytest.mark.parametrize("key", ["", KEY])
async def test_nothing_is_taken_from_the_environment(server, protocol, key, monkeypatch):
    await ask(server.provider(protocol, api_key=key))
    with ModelServer() as other:
        for name in (
            *("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"),
            *("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_PROFILE", "GEMINI_API_KEY"),
            *("GOOGLE_API_KEY", "GOOGLE_CLOUD_PROJECT", "GOOGLE_GENAI_API_VERSION"),
            *("GOOGLE_GENAI_API_KEY", "GOOGLE_GENAI_ACCESS_TOKEN"),
        ):
            monkeypatch.setenv(name, "ambient")
        for name in ("OPENAI_CUSTOM_HEADERS", "ANTHROPIC_CUSTOM_HEADERS"):
            monkeypatch.setenv(name, "X-Secret: ambient\nAuthorization: Bearer ambient")
        for name in (
            "OPENAI_BASE_URL",
            "ANTHROPIC_BASE_URL",
            "GOOGLE_GEMINI_BASE_URL",
            "http_proxy",
        ):
            monkeypatch.setenv(name, other.url)
        monkeypatch.setenv("no_proxy", "")
        monkeypatch.setenv("GOOGLE_GENAI_USE_VERTEXAI", "true")

        assert await server.provider(protocol, api_key=key).complete(REQUEST) == REPLY

    clean, ambient = server.calls
    assert (ambient.path, ambient.headers, ambient.body) == (clean.path, clean.headers, clean.body)
    assert (KEY_HEADERS[protocol][0] in ambient.headers) == bool(key)
    assert other.connections == 0


@pytest.mark.parametrize("status", [302, 307, 308])
async def test_a_redirect_is_not_followed(server, provider, status):
    with ModelServer() as other:
        server.respond(status, "", headers={"Location": f"{other.url}/chat/completions"})

        outcome = await ask(provider)

    assert other.connections == 0
    assert outcome.kind == "misconfigured"
    assert "redirects" in outcome.error.message


async def test_a_refused_schema_is_left_out_from_then_on(server, provider):
    server.respond(400, {"error": {"message": "This response_format type is unavailable."}})

    assert await provider.complete(STRICT) == REPLY
    assert await provider.complete(STRICT) == REPLY
    assert [bool(call.schema) for call in server.calls] == [True, False, False]


async def test_a_picture_past_the_limit_is_not_sent(server, provider):
    outcome = await ask(provider, replace(REQUEST, shared=(Jpeg(bytes(16_000_000)),)))

    assert outcome.kind == "misconfigured"
    assert "MB" in outcome.error.message
    assert not server.calls


async def test_a_provider_that_cannot_stream_is_one_method():
    class Mine(Provider):
        async def complete(self, request):
            return REPLY

    await Mine().warm()

    assert (await ask(Mine())).text == REPLY


LOADING = """
import asyncio, sys, threading
from venus.providers import PROTOCOLS, Request, make_provider

providers = [make_provider(name, "m", base_url=sys.argv[1], api_key="dummy") for name in PROTOCOLS]
HEAVY = ("openai", "anthropic", "google", "genai_prices", "httpx2")
assert not [name for name in sys.modules if name.startswith(HEAVY)]

class Watch:
    def find_spec(self, name, *rest):
        if name.startswith(HEAVY) and threading.current_thread() is threading.main_thread():
            print(name)

async def main():
    request = Request(system="s", shared=(), task=("Task: ping",), schema={"type": "object"})
    await asyncio.gather(*(provider.complete(request) for provider in providers))

sys.meta_path.insert(0, Watch())
asyncio.run(main())
"""


def test_sdks_load_on_first_use_and_off_the_event_loop(server):
    run = subprocess.run(
        [sys.executable, "-c", LOADING, server.url], capture_output=True, text=True
    )

    assert (run.stdout, run.stderr, len(server.calls)) == ("", "", 4)
