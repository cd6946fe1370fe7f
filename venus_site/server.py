"""Daphne, with limits on request bodies and with the worker on its event loop."""

# Importing Daphne's server installs Twisted's reactor, which must come first.
from daphne.server import Server, twisted_loop  # isort: skip

import asyncio
import json
from collections.abc import Callable
from contextlib import ExitStack
from http import HTTPStatus
from typing import Any

from daphne.http_protocol import HTTPFactory, WebRequest
from django.conf import settings
from twisted.internet import reactor as _reactor
from twisted.internet.error import CannotListenError

from venus.errors import Misconfigured
from venus.text import Phrase
from venus_site.asgi import application
from venus_site.background import run_until_signal
from venus_site.data_folder import queue_held

reactor: Any = _reactor  # Twisted puts the object in place of the module.

LINGER_SECONDS = 5
"""A client that is still sending loses our answer if we hang up at once."""


class LimitedRequest(WebRequest):  # type: ignore[misc]
    """Twisted spools a whole body before any ASGI code runs, so the limit has to be here."""

    refused = False
    received = 0

    def gotLength(self, length: int | None) -> None:
        path = self.channel._path.decode("latin-1")
        self.limit = next(n for start, n in settings.BODY_LIMITS.items() if path.startswith(start))
        if length and length > self.limit:
            self.refuse_oversize()
        else:
            super().gotLength(length)

    def handleContentChunk(self, data: bytes) -> None:
        self.received += len(data)
        if self.refused:
            return
        if self.received > self.limit:  # A chunked body declares no length.
            self.refuse_oversize()
            return
        try:
            super().handleContentChunk(data)
        except OSError:
            self.refuse(HTTPStatus.INSUFFICIENT_STORAGE, Phrase("The server's disk is full."))

    def requestReceived(self, command: bytes, path: bytes, version: bytes) -> None:
        if self.refused:
            self.transport.loseConnection()
        else:
            super().requestReceived(command, path, version)

    def refuse_oversize(self) -> None:
        message = Phrase("A request to this address has at most {mb:g} MB.", mb=self.limit / 1e6)
        self.refuse(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, message)

    def refuse(self, status: HTTPStatus, message: str) -> None:
        self.refused = True
        self.requestHeaders.removeHeader(b"Expect")  # Or Twisted would invite the body.
        body = json.dumps({"error": {"code": status.name, "message": message}}).encode()
        head = (
            f"HTTP/1.1 {status.value} {status.phrase}\r\nConnection: close\r\n"
            f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n"
        )
        self.transport.write(head.encode() + body)
        reactor.callLater(LINGER_SECONDS, self.transport.loseConnection)


class LimitedFactory(HTTPFactory):  # type: ignore[misc]
    def buildProtocol(self, addr: Any) -> Any:
        protocol = super().buildProtocol(addr)
        protocol.requestFactory = lambda *args, **kwargs: LimitedRequest(
            *args, **kwargs, parsePOSTFormSubmission=False
        )
        return protocol


class PacedServer(Server):  # type: ignore[misc]
    async def handle_reply(self, protocol: Any, message: dict[str, Any]) -> None:
        """Daphne would buffer all of a download that its client is slow to read."""
        await super().handle_reply(protocol, message)
        pause = 0.001
        while (
            message.get("more_body") and protocol.channel and protocol.channel._waitingForTransport
        ):
            await asyncio.sleep(pause)
            pause = min(pause * 2, 0.25)


def run_server(*, host: str, port: int, work: bool, on_ready: Callable[[int], None]) -> None:
    """Serves until a signal comes, and until its reviews have ended. `on_ready` gets the port."""
    background: asyncio.Task[None]

    def start() -> None:
        nonlocal background
        try:
            listener = reactor.listenTCP(port, LimitedFactory(server), backlog=512, interface=host)
        except CannotListenError as error:
            message = Phrase(
                "Venus cannot listen on {host}, port {port}: {reason}. "
                "Choose another with --host or --port.",
                host=host,
                port=port,
                reason=error.socketError.strerror,
            )
            raise Misconfigured(message) from error
        held.enter_context(queue_held(settings.VENUS))
        listener.stopReading()  # A request waits in the backlog until the queue is open.

        def ready() -> None:
            listener.startReading()
            on_ready(listener.getHost().port)

        background = twisted_loop.create_task(run_until_signal(work=work, on_ready=ready))
        background.add_done_callback(lambda _: server.stop())

    server = PacedServer(
        application,
        endpoints=["ours"],
        ready_callable=start,
        signal_handlers=False,
        request_buffer_size=256 * 1024,
    )
    server.endpoints = []  # Daphne would listen with its own factory, and only log a failure.
    with ExitStack() as held:
        server.run()
    background.result()
