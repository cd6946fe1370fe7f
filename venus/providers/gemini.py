"""Google's Interactions API."""

import asyncio
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, ClassVar

from venus.providers.base import Thought
from venus.providers.connection import NO_KEY
from venus.providers.faults import Complaint
from venus.providers.prices import Tokens
from venus.providers.quirks import Fields
from venus.providers.remote import RemoteProvider
from venus.providers.wire import Ending, Plan, Reader, merged

if TYPE_CHECKING:
    import httpx2

_ENDINGS: dict[str, Ending] = {
    "completed": "whole",
    "incomplete": "cut_off",
    "budget_exceeded": "cut_off",
    "requires_continuation": "cut_off",
}


class InteractionsReader(Reader):
    def read(self, event: dict[str, Any]) -> Iterator[str | Thought]:
        match event.get("event_type"):
            case "step.delta":
                delta = event["delta"]
                if delta.get("type") == "text":
                    yield delta["text"]
                elif delta.get("type") == "thought_summary":
                    yield from map(Thought, _texts([delta.get("content") or {}]))
            case "step.start":
                step = event["step"]
                if step.get("error"):
                    raise Complaint(step)
                yield from map(Thought, _texts(step.get("summary")))
                if step.get("type") == "model_output":
                    yield from _texts(step.get("content"))
            case "interaction.completed":
                self._finish(event["interaction"])
            case _ if event.get("error"):
                raise Complaint(event)

    def _finish(self, interaction: dict[str, Any]) -> None:
        self.closed = True
        if usage := merged(interaction.get("usage") or {}):
            self.tokens = Tokens(
                input=usage.get("total_input_tokens", 0),
                output=usage.get("total_output_tokens", 0) + usage.get("total_thought_tokens", 0),
                cached=usage.get("total_cached_tokens", 0),
            )
        for step in interaction.get("steps") or ():
            if step.get("error"):
                raise Complaint(step)
        self.end(interaction.get("status"), _ENDINGS)


def _texts(contents: list[Fields] | None) -> list[str]:
    return [content["text"] for content in contents or () if content.get("text")]


class Gemini(RemoteProvider):
    protocol = "gemini"
    vendor = "gemini"
    reader = InteractionsReader
    _rehearsed: ClassVar[bool] = False

    def _headers(self) -> dict[str, str]:
        return {"X-Goog-Api-Key": self._key}

    def _connect(self, http: "httpx2.AsyncClient") -> Any:
        from google.genai import Client, types

        root, _, version = self.base_url.rpartition("/")
        if not re.fullmatch(r"v\d+(alpha|beta)?", version):
            is_stable = not re.search("-latest|-preview", self.model)
            root, version = self.base_url, "v1" if is_stable else "v1beta"
        options = types.HttpOptions(
            base_url=root,
            api_version=version,
            httpx_async_client=http,
            retry_options=types.HttpRetryOptions(attempts=1),
        )
        client = Client(vertexai=False, api_key=NO_KEY, http_options=options)
        if not Gemini._rehearsed:
            Gemini._rehearsed = True
            asyncio.run(self._rehearse())
        return client

    async def _rehearse(self) -> None:
        """The SDK spends a second loading itself in its first call, so that one goes nowhere."""
        import httpx2

        nowhere = httpx2.MockTransport(
            lambda _: httpx2.Response(200, headers={"Content-Type": "text/event-stream"})
        )
        async with httpx2.AsyncClient(transport=nowhere) as http:
            await self._send(self._connect(http), {})

    def _body(self, plan: Plan) -> Fields:
        content = plan.content(
            lambda words: {"type": "text", "text": words},
            lambda image: {"type": "image", "mime_type": "image/jpeg", "data": image.base64},
        )
        body = {
            "model": self.model,
            "system_instruction": plan.request.system or None,
            "input": [{"type": "user_input", "content": content}],
            "stream": True,
            "store": False,
            "generation_config": merged(
                {"max_output_tokens": plan.max_tokens, "temperature": plan.temperature}
            ),
        }
        if plan.reply_format != "prompt":
            schema = plan.schema if plan.reply_format == "schema" else None
            body["response_format"] = merged(
                {"type": "text", "mime_type": "application/json", "schema": schema}
            )
        return merged(body, plan.reasoning.fields)

    async def _send(self, client: Any, body: Fields) -> "httpx2.Response":
        # As `extra_body`, the pictures skip the SDK's slow conversion of its arguments.
        raw = await client.aio.interactions.with_raw_response.create(
            model=self.model, input="", stream=True, extra_body=body
        )
        response: httpx2.Response = raw.http_response
        return response
