"""What the four protocols share: one streamed call, and how it can end.

An SDK makes each request. Its events are read here as plain JSON, because the SDKs' typed events
cost several times the CPU, and none of them notices a stream that stops early.
"""

import asyncio
import re
import threading
from collections.abc import AsyncGenerator, Iterable, Mapping
from contextlib import aclosing, suppress
from typing import TYPE_CHECKING, Any, ClassVar, get_args
from urllib.parse import urlsplit

from pydantic_core import from_json

from venus.errors import Misconfigured
from venus.providers.base import Chunk, Effort, Provider, Request, Thought
from venus.providers.connection import plain_errors
from venus.providers.faults import Complaint, Faults
from venus.providers.options import (
    check_choice,
    check_positive,
    read_base_url,
    read_key,
    read_price,
)
from venus.providers.prices import Price, Pricer, Tokens, list_price
from venus.providers.quirks import Fields, Quirks, ReplyFormat, concede, reasoning_for
from venus.providers.sse import event_data
from venus.providers.table import UNKNOWN, quirks_of
from venus.providers.wire import Plan, Reader, check_size, merged
from venus.text import Phrase
from venus.usage import Usage

if TYPE_CHECKING:
    import httpx2

LINGER_SECONDS = 0.25
"""How long to wait for the end of a finished response, which frees its connection for reuse."""

_building = threading.Lock()
"""Two threads that import one package at once can each see half of it."""


