"""The request sent for each row of the table. The expectations are written out on purpose."""

import json
from dataclasses import replace

import pytest

from tests.providers.calls import REPLY, REQUEST, STRICT, ask
from venus.providers import OpenAIChat
from venus.providers.table import TABLE, quirks_of

DISABLED = {"thinking": {"type": "disabled"}}
ENABLED = {"thinking": {"type": "enabled"}}
EXPLICIT = {"prompt_cache_options": {"mode": "explicit"}}
SPLIT = {"reasoning_split": True}
PRIVATE = {"provider": {"data_collection": "deny"}}


def effort(level):
    return {"reasoning_effort": level}


def adaptive(level):
    thinking = {"type": "adaptive", "display": "summarized"}
    return {"thinking": thinking, "output_config": {"effort": level}}


def level(name):
    return {"thinking_level": name, "thinking_summaries": "auto"}


def template(on):
    return {"chat_template_kwargs": {"enable_thinking": on}}


def routed(name):
    return {"reasoning": {"effort": name}} | PRIVATE


def qwen(budget):
    return {"enable_thinking": True, "thinking_budget": budget}


BUDGETED = {"thinking": {"type": "enabled", "budget_tokens": 16384}}
NONE, LOW, HIGH = effort("none"), effort("low"), effort("high")

# Endpoint and model: the fields for reasoning "off" and "high"; the limit when off, for a reply of
# 1,000 tokens; when temperature is sent; the reply format of a first and of a second attempt.
# fmt: off
CASES = {
    "openai gpt-4.1": ({}, {}, 1000, "off", "object schema"),
    "openai gpt-5.2-pro": (HIGH, HIGH, 17384, "", "object schema"),
    "openai o4-mini": (LOW, HIGH, 5096, "", "object schema"),
    "openai gpt-5-mini": (effort("minimal"), HIGH, 3048, "", "object schema"),
    "openai gpt-5.4-mini": (NONE, HIGH, 1000, "off", "object schema"),
    "openai gpt-6.2-sol": (LOW | EXPLICIT, HIGH | EXPLICIT, 5096, "", "object schema"),
    "openai gpt-6-luna": (NONE | EXPLICIT, HIGH | EXPLICIT, 1000, "off", "object schema"),
    "anthropic claude-haiku-4-5": (DISABLED, BUDGETED, 1000, "off", "prompt schema"),
    "anthropic claude-sonnet-4-6": (DISABLED, adaptive("high"), 1000, "off", "prompt schema"),
    "anthropic claude-sonnet-5-5": (
        {"thinking": {"type": "between_tools"}}, adaptive("high"), 1000, "", "prompt schema"),
    "anthropic claude-opus-5": (DISABLED, adaptive("high"), 1000, "", "prompt schema"),
    "anthropic claude-opus-5-6": (adaptive("low"), adaptive("high"), 5096, "", "prompt schema"),
    "gemini gemini-2.5-flash": (level("low"), level("high"), 5096, "off on", "schema schema"),
    "gemini gemini-3.1-flash-lite": (
        level("minimal"), level("high"), 3048, "off on", "schema schema"),
    "gemini gemini-3.6-flash": (level("minimal"), level("high"), 3048, "", "schema schema"),
    "gemini gemini-3.8-flash": (level("low"), level("high"), 5096, "", "schema schema"),
    "dashscope qwen3-vl-32b-thinking": (qwen(4096), qwen(16384), 5096, "off on", "prompt prompt"),
    "dashscope qwen3-vl-plus": (
        {"enable_thinking": False}, qwen(16384), 1000, "off on", "object object"),
    "kimi kimi-k2.6": (DISABLED, ENABLED, 1000, "", "object schema"),
    "kimi kimi-k2.7": ({}, {}, 5096, "", "object schema"),
    "kimi kimi-k3": (LOW, HIGH, 5096, "", "object schema"),
    "minimax MiniMax-M3.1-Flash": (LOW | SPLIT, HIGH | SPLIT, 5096, "off on", "prompt prompt"),
    "minimax MiniMax-M3": (
        DISABLED | SPLIT, {"thinking": {"type": "adaptive"}} | SPLIT, 1000, "off on",
        "prompt prompt"),
    "ark doubao-seed": (DISABLED, ENABLED | HIGH, 1000, "off on", "object schema"),
    "glm glm-5v-turbo": (DISABLED, ENABLED, 1000, "off on", "object object"),
    "glm glm-5.3-flash": (ENABLED | LOW, ENABLED | HIGH, 5096, "off on", "object object"),
    "deepseek deepseek-flash": (DISABLED, ENABLED | HIGH, 1000, "off", "object object"),
    "mimo mimo-v2.5": (DISABLED, ENABLED, 1000, "off", "object object"),
    "openrouter anthropic/claude-opus-5": (
        routed("none"), routed("high"), 1000, "", "object schema"),
    "openrouter qwen/qwen3-vl": (routed("none"), routed("high"), 1000, "off on", "object schema"),
    "xai grok-4.3": (NONE, HIGH, 1000, "off on", "object schema"),
    "xai grok-4.5": (LOW, HIGH, 5096, "off on", "object schema"),
    "ollama qwen3-vl:8b": (NONE, HIGH, 5096, "off on", "schema schema"),
    "vllm qwen3-vl": (template(False), template(True), 5096, "off on", "schema schema"),
    "llama.cpp qwen3-vl": (template(False), template(True), 5096, "off on", "schema schema"),
    "lmstudio qwen3-vl": (NONE, HIGH, 5096, "off on", "prompt prompt"),
    "unknown anything": ({}, HIGH, 5096, "off on", "object schema"),
}
# fmt: on
PLAIN = {"model", "messages", "input", "system", "system_instruction", "stream", "stream_options"}
OWN_PROTOCOL = ("anthropic", "gemini")
LIMITS = {
    "openai": "max_completion_tokens",
    "kimi": "max_completion_tokens",
    "minimax": "max_completion_tokens",
    "gemini": "max_output_tokens",
}


