import pytest

from tests.providers.calls import REPLY, REQUEST
from venus.errors import Misconfigured
from venus.providers import OpenAIChat, make_provider
from venus.providers.schema import wire_schema

ROUTES = {
    "openai": "/chat/completions",
    "openai-responses": "/responses",
    "anthropic": "/messages",
    "gemini": "/interactions",
}


async def test_a_base_url_works_as_people_type_it(server, protocol):
    typed = [f" {server.url}/\n", server.url + ROUTES[protocol]]
    if protocol in ("anthropic", "gemini"):
        typed.append(server.url.removesuffix("/v1"))

    for url in typed:
        assert await server.provider(protocol, base_url=url).complete(REQUEST) == REPLY
    assert {call.path for call in server.calls} == {"/v1" + ROUTES[protocol]}


async def test_geminis_aliases_use_the_beta_api(server):
    root = server.url.removesuffix("/v1")

    await server.provider("gemini", "gemini-flash-latest", base_url=root).complete(REQUEST)

    assert server.calls[0].path == "/v1beta/interactions"


@pytest.mark.parametrize(
    ("options", "endpoint"),
    [
        ({}, "https://api.openai.com/v1"),
        ({"base_url": ""}, "https://api.openai.com/v1"),
        ({"like": "ollama"}, "http://localhost:11434/v1"),
        ({"base_url": "http://localhost:11434"}, "http://localhost:11434/v1"),
        ({"base_url": "https://openrouter.ai/"}, "https://openrouter.ai/api/v1"),
        ({"base_url": "https://gateway.example"}, "https://gateway.example"),
    ],
)
def test_a_known_endpoint_needs_no_path(options, endpoint):
    assert OpenAIChat("m", **options).endpoint == endpoint


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"protocol": "opnai"}, "openai-responses"),
        ({"model": " "}, "No model"),
        ({"base_url": "localhost:11434"}, "must look like"),
        ({"base_url": "http://localhost:secret/v1"}, "must look like"),
        ({"base_url": "http://local host/v1"}, "must look like"),
        ({"base_url": "https://me:secret@gateway.example/v1"}, "password"),
        ({"base_url": "https://gateway.example/v1?key=secret"}, "password"),
        ({"api_key": "“secret”"}, "Copy it again"),
        ({"api_key": "secret\nsecret"}, "Copy it again"),
        ({"reasoning": "none"}, "off, minimal"),
        ({"reply_format": "json"}, "schema, object"),
        ({"like": "olama"}, "ollama"),
        ({"price": {"input": 1}}, "“output”"),
        ({"timeout": 0}, "timeout must be above 0"),
        ({"concurrency": 0}, "concurrency must be above 0"),
        ({"reasoning_budget": -1}, "reasoning_budget must be above 0"),
    ],
)
def test_a_wrong_option_is_named_at_once(options, words):
    with pytest.raises(Misconfigured, match=words) as raised:
        make_provider(**{"protocol": "openai", "model": "m"} | options)

    assert "secret" not in raised.value.message


def test_the_fingerprint_follows_what_decides_the_answer():
    changes = [{}, {"reasoning": "high"}, {"temperature": 0}, {"reply_format": "prompt"}]
    same = OpenAIChat("m", api_key="dummy", timeout=5, concurrency=3)

    assert len({OpenAIChat("m", **change).fingerprint for change in changes}) == len(changes)
    assert same.fingerprint == OpenAIChat("m").fingerprint != OpenAIChat("n").fingerprint


def test_a_schema_loses_keywords_but_not_fields_named_like_them():
    score = {"type": "number", "maximum": 10, "description": "A score."}
    schema = {
        "properties": {
            "maximum": {"anyOf": [score, {"type": "null"}], "default": None},
            "mark": {"$ref": "#/$defs/Mark", "description": "Beside a reference."},
        },
        "$defs": {"Mark": {"const": "high"}},
    }

    assert wire_schema(schema, frozenset({"maximum"})) == {
        "properties": {
            "maximum": {
                "anyOf": [
                    {"type": "number", "description": "A score. (maximum: 10)"},
                    {"type": "null"},
                ]
            },
            "mark": {"$ref": "#/$defs/Mark"},
        },
        "$defs": {"Mark": {"enum": ["high"]}},
    }
