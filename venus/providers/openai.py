"""OpenAI's Chat Completions, which most other endpoints copy, and its Responses."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, ClassVar

from pydantic_core import to_json

from venus.providers.base import Jpeg, Thought
from venus.providers.connection import NO_KEY
from venus.providers.faults import Complaint
from venus.providers.prices import Tokens
from venus.providers.quirks import Fields
from venus.providers.remote import RemoteProvider
from venus.providers.table import UNKNOWN, endpoint_at
from venus.providers.wire import Ending, Plan, Reader, merged

if TYPE_CHECKING:
    import httpx2
    from openai import AsyncOpenAI

_CHAT_ENDINGS: dict[str, Ending] = {
    "stop": "whole",
    "eos": "whole",
    "end_turn": "whole",
    "length": "cut_off",
    "repetition_truncation": "cut_off",
    "content_filter": "refusal",
    "sensitive": "refusal",
}
_RESPONSES_ENDINGS: dict[str, Ending] = {
    "completed": "whole",
    "max_output_tokens": "cut_off",
    "content_filter": "refusal",
}
_MINIMAX_STATUSES = {1002: 429, 1004: 401, 1008: 402, 1026: 421, 1027: 421, 2013: 400, 2049: 401}


class ChatReader(Reader):
    started = False
    reasoned = ""

    def read(self, event: dict[str, Any]) -> Iterator[str | Thought]:
        if usage := event.get("usage"):
            details = usage.get("prompt_tokens_details") or {}
            given = usage.get("prompt_tokens") or 0
            self.tokens = Tokens(
                input=given,
                # xAI counts reasoning in the total alone.
                output=max(
                    usage.get("completion_tokens") or 0, (usage.get("total_tokens") or 0) - given
                ),
                cached=details.get("cached_tokens") or usage.get("cached_tokens") or 0,
                cache_written=details.get("cache_write_tokens") or 0,
            )
        if event.get("error"):
            raise Complaint(event)
        if (minimax := event.get("base_resp")) and (code := minimax.get("status_code")):
            raise Complaint(minimax.get("status_msg"), _MINIMAX_STATUSES.get(code))
        self.closed = event.get("type") == "done"
        for choice in event.get("choices") or ():
            delta = choice.get("delta") or {}
            if not self.started:  # A server that cannot stream sends one whole message.
                delta = delta or choice.get("message") or {}
            self.started = True
            if thought := self._thought(delta):
                yield Thought(thought)
            if text := delta.get("content"):
                yield text
            if delta.get("refusal"):
                self.ending = "refusal"
            if reason := choice.get("finish_reason"):
                self.end(reason, _CHAT_ENDINGS)

    def _thought(self, delta: dict[str, Any]) -> str | None:
        if plain := delta.get("reasoning_content") or delta.get("reasoning"):
            return str(plain)
        if not (details := delta.get("reasoning_details")):
            return None
        # MiniMax sends either what is new, or all its reasoning so far.
        new = "".join(detail.get("text") or "" for detail in details).removeprefix(self.reasoned)
        self.reasoned += new
        return new


class ResponsesReader(Reader):
    def read(self, event: dict[str, Any]) -> Iterator[str | Thought]:
        match event.get("type"):
            case "response.output_text.delta":
                yield event["delta"]
            case "response.reasoning_summary_text.delta" | "response.reasoning_text.delta":
                yield Thought(event["delta"])
            case "response.reasoning_summary_part.added" if event.get("summary_index"):
                yield Thought("\n\n")
            case "response.refusal.delta":
                self.ending = "refusal"
            case "response.completed" | "response.incomplete" | "response.failed":
                self._finish(event["response"], event["type"].removeprefix("response."))
            case kind if kind == "error" or event.get("error"):
                raise Complaint(event)

    def _finish(self, response: dict[str, Any], status: str) -> None:
        self.closed = True
        if usage := response.get("usage"):
            details = usage.get("input_tokens_details") or {}
            self.tokens = Tokens(
                input=usage.get("input_tokens") or 0,
                output=usage.get("output_tokens") or 0,
                cached=details.get("cached_tokens") or 0,
                cache_written=details.get("cache_write_tokens") or 0,
            )
        if response.get("error"):
            raise Complaint(response)
        reason = (response.get("incomplete_details") or {}).get("reason")
        if not reason and self.tokens and self.tokens.output == self.token_limit:
            reason = "max_output_tokens"  # llama.cpp calls such a reply completed.
        self.end(reason or status, _RESPONSES_ENDINGS)


class _OpenAI(RemoteProvider):
    vendor = "openai"
    route: ClassVar[str]

    def _endpoint_at(self, host: str) -> str:
        endpoint = endpoint_at(host)
        # Their rows are for their own protocols, not for their copies of this one.
        if endpoint in ("anthropic", "gemini"):
            return UNKNOWN.name
        is_openai_model = re.match(r"gpt-\d|o\d", self.model)
        return endpoint or (self.vendor if is_openai_model else UNKNOWN.name)

    def _headers(self) -> dict[str, str]:
        return {"Authorization": self._key and f"Bearer {self._key}"}

    def _connect(self, http: "httpx2.AsyncClient") -> "AsyncOpenAI":
        from openai import AsyncOpenAI

        return AsyncOpenAI(
            api_key=NO_KEY,
            base_url=self.base_url,
            http_client=http,
            timeout=http.timeout,
            max_retries=0,
        )

    async def _send(self, client: "AsyncOpenAI", body: Fields) -> "httpx2.Response":
        import httpx2

        content = to_json(body)  # The SDK's own encoder is slow with a picture.
        return await client.post(self.route, cast_to=httpx2.Response, content=content, stream=True)


class OpenAIChat(_OpenAI):
    """OpenAI, and every endpoint that calls itself OpenAI-compatible."""

    protocol = "openai"
    route = "/chat/completions"
    reader = ChatReader

    def _body(self, plan: Plan) -> Fields:
        def text(words: str) -> Fields:
            return {"type": "text", "text": words}

        content = plan.content(
            text, lambda image: {"type": "image_url", "image_url": {"url": _data_url(image)}}
        )
        messages: list[Fields] = [{"role": "user", "content": content}]
        if system := plan.request.system:
            mark = plan.quirks.cache_mark
            messages.insert(
                0, {"role": "system", "content": [text(system) | mark] if mark else system}
            )
        body = {
            "model": self.model,
            "messages": messages,
            "stream": True,
            "stream_options": {"include_usage": True},
            "store": False,
            "temperature": plan.temperature,
            plan.quirks.token_limit: plan.max_tokens,
        }
        if plan.reply_format == "schema":
            body["response_format"] = {"type": "json_schema", "json_schema": _strict(plan)}
        elif plan.reply_format == "object":
            body["response_format"] = {"type": "json_object"}
        return merged(body, plan.reasoning.fields)


class OpenAIResponses(_OpenAI):
    """OpenAI's newer API, which also streams a summary of the reasoning."""

    protocol = "openai-responses"
    route = "/responses"
    reader = ResponsesReader

    def _body(self, plan: Plan) -> Fields:
        def text(words: str) -> Fields:
            return {"type": "input_text", "text": words}

        content = plan.content(
            text,
            lambda image: {"type": "input_image", "image_url": _data_url(image), "detail": "auto"},
        )
        messages: list[Fields] = [{"role": "user", "content": content}]
        # Not `instructions`, which newer models place outside the cached prefix.
        if system := plan.request.system:
            messages.insert(
                0, {"role": "system", "content": [text(system) | plan.quirks.cache_mark]}
            )
        body = {
            "model": self.model,
            "input": messages,
            "stream": True,
            "store": False,
            "temperature": plan.temperature,
            "max_output_tokens": plan.max_tokens,
        }
        if plan.reply_format == "schema":
            body["text"] = {"format": {"type": "json_schema", **_strict(plan)}}
        elif plan.reply_format == "object":
            body["text"] = {"format": {"type": "json_object"}}
        reasoning = dict(plan.reasoning.fields)
        if effort := reasoning.pop("reasoning_effort", None):
            summary = None if plan.reasoning.is_off else "auto"
            reasoning["reasoning"] = merged({"effort": effort, "summary": summary})
        return merged(body, reasoning)


def _data_url(image: Jpeg) -> str:
    return f"data:image/jpeg;base64,{image.base64}"


def _strict(plan: Plan) -> Fields:
    name = re.sub(r"[^A-Za-z0-9_-]", "_", plan.request.schema.get("title") or "reply")[:64]
    return {"name": name, "strict": True, "schema": plan.schema}