def provider_for(server, case, **options):
    endpoint, model = case.split()
    protocol = endpoint if endpoint in OWN_PROTOCOL else "openai"
    return server.provider(protocol, model, like=endpoint, **options)


def reply_format(call):
    return "schema" if call.schema else "object" if "response_format" in call.body else "prompt"


def test_every_row_has_a_case():
    assert [quirks_of(*case.split()) for case in CASES] == list(TABLE)


@pytest.mark.parametrize("case", CASES)
async def test_the_request_for_a_row(server, case):
    off, on, limit, temperature, formats = CASES[case]
    endpoint = case.split()[0]
    quiet = provider_for(server, case, temperature=0.3)
    await quiet.complete(REQUEST)
    await provider_for(server, case, temperature=0.3, reasoning="high").complete(REQUEST)
    await quiet.complete(STRICT)

    first, thinking, strict = server.calls
    for mode, call, fields, tokens in (("off", first, off, limit), ("on", thinking, on, 17384)):
        sent = {key: value for key, value in call.body.items() if key not in PLAIN}
        sent |= sent.pop("generation_config", {})
        sent.pop("response_format", None)
        assert sent == {
            **fields,
            LIMITS.get(endpoint, "max_tokens"): tokens,
            **({"temperature": 0.3} if mode in temperature.split() else {}),
            **({} if endpoint == "anthropic" else {"store": False}),
        }
    assert [reply_format(first), reply_format(strict)] == formats.split()
    assert ": null" not in json.dumps([call.body for call in server.calls])


@pytest.mark.parametrize(
    ("protocol", "model", "mark"),
    [
        ("openai", "gpt-6-luna", "prompt_cache_breakpoint"),
        ("openai-responses", "gpt-6-luna", "prompt_cache_breakpoint"),
        ("anthropic", "claude-haiku-5-5", "cache_control"),
    ],
)
async def test_cache_marks_end_the_system_prompt_and_the_shared_parts(
    server, protocol, model, mark
):
    await ask(server.provider(protocol, model))

    body = server.calls[0].body
    messages = body.get("messages") or body["input"]
    parts = body.get("system", []) + [part for message in messages for part in message["content"]]
    assert [mark in part for part in parts] == [True, False, True, False]


async def test_responses_asks_for_a_summary_of_its_reasoning(server):
    await ask(server.provider("openai-responses", "gpt-5.4"))
    await ask(server.provider("openai-responses", "gpt-5.4", reasoning="max"), STRICT)

    off, on = (call.body for call in server.calls)
    assert (off["reasoning"], off["store"]) == ({"effort": "none"}, False)
    assert off["text"] == {"format": {"type": "json_object"}}
    assert on["reasoning"] == {"effort": "high", "summary": "auto"}
    assert (on["text"]["format"]["strict"], on["max_output_tokens"]) == (True, 17384)


@pytest.mark.parametrize(
    ("case", "field", "value", "limit"),
    [
        ("dashscope qwen3-vl-plus", "thinking_budget", 500, 1500),
        ("openrouter qwen/qwen3-vl", "reasoning", {"max_tokens": 500}, 1500),
        (
            "anthropic claude-haiku-4-5",
            "thinking",
            {"type": "enabled", "budget_tokens": 1024},
            2024,
        ),
    ],
)
async def test_a_budget_turns_reasoning_on(server, case, field, value, limit):
    await ask(provider_for(server, case, reasoning_budget=500))

    assert (server.calls[0].body[field], server.calls[0].body["max_tokens"]) == (value, limit)


