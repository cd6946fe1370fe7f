"""The four wire formats. The tests read each of them back with its vendor's own SDK."""

import json

from tests.model_server.calls import Picture

REFUSAL = "I can't help with that."


def _parts(content):
    """Text and pictures, from a message, a list of them or of parts, in any of the formats."""
    match content:
        case str():
            return [content]
        case list():
            return [part for item in content for part in _parts(item)]
        case {"content": inner} | {"text": inner}:
            return _parts(inner)
        case {"image_url": {"url": url}} | {"image_url": url}:
            return [Picture(url.partition(",")[2])]
        case {"source": {"data": data}} | {"data": data}:
            return [Picture(data)]
    return []


class Wire:
    """Writes the events of one answer. `ending` is "whole", "cut_off" or "refusal"."""

    type_key = "type"

    def __init__(self, call):
        self.call = call
        self.model = call.body.get("model", "")

    @classmethod
    def read(cls, body):
        schema = body
        for key in cls.schema_path:
            schema = (schema or {}).get(key)
        return _parts([body.get(key) for key in cls.prompt_keys]), schema

    def event(self, kind, **fields):
        return f"event: {kind}\ndata: {json.dumps({self.type_key: kind, **fields})}\n\n"

    def error(self, status, message):
        code = {401: "invalid_api_key", 404: "model_not_found", 429: "rate_limit_exceeded"}
        return {"error": {"message": message, "code": code.get(status, "server_error")}}


class Chat(Wire):
    protocol = "openai"
    prompt_keys = ("messages",)
    schema_path = ("response_format", "json_schema", "schema")
    reasons = {"whole": "stop", "cut_off": "length", "refusal": "content_filter"}

    def _envelope(self, kind, **fields):
        return {"id": "chatcmpl-1", "object": kind, "created": 0, "model": self.model, **fields}

    def _chunk(self, delta, reason=None):
        choices = [{"index": 0, "delta": delta, "finish_reason": reason}]
        return f"data: {json.dumps(self._envelope('chat.completion.chunk', choices=choices))}\n\n"

    def _usage(self):
        call = self.call
        return {
            "prompt_tokens": call.input_tokens,
            "completion_tokens": call.output_tokens,
            "total_tokens": call.input_tokens + call.output_tokens,
            "prompt_tokens_details": {"cached_tokens": call.cached_tokens},
        }

    def start(self):
        return self._chunk({"role": "assistant", "content": ""})

    def thought(self, piece):
        return self._chunk({"reasoning_content": piece})

    def start_text(self):
        return ""

    def text(self, piece):
        return self._chunk({"content": piece})

    def end(self, ending):
        events = self._chunk({}, self.reasons[ending])
        if (self.call.body.get("stream_options") or {}).get("include_usage"):
            last = self._envelope("chat.completion.chunk", choices=[], usage=self._usage())
            events += f"data: {json.dumps(last)}\n\n"
        return events + "data: [DONE]\n\n"

    def error_event(self):
        return f"data: {json.dumps(self.error(500, 'The server is overloaded.'))}\n\n"

    def unstreamed(self, ending):
        message = {"role": "assistant", "content": self.call.reply}
        choices = [{"index": 0, "message": message, "finish_reason": self.reasons[ending]}]
        return self._envelope("chat.completion", choices=choices, usage=self._usage())


class Responses(Wire):
    protocol = "openai-responses"
    prompt_keys = ("instructions", "input")
    schema_path = ("text", "format", "schema")
    sequence = 0

    def event(self, kind, **fields):
        self.sequence += 1
        return super().event(kind, sequence_number=self.sequence, **fields)

    def _response(self, status, **fields):
        return {
            "id": "resp_1",
            "object": "response",
            "created_at": 0,
            "model": self.model,
            "status": status,
            "output": [],
            "parallel_tool_calls": False,
            "tool_choice": "auto",
            "tools": [],
            **fields,
        }

    def _delta(self, kind, piece, **fields):
        return self.event(
            f"response.{kind}.delta", item_id="item_1", output_index=0, delta=piece, **fields
        )

    def start(self):
        return self.event("response.created", response=self._response("in_progress"))

    def thought(self, piece):
        return self._delta("reasoning_summary_text", piece, summary_index=0)

    def start_text(self):
        return ""

    def text(self, piece):
        return self._delta("output_text", piece, content_index=0, logprobs=[])

    def end(self, ending):
        call = self.call
        usage = {
            "input_tokens": call.input_tokens,
            "input_tokens_details": {"cached_tokens": call.cached_tokens, "cache_write_tokens": 0},
            "output_tokens": call.output_tokens,
            "output_tokens_details": {"reasoning_tokens": call.reasoning_tokens},
            "total_tokens": call.input_tokens + call.output_tokens,
        }
        if ending == "cut_off":
            why = {"reason": "max_output_tokens"}
            response = self._response("incomplete", usage=usage, incomplete_details=why)
            return self.event("response.incomplete", response=response)
        refusal = self._delta("refusal", REFUSAL, content_index=0) if ending == "refusal" else ""
        response = self._response("completed", usage=usage)
        return refusal + self.event("response.completed", response=response)

    def error_event(self):
        failed = self._response("failed", **self.error(500, "The server is overloaded."))
        return self.event("response.failed", response=failed)


