import asyncio
import json
import socket
import threading
import time
import traceback

from pydantic_core import from_json

from tests.model_server.calls import Call, part_tokens, prompt_of, split_tokens, text_tokens
from tests.model_server.http import Connection
from tests.model_server.protocols import ROUTES, Chat
from tests.model_server.script import Script
from venus.providers import make_provider

# The pace of a hosted model.
FIRST_TOKEN_SECONDS = 0.6
INPUT_TOKENS_A_SECOND = 5000
OUTPUT_TOKENS_A_SECOND = 60

TOKENS_A_WRITE = 3
"""When paced, each token is an event, and this many share a packet."""
UNPACED_PIECE = 32
"""Characters in an event otherwise."""

MESSAGES = {
    401: "Incorrect API key provided.",
    404: "The model does not exist.",
    429: "Too many requests.",
    500: "The server had an error.",
}
BROKEN_MIDWAY = ("stall", "drop", "error_event")
LISTED = (
    *("task", "protocol", "size", "input_tokens", "cached_tokens", "output_tokens"),
    *("started_at", "ended_at", "hung_up_at"),
)


class ModelServer(Script):
    """The prompt cache hits on an identical prefix of whole parts, once a call has been read.

    A schema comes first in that prefix, as at OpenAI and Anthropic, unless `schema_in_prefix` is
    off.
    """

    def __init__(self, *, port=0, paced=False, cache=True, schema_in_prefix=True, keep_bodies=True):
        super().__init__()
        self.port, self.paced, self.keep_bodies = port, paced, keep_bodies
        self.cache, self.schema_in_prefix = cache, schema_in_prefix
        self.calls = []
        self.active = self.peak = 0
        self.connections = 0
        """How many were ever opened."""
        self.open_connections = set()
        self._prefixes = set()

    def __enter__(self):
        listener = socket.create_server(("127.0.0.1", self.port), backlog=2048)
        self.port = listener.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}/v1"
        self._loop, self._stop = asyncio.new_event_loop(), asyncio.Event()
        self._thread = threading.Thread(target=self._run, args=[listener], daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *exception):
        self._loop.call_soon_threadsafe(self._stop.set)
        self._thread.join()

    def provider(self, protocol="openai", model="scripted", **options):
        return make_provider(
            protocol, model, **{"base_url": self.url, "api_key": "dummy"} | options
        )

    @property
    def tasks(self):
        return [call.task for call in self.calls]

    def calls_for(self, task):
        return [call for call in self.calls if call.task == task]

    def _run(self, listener):
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._serve(listener))

    async def _serve(self, listener):
        async with await self._loop.create_server(self._connect, sock=listener, backlog=2048):
            await self._stop.wait()
            for connection in list(self.open_connections):
                connection.transport.abort()

    def _connect(self):
        self.connections += 1
        return Connection(self._route, self.open_connections)

    async def _route(self, connection, path, headers, data):
        route = path.partition("?")[0]
        if route == "/v1/models":
            model = {"id": "scripted", "object": "model", "created": 0, "owned_by": "venus"}
            connection.send(200, {"object": "list", "data": [model]})
        elif route == "/calls":
            calls = [{name: getattr(call, name) for name in LISTED} for call in self.calls]
            connection.send(200, {"peak": self.peak, "calls": calls})
        elif route not in ROUTES:
            connection.send(404, "404 page not found")
        else:
            try:
                await self._take(connection, ROUTES[route], path, headers, data)
            except Exception as error:
                traceback.print_exc()
                connection.send(400, {"error": {"message": f"The script failed: {error!r}"}})

    async def _take(self, connection, wire, path, headers, data):
        from venus.testing import task_name

        body = from_json(data)
        parts, schema = wire.read(body)
        call = Call(
            task=task_name(prompt_of(parts)),
            protocol=wire.protocol,
            path=path,
            headers=headers,
            body=body,
            size=len(data),
            parts=parts,
            schema=schema,
        )
        self.calls.append(call)
        self.active += 1
        self.peak = max(self.peak, self.active)
        try:
            await self._answer(connection, wire(call), call, self._next_cue(call.task))
        except asyncio.CancelledError:
            call.hung_up_at = time.monotonic()
            raise
        finally:
            self.active -= 1
            call.ended_at = time.monotonic()
            if not self.keep_bodies:
                call.body, call.parts, call.schema, call.headers, call.reply = {}, [], None, {}, ""

    async def _answer(self, connection, wire, call, cue):
        call.fault = fault = cue.fault
        await asyncio.sleep(self._delays.get(call.task, self._delays.get(None, 0)))
        await self._pass_gates(call.task, midway=False)
        if cue.status:
            error = wire.error(cue.status, MESSAGES.get(cue.status))
            return connection.send(cue.status, error if fault else cue.body, cue.headers)
        if fault == "hang":
            await asyncio.Future()

        call.reply = self._words(call, cue)
        call.reasoning_tokens = text_tokens(self.reasoning)
        call.output_tokens = text_tokens(call.reply) + call.reasoning_tokens
        await self._read_prompt(call)
        ending = fault if fault in ("cut_off", "refusal") else "whole"
        if isinstance(wire, Chat) and not call.body.get("stream"):
            await asyncio.sleep(self.paced * call.output_tokens / OUTPUT_TOKENS_A_SECOND)
            return connection.send(200, wire.unstreamed(ending))

        connection.start_stream()
        connection.stream([wire.start()])
        await self._write(connection, wire.thought, self.reasoning)
        connection.stream([wire.start_text()])
        half = len(call.reply) // 8 * 4  # Between two tokens.
        await self._write(connection, wire.text, call.reply[:half])
        await self._pass_gates(call.task, midway=True)
        if fault not in BROKEN_MIDWAY:
            await self._write(connection, wire.text, call.reply[half:])
        if fault == "stall":
            await asyncio.Future()
        elif fault == "drop":
            return connection.transport.close()
        elif fault == "error_event":
            connection.stream([wire.error_event()])
        elif fault != "no_last_event":
            connection.stream([wire.end(ending)])
        return connection.end_stream()

    def _words(self, call, cue):
        from venus.testing import scripted_reply

        if cue.fault in ("empty", "refusal"):
            return ""
        text = self.reply(call) if cue.text is None else cue.text
        if text is None:
            text = scripted_reply(call.prompt)
        return text[: len(text) // 2] if cue.fault == "cut_off" else text

    async def _read_prompt(self, call):
        schema = [json.dumps(call.schema, separators=(",", ":"))] if call.schema else []
        parts = schema + call.parts if self.schema_in_prefix else call.parts + schema
        prefixes = [hash(call.body.get("model"))]
        for part in parts:
            prefixes.append(hash((prefixes[-1], part)))
            call.input_tokens += part_tokens(part)
            if prefixes[-1] in self._prefixes:
                call.cached_tokens = call.input_tokens
        if self.paced:
            fresh = call.input_tokens - call.cached_tokens
            await _sleep_until(
                time.monotonic() + FIRST_TOKEN_SECONDS + fresh / INPUT_TOKENS_A_SECOND
            )
        if self.cache:
            self._prefixes.update(prefixes)

    async def _write(self, connection, event, text):
        if not self.paced:
            starts = range(0, len(text), UNPACED_PIECE)
            return connection.stream([event(text[at : at + UNPACED_PIECE]) for at in starts])
        pieces, start = split_tokens(text), time.monotonic()
        seconds = text_tokens(text) / OUTPUT_TOKENS_A_SECOND
        for at in range(0, len(pieces), TOKENS_A_WRITE):
            batch = pieces[at : at + TOKENS_A_WRITE]
            await _sleep_until(start + seconds * (at + len(batch)) / len(pieces))
            connection.stream([event(piece) for piece in batch])
        return None


async def _sleep_until(moment):
    await asyncio.sleep(moment - time.monotonic())
