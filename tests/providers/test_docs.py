"""docs/models.md, played on the loopback server."""

import os
import re

import pytest
from PIL import Image

from tests.needs import ROOT
from venus import Engine
from venus.providers import make_provider
from venus.providers.table import ENDPOINTS
from venus_site.config import load_config

PAGE = (ROOT / "docs" / "models.md").read_text("utf-8")
SETUPS = {
    name: "VENUS_API_KEY=dummy\nVENUS_PROVIDER={}\nVENUS_MODEL={}\nVENUS_BASE_URL={}".format(*cells)
    for name, *cells in re.findall(r"(?m)^\| (\w+) \| `(.+?)` \| `(.+?)` \|(?: `(.+)`)? \|$", PAGE)
}
PHOTO = Image.linear_gradient("L").convert("RGB")


@pytest.mark.parametrize(
    ("name", "endpoint", "priced"),
    [
        ("OpenAI", "openai", True),
        ("Anthropic", "anthropic", True),
        ("Gemini", "gemini", True),
        ("Qwen", "dashscope", False),
        ("Ollama", "ollama", False),
    ],
)
async def test_a_setup_gives_a_verdict(model_server, tmp_path, monkeypatch, name, endpoint, priced):
    for variable in [variable for variable in os.environ if variable.startswith("VENUS_")]:
        monkeypatch.delenv(variable)
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".env").write_text(SETUPS[name])
    config = load_config()
    key = config.api_key.get_secret_value() if config.api_key else ""
    # Only built, to see which row its address finds. The calls go to loopback.
    like = make_provider(config.provider, config.model, base_url=config.base_url).like
    provider = model_server.provider(config.provider, config.model, api_key=key, like=like)

    verdict = await Engine(provider).review(PHOTO)

    assert (like, verdict.degraded, bool(verdict.usage.cost)) == (endpoint, False, priced)
    assert verdict.usage.input_tokens == sum(call.input_tokens for call in model_server.calls)
    assert {call.body["model"] for call in model_server.calls} == {config.model}


async def test_the_examples_run_and_the_custom_provider_reviews():
    names = {}
    for example in re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL):
        exec(example, names)

    verdict = await names["engine"].review(PHOTO)

    assert not verdict.degraded
    assert "my-model" in verdict.judge


def test_every_endpoint_is_listed():
    table = PAGE.partition("## Endpoints")[2]

    assert re.findall(r"^\| `(.+?)` \|", table, re.MULTILINE) == ["like", *ENDPOINTS]