class Messages(Wire):
    protocol = "anthropic"
    prompt_keys = ("system", "messages")
    schema_path = ("output_config", "format", "schema")
    reasons = {"whole": "end_turn", "cut_off": "max_tokens", "refusal": "refusal"}
    index = 0

    def start(self):
        call = self.call
        usage = {
            "input_tokens": call.input_tokens - call.cached_tokens,
            "cache_read_input_tokens": call.cached_tokens,
            "cache_creation_input_tokens": 0,
            "output_tokens": 1,
        }
        message = {"id": "msg_1", "type": "message", "role": "assistant", "model": self.model}
        events = self.event("message_start", message=message | {"content": [], "usage": usage})
        if call.reasoning_tokens:
            block = {"type": "thinking", "thinking": "", "signature": ""}
            events += self.event("content_block_start", index=0, content_block=block)
        return events + self.event("ping")

    def thought(self, piece):
        delta = {"type": "thinking_delta", "thinking": piece}
        return self.event("content_block_delta", index=0, delta=delta)

    def start_text(self):
        self.index = int(self.call.reasoning_tokens > 0)
        stop = self.event("content_block_stop", index=0) if self.index else ""
        block = {"type": "text", "text": ""}
        return stop + self.event("content_block_start", index=self.index, content_block=block)

    def text(self, piece):
        delta = {"type": "text_delta", "text": piece}
        return self.event("content_block_delta", index=self.index, delta=delta)

    def end(self, ending):
        delta = {"stop_reason": self.reasons[ending], "stop_sequence": None}
        usage = {"output_tokens": self.call.output_tokens, "input_tokens": None}
        return (
            self.event("content_block_stop", index=self.index)
            + self.event("message_delta", delta=delta, usage=usage)
            + self.event("message_stop")
        )

    def error(self, status, message):
        kind = {401: "authentication_error", 404: "not_found_error", 429: "rate_limit_error"}
        error = {"type": kind.get(status, "overloaded_error"), "message": message}
        return {"type": "error", "error": error}

    def error_event(self):
        return self.event("error", error=self.error(529, "Overloaded")["error"])


class Interactions(Wire):
    protocol = "gemini"
    prompt_keys = ("system_instruction", "input")
    schema_path = ("response_format", "schema")
    type_key = "event_type"
    index = 0

    def start(self):
        events = self.event("interaction.created", interaction={"id": "1", "status": "in_progress"})
        if self.call.reasoning_tokens:
            events += self.event("step.start", index=0, step={"type": "thought"})
        return events

    def thought(self, piece):
        delta = {"type": "thought_summary", "content": {"type": "text", "text": piece}}
        return self.event("step.delta", index=0, delta=delta)

    def start_text(self):
        self.index = int(self.call.reasoning_tokens > 0)
        stop = self.event("step.stop", index=0) if self.index else ""
        return stop + self.event("step.start", index=self.index, step={"type": "model_output"})

    def text(self, piece):
        return self.event("step.delta", index=self.index, delta={"type": "text", "text": piece})

    def end(self, ending):
        call = self.call
        usage = {
            "total_input_tokens": call.input_tokens,
            "total_cached_tokens": call.cached_tokens,
            "total_output_tokens": call.output_tokens - call.reasoning_tokens,
            "total_thought_tokens": call.reasoning_tokens,
        }
        status = {"whole": "completed", "cut_off": "incomplete", "refusal": "failed"}[ending]
        interaction = {"id": "1", "status": status, "usage": usage}
        if ending == "refusal":
            error = {"code": 3, "message": "The response was blocked: SAFETY."}
            interaction["steps"] = [{"type": "model_output", "error": error}]
        stop = self.event("step.stop", index=self.index)
        return stop + self.event("interaction.completed", interaction=interaction)

    def error(self, status, message):
        name = {401: "UNAUTHENTICATED", 404: "NOT_FOUND", 429: "RESOURCE_EXHAUSTED"}
        return {
            "error": {"code": status, "message": message, "status": name.get(status, "INTERNAL")}
        }

    def error_event(self):
        return self.event("error", error={"code": "unavailable", "message": "Overloaded."})


ROUTES = {
    "/v1/chat/completions": Chat,
    "/v1/responses": Responses,
    "/v1/messages": Messages,
    "/v1/interactions": Interactions,
    "/v1beta/interactions": Interactions,
}