async def test_no_setting_leaves_reasoning_and_temperature_to_the_model(server):
    await ask(provider_for(server, "dashscope qwen3-vl-plus", reasoning=None))

    assert not {"enable_thinking", "temperature"} & server.calls[0].body.keys()


@pytest.mark.parametrize(
    ("case", "kept"),
    [
        ("openai gpt-6-luna", {"maximum", "maxItems"}),
        ("gemini gemini-3.8-flash", {"maximum", "maxItems"}),
        ("anthropic claude-opus-5", set()),
        ("openrouter anthropic/claude-opus-5", set()),
    ],
)
async def test_a_schema_holds_only_keywords_that_the_endpoint_takes(server, case, kept):
    await ask(provider_for(server, case), STRICT)

    sent = json.dumps(server.calls[0].schema)
    assert {word for word in ("maximum", "maxItems", "maxLength") if f'"{word}"' in sent} == kept
    assert "maxLength: 200" in sent


@pytest.mark.parametrize("chosen", ["schema", "object", "prompt"])
async def test_the_operators_reply_format_wins(server, chosen):
    provider = server.provider(reply_format=chosen)
    await ask(provider)
    server.respond(400, {"error": {"message": "Bad response_format."}})

    assert (await ask(provider, STRICT)).kind == "misconfigured"
    assert [reply_format(call) for call in server.calls] == [chosen, chosen]


async def test_object_mode_always_finds_the_word_json(server):
    await ask(server.provider(), replace(REQUEST, system="You judge photos."))

    assert "JSON" in server.calls[0].prompt


async def test_formats_step_down_one_at_a_time(server):
    provider = server.provider()
    server.respond(400, {"error": "response_format is not supported for vision models"}, times=2)

    assert await provider.complete(STRICT) == await provider.complete(STRICT) == REPLY
    assert [reply_format(call) for call in server.calls] == ["schema", "object", "prompt", "prompt"]


async def test_a_step_down_that_does_not_help_is_forgotten(server):
    provider = server.provider()
    server.respond(400, {"error": "Invalid image format."}, times=3)

    assert (await ask(provider, STRICT)).kind == "misconfigured"
    assert await provider.complete(STRICT) == REPLY
    assert [reply_format(call) for call in server.calls] == ["schema", "object", "prompt", "schema"]


@pytest.mark.parametrize(
    ("model", "complaint", "field"),
    [
        (
            "gpt-9",
            "'reasoning_effort' does not support 'none' with this model.",
            "reasoning_effort",
        ),
        ("gpt-9", "Unknown parameter: 'prompt_cache_options'.", "prompt_cache_options"),
        ("mine", "'max_tokens' is not supported. Use 'max_completion_tokens'.", "max_tokens"),
        ("mine", 'Invalid JSON payload received. Unknown name "store".', "store"),
        ("mine", [{"loc": ["body", "stream_options"], "msg": "Extra input"}], "stream_options"),
    ],
)
async def test_a_refused_extra_is_left_out_from_then_on(server, model, complaint, field):
    provider = server.provider(model=model)
    server.respond(400, {"detail": complaint})

    assert await provider.complete(REQUEST) == await provider.complete(REQUEST) == REPLY
    assert [field in call.body for call in server.calls] == [True, False, False]
    assert reply_format(server.calls[-1]) == "object"


async def test_reasoning_that_the_operator_asked_for_is_not_dropped(server):
    server.respond(400, {"error": {"message": "reasoning_effort is not supported."}})

    outcome = await ask(server.provider(model="gpt-9", reasoning="high"))

    assert outcome.kind == "misconfigured"
    assert "reasoning_effort is not supported" in outcome.error.message


@pytest.mark.parametrize(
    ("url", "endpoint"),
    [
        *{row.url: row.name for row in TABLE if row.url and row.name not in OWN_PROTOCOL}.items(),
        ("https://dashscope-intl.aliyuncs.com/compatible-mode/v1", "dashscope"),
        ("https://ws-1.cn-beijing.maas.aliyuncs.com/compatible-mode/v1", "dashscope"),
        ("https://API.moonshot.cn:443/v1", "kimi"),
        ("https://open.bigmodel.cn/api/paas/v4", "glm"),
        ("http://studio.example:11434/v1", "ollama"),
        ("https://api.openai.com.example/v1", "unknown"),
        ("https://generativelanguage.googleapis.com/v1beta/openai/", "unknown"),
    ],
)
def test_an_endpoint_is_known_by_its_address(url, endpoint):
    assert OpenAIChat("m", base_url=url).like == endpoint
