import genai_prices
import pytest

from tests.providers.calls import ask, play


def listed(vendor, model, **tokens):
    price = genai_prices.calc_price(genai_prices.Usage(**tokens), model, provider_id=vendor)
    assert price.total_price > 0
    return pytest.approx(float(price.total_price))


def finish(**usage):
    return {"choices": [{"delta": {"content": "{}"}, "finish_reason": "stop"}], "usage": usage}


@pytest.mark.parametrize(
    ("protocol", "like", "vendor", "model"),
    [
        ("openai", None, "openai", "gpt-5.4-mini"),
        ("openai-responses", None, "openai", "gpt-6-luna"),
        ("anthropic", None, "anthropic", "claude-haiku-4-5"),
        ("gemini", None, "google", "gemini-3.6-flash"),
        ("openai", "kimi", "moonshotai", "kimi-k2.6"),
    ],
)
async def test_a_listed_model_costs_its_list_price(server, protocol, like, vendor, model):
    provider = server.provider(protocol, model, like=like)

    for _ in ("fresh", "cached"):
        [usage], call = (await ask(provider)).usages, server.calls[-1]
        assert usage.cost == listed(
            vendor,
            model,
            input_tokens=call.input_tokens,
            cache_read_tokens=call.cached_tokens,
            output_tokens=call.output_tokens,
        )


async def test_writing_to_anthropics_cache_is_counted_and_charged(server):
    usage = {
        "input_tokens": 10,
        "cache_read_input_tokens": 200,
        "cache_creation_input_tokens": 3000,
    }
    play(server, {"type": "message_start", "message": {"usage": usage}})

    outcome = await ask(server.provider("anthropic", "claude-haiku-4-5"))

    [usage] = outcome.usages
    assert (outcome.kind, usage.input_tokens, usage.cached_tokens) == ("dropped", 3210, 200)
    assert usage.cost == pytest.approx((10 * 1 + 200 * 0.1 + 3000 * 1.25) / 1e6)


@pytest.mark.parametrize(("cached", "cost"), [({}, 2.8), ({"cached": 0.5}, 2.2)])
async def test_the_operators_price_wins(server, cached, cost):
    play(server, finish(prompt_tokens=1_000_000, completion_tokens=100_000, cached_tokens=400_000))
    provider = server.provider(model="gpt-5.4", price={"input": 2, "output": 8, **cached})

    assert (await ask(provider)).usages[0].cost == pytest.approx(cost)


async def test_reasoning_counted_only_in_the_total_is_output(server):
    play(server, finish(prompt_tokens=100, completion_tokens=10, total_tokens=150))

    assert (await ask(server.provider())).usages[0].output_tokens == 50


@pytest.mark.parametrize(("like", "model"), [("dashscope", "qwen3-vl-plus"), ("ollama", "gpt-5.4")])
async def test_an_unlisted_price_is_unknown(server, like, model):
    assert (await ask(server.provider(model=model, like=like))).usages[0].cost is None


@pytest.mark.parametrize("usage", [{}, {"prompt_tokens": 5, "cached_tokens": 9}])
async def test_missing_or_absurd_counts_leave_the_cost_unknown(server, usage):
    play(server, finish(**usage))

    outcome = await ask(server.provider(model="gpt-5.4"))

    assert (outcome.error, outcome.usages[0].calls, outcome.usages[0].cost) == (None, 1, None)
