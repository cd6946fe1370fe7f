"""Anthropic's Messages API."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from pydantic_core import to_json

from venus.providers.base import Jpeg, Thought
from venus.providers.connection import NO_KEY
from venus.providers.faults import Complaint
from venus.providers.prices import Tokens
from venus.providers.quirks import Fields
from venus.providers.remote import RemoteProvider
from venus.providers.wire import Ending, Plan, Reader, merged

if TYPE_CHECKING:
    import httpx2
    from anthropic import AsyncAnthropic

_ENDINGS: dict[str, Ending] = {
    "end_turn": "whole",
    "stop_sequence": "whole",
    "max_tokens": "cut_off",
    "model_context_window_exceeded": "cut_off",
    "refusal": "refusal",
}


class MessagesReader(Reader):
    def __init__(self) -> None:
        self.usage: Fields = {}
        self.stop_reason: str | None = None

    def read(self, event: dict[str, Any]) -> Iterator[str | Thought]:
        match event.get("type"):
            case "content_block_delta" | "content_block_start":
                block = event.get("delta") or event["content_block"]
                if text := block.get("text"):
                    yield text
                elif thought := block.get("thinking"):
                    yield Thought(thought)
            case "message_start":
                self._count(event["message"].get("usage"))
            case "message_delta":
                self._count(event.get("usage"))
                self.stop_reason = event["delta"].get("stop_reason") or self.stop_reason
            case "message_stop":
                self.closed = True
                self.end(self.stop_reason, _ENDINGS)
            case _ if event.get("error"):
                raise Complaint(event)

    def _count(self, usage: Fields | None) -> None:
        if not usage:
            return
        self.usage = usage = merged(self.usage, usage)
        cached = usage.get("cache_read_input_tokens", 0)
        written = usage.get("cache_creation_input_tokens", 0)
        self.tokens = Tokens(
            input=usage.get("input_tokens", 0) + cached + written,
            output=usage.get("output_tokens", 0),
            cached=cached,
            cache_written=written,
        )


class Anthropic(RemoteProvider):
    protocol = "anthropic"
    vendor = "anthropic"
    reader = MessagesReader

    def _headers(self) -> dict[str, str]:
        return {"X-Api-Key": self._key, "Anthropic-Version": "2023-06-01"}

    def _connect(self, http: "httpx2.AsyncClient") -> "AsyncAnthropic":
        from anthropic import AsyncAnthropic

        return AsyncAnthropic(
            api_key=NO_KEY,
            base_url=self.base_url.removesuffix("/v1"),
            http_client=http,
            timeout=http.timeout,
            max_retries=0,
            open_telemetry=False,
        )

    def _body(self, plan: Plan) -> Fields:
        body = {
            "model": self.model,
            "messages": [{"role": "user", "content": plan.content(_text, _image)}],
            "stream": True,
            "temperature": plan.temperature,
            "max_tokens": plan.max_tokens,
        }
        if system := plan.request.system:
            body["system"] = [_text(system) | plan.quirks.cache_mark]
        if plan.reply_format == "schema":
            body["output_config"] = {"format": {"type": "json_schema", "schema": plan.schema}}
        return merged(body, plan.reasoning.fields)

    async def _send(self, client: "AsyncAnthropic", body: Fields) -> "httpx2.Response":
        import httpx2

        return await client.post(
            "/v1/messages", cast_to=httpx2.Response, content=to_json(body), stream=True
        )


def _text(words: str) -> Fields:
    return {"type": "text", "text": words}


def _image(image: Jpeg) -> Fields:
    source = {"type": "base64", "media_type": "image/jpeg", "data": image.base64}
    return {"type": "image", "source": source}
