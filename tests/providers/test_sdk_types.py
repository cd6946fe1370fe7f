"""We wrote both ends of the wire, so the vendors' own types referee between them."""

import anthropic
import openai
import pytest
from anthropic.types.message_create_params import MessageCreateParamsStreaming
from google import genai
from google.genai._gaos.types.interactions import CreateModelInteraction
from openai.types.chat.completion_create_params import CompletionCreateParamsStreaming
from openai.types.responses.response_create_params import ResponseCreateParamsStreaming
from pydantic import TypeAdapter

from tests.providers.calls import REPLY, STRICT

MESSAGES = [{"role": "user", "content": "Task: ping"}]


def plain(value):
    """Pydantic checks an iterable only as it is read."""
    if isinstance(value, dict):
        return {key: plain(inner) for key, inner in value.items()}
    return value if isinstance(value, str | int | float) else [plain(inner) for inner in value]


@pytest.mark.parametrize(
    ("protocol", "model", "params"),
    [
        ("openai", "gpt-6-luna", CompletionCreateParamsStreaming),
        ("openai-responses", "gpt-6-luna", ResponseCreateParamsStreaming),
        ("anthropic", "claude-sonnet-5-5", MessageCreateParamsStreaming),
    ],
)
async def test_the_sdks_types_know_every_field_sent(server, protocol, model, params):
    adapter = TypeAdapter(params)
    for reasoning in ("off", "high"):
        await server.provider(protocol, model, reasoning=reasoning).complete(STRICT)

        body = server.calls[-1].body
        assert plain(adapter.validate_python(body)) == body


async def test_geminis_types_know_every_field_sent(server):
    await server.provider("gemini", "gemini-3.8-flash").complete(STRICT)

    body = server.calls[0].body
    typed = CreateModelInteraction.model_validate(body)
    assert typed.model_dump(mode="json", by_alias=True, exclude_none=True) == body
    assert typed.response_format.schema_ == body["response_format"]["schema"]
    assert typed.input[0].content[1].mime_type == "image/jpeg"


def test_openais_sdk_reads_the_server(server):
    server.reasoning = "Hmm."
    with openai.OpenAI(
        base_url=server.url, api_key="dummy", _strict_response_validation=True
    ) as sdk:
        whole = sdk.chat.completions.create(model="m", messages=MESSAGES)
        chunks = list(sdk.chat.completions.create(model="m", messages=MESSAGES, stream=True))
        events = list(sdk.responses.create(model="m", input=MESSAGES, stream=True))
        assert [model.id for model in sdk.models.list()] == ["scripted"]

    assert whole.choices[0].message.content == REPLY
    assert "".join(chunk.choices[0].delta.content or "" for chunk in chunks) == REPLY
    assert "".join(e.delta for e in events if e.type == "response.output_text.delta") == REPLY
    assert events[-1].response.usage.output_tokens == server.calls[-1].output_tokens


def test_anthropics_sdk_reads_the_server(server):
    server.reasoning = "Hmm."
    with (
        anthropic.Anthropic(base_url=server.url.removesuffix("/v1"), api_key="dummy") as sdk,
        sdk.messages.stream(model="m", max_tokens=99, messages=MESSAGES) as stream,
    ):
        message = stream.get_final_message()

    assert (message.content[0].thinking, message.content[1].text) == ("Hmm.", REPLY)
    assert message.usage.output_tokens == server.calls[0].output_tokens


def test_googles_sdk_reads_the_server(server):
    server.reasoning = "Hmm."
    options = {"base_url": server.url.removesuffix("/v1")}
    with genai.Client(vertexai=False, api_key="dummy", http_options=options) as sdk:
        events = list(sdk.interactions.create(model="m", input="Task: ping", stream=True))

    thought, *texts = (event.delta for event in events if event.event_type == "step.delta")
    assert (thought.content.text, "".join(delta.text for delta in texts)) == ("Hmm.", REPLY)
    assert events[-1].interaction.usage.total_input_tokens == server.calls[0].input_tokens