class RemoteProvider(Provider):
    """A model behind an HTTP API. docs/models.md describes the options."""

    protocol: ClassVar[str]
    vendor: ClassVar[str]
    """The table's name for the endpoint that this protocol comes from."""
    reader: ClassVar[type[Reader]]

    def __init__(
        self,
        model: str,
        *,
        api_key: str = "",
        base_url: str | None = None,
        reasoning: Effort | None = "off",
        reasoning_budget: int | None = None,
        temperature: float | None = None,
        timeout: float = Provider.timeout,
        concurrency: int | None = None,
        reply_format: ReplyFormat | None = None,
        price: Price | Mapping[str, float] | None = None,
        like: str | None = None,
    ) -> None:
        self.model = model.strip()
        if not self.model:
            raise Misconfigured(Phrase("No model is named. Set the model's name."))
        check_choice("reasoning", reasoning, get_args(Effort))
        check_choice("reply_format", reply_format, get_args(ReplyFormat))
        check_positive(timeout=timeout, concurrency=concurrency, reasoning_budget=reasoning_budget)
        self.reasoning, self.reasoning_budget = reasoning, reasoning_budget
        self.temperature, self.reply_format = temperature, reply_format
        self.timeout, self.concurrency = timeout, concurrency
        self.price = read_price(price)

        url = read_base_url(base_url or quirks_of(like or self.vendor, self.model).url)
        self.like = like or self._endpoint_at(url.netloc)
        self._quirks = quirks_of(self.like, self.model)
        if not url.path and re.fullmatch(self._quirks.hosts, url.netloc):
            url = url._replace(path=urlsplit(self._quirks.url).path)
        self.base_url = url.geturl()

        self._key = read_key(api_key)
        self._faults = Faults(self.model, self.base_url, self._key)
        self._client: Any = None
        self._pricer: Pricer | None = self.price.of if self.price else None

    @property
    def endpoint(self) -> str:
        return self.base_url

    @property
    def fingerprint(self) -> str:
        options = (self.reasoning, self.reasoning_budget, self.temperature, self.reply_format)
        return f"{self.protocol} {super().fingerprint} {self.like} {options}"

    def cost_of(self, input_tokens: int, output_tokens: int) -> float | None:
        return self._find_pricer()(Tokens(input=input_tokens, output=output_tokens))

    async def warm(self) -> None:
        if self._client is None:
            await asyncio.to_thread(self._build)

    async def complete(self, request: Request) -> str:
        return "".join([chunk async for chunk in self.stream(request) if isinstance(chunk, str)])

    async def stream(self, request: Request) -> AsyncGenerator[Chunk, None]:
        check_size(request, self._quirks, self.model)
        await self.warm()
        import httpx2  # Loaded by now, off the loop.

        reader, faults = self.reader(), self._faults
        fault: Exception | None = None
        has_text = False
        try:
            response, reader.token_limit = await self._open(request)
            async with aclosing(response), aclosing(self._events(response)) as arrivals:
                async for events in arrivals:
                    for piece in reader.read_all(events):
                        if not isinstance(piece, Thought) and piece.strip():
                            has_text = True
                        yield piece
                    if reader.closed:
                        with suppress(TimeoutError, ValueError):
                            async with asyncio.timeout(LINGER_SECONDS):
                                await anext(arrivals, None)
                        break
        except Complaint as complaint:
            fault = faults.of_complaint(complaint)
        except (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError) as error:
            fault = faults.unreachable(error)
        except httpx2.TimeoutException:
            fault = None if reader.ending else faults.of_reply("timeout")
        except (httpx2.RequestError, OSError):
            pass  # The reader knows whether the reply had ended.
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            raise faults.garbled() from error

        if reader.ending or reader.tokens:
            yield self._usage(reader)
        if fault:
            raise fault
        if reader.ending != "whole":
            raise faults.of_reply(reader.ending or "dropped")
        if not has_text:
            raise faults.of_reply("empty")

    def _endpoint_at(self, host: str) -> str:
        """Which of the table's endpoints this is. A vendor's own protocol decides it."""
        return self.vendor

    def _headers(self) -> dict[str, str]:
        raise NotImplementedError

    def _connect(self, http: "httpx2.AsyncClient") -> Any:
        """The SDK's client, with its retries off."""
        raise NotImplementedError

    def _body(self, plan: Plan) -> Fields:
        raise NotImplementedError

    async def _send(self, client: Any, body: Fields) -> "httpx2.Response":
        """The response, still unread."""
        raise NotImplementedError

    def _find_pricer(self) -> Pricer:
        if self._pricer is None:
            # An unknown endpoint with one of the vendor's models is a gateway to it.
            seller = self.vendor if self.like == UNKNOWN.name else self.like
            self._pricer = list_price(quirks_of(seller, self.model).url, self.model)
        return self._pricer

    def _build(self) -> None:
        """Imports the SDK, which takes a second."""
        with _building:
            if self._client is None:
                from venus.providers.transport import http_client

                self._find_pricer()
                headers = {name: value for name, value in self._headers().items() if value}
                self._client = self._connect(http_client(self.base_url, headers, self.timeout))

    def _plan(self, request: Request, quirks: Quirks) -> Plan:
        reasoning = reasoning_for(quirks, self.reasoning, self.reasoning_budget)
        wants_schema = request.enforce_schema or quirks.schema_is_free
        formats = [name for name in quirks.formats if name != "schema" or wants_schema]
        takes_temperature = quirks.temperature == "always" or (
            quirks.temperature == "when_off" and reasoning.is_off
        )
        return Plan(
            request=request,
            quirks=quirks,
            reasoning=reasoning,
            reply_format=self.reply_format or (formats[0] if formats else "prompt"),
            temperature=self.temperature if takes_temperature else None,
        )

    async def _open(self, request: Request) -> tuple["httpx2.Response", int]:
        """An accepted request and its token limit. An extra that is refused is left out."""
        quirks, refused, complaint = self._quirks, None, None
        while True:
            plan = self._plan(request, quirks)
            body = merged(self._body(plan), quirks.extra)
            body = {key: value for key, value in body.items() if key not in quirks.refused_fields}
            if complaint and body == refused:
                raise complaint
            try:
                with plain_errors():
                    response = await self._send(self._client, body)
                    if not response.is_success:  # Google's SDK hands a redirect back.
                        await response.aread()
                        response.raise_for_status()
            except Complaint as error:
                if not error.is_about_a_field:
                    raise
                refused, complaint = body, error
                ours = None if self.reply_format else plan.reply_format
                quirks = concede(quirks, error.words, ours)
            else:
                if complaint:
                    self._quirks = quirks
                return response, plan.max_tokens

    async def _events(self, response: "httpx2.Response") -> AsyncGenerator[Iterable[Fields], None]:
        kind = response.headers.get("content-type", "")
        if "html" in kind:
            raise self._faults.no_api()
        with plain_errors():
            if "json" in kind:  # An error sent as 200, or a server that cannot stream.
                yield [from_json(await response.aread())]
                return
            async with aclosing(event_data(response.aiter_text())) as arrivals:
                async for datas in arrivals:
                    yield ({"type": "done"} if d == "[DONE]" else from_json(d) for d in datas)

    def _usage(self, reader: Reader) -> Usage:
        tokens = reader.tokens
        if tokens is None or self._pricer is None:
            return Usage(calls=1, cost=None)
        return Usage(
            calls=1,
            input_tokens=tokens.input,
            cached_tokens=tokens.cached,
            output_tokens=tokens.output,
            cost=self._pricer(tokens),
        )
