"""Django's ASGI handler, with limits on request bodies and with fewer changes of thread."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http import HTTPStatus
from typing import IO, Any

from asgiref.sync import ThreadSensitiveContext
from django.conf import settings
from django.core.handlers.asgi import ASGIHandler

from venus.text import Phrase

LINGER_SECONDS = 5
"""A client that is still sending loses our answer if we hang up at once."""
IDLE_THREADS = 16

_idle: list[ThreadPoolExecutor] = []


class _BodyRefused(Exception):
    """Its arguments are the status and the message."""


class Handler(ASGIHandler):
    _middleware_chain: Any

    def load_middleware(self, is_async: bool = True) -> None:
        """Loaded as async, each of Django's middleware would go to a thread and back twice.

        That cost more than most views do. This way a request goes there once.
        """
        super().load_middleware(is_async=False)
        # The outermost middleware is async only, so Django has wrapped the chain in `AsyncToSync`.
        self._middleware_chain = self._middleware_chain.awaitable

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        """Each request has a thread to itself, as with Django's own, but not a new one."""
        thread = _idle.pop() if _idle else ThreadPoolExecutor(1, "request")
        try:
            async with ThreadSensitiveContext(executor=thread):
                await self.handle(scope, receive, send)
        except BaseException:
            thread.shutdown(wait=False)  # It may still be at work.
            raise
        if len(_idle) < IDLE_THREADS:
            _idle.append(thread)
        else:
            thread.shutdown(wait=False)

    async def handle(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        """Django spools a whole body before any middleware runs, so the limit has to be here."""
        path = scope["path"]
        limit = next(most for start, most in settings.BODY_LIMITS.items() if path.startswith(start))
        stated = int(dict(scope["headers"]).get(b"content-length", 0))
        received = 0

        def check(size: int) -> None:
            if size > limit:
                message = Phrase("A request to this address has at most {mb:g} MB.", mb=limit / 1e6)
                raise _BodyRefused(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, message)

        async def counted() -> Any:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            check(received)  # A chunked body states no length.
            return message

        try:
            check(stated)
            await super().handle(scope, counted, send)
        except _BodyRefused as refused:
            await _refuse(receive, send, *refused.args)

    async def read_body(self, receive: Any) -> IO[bytes]:
        try:
            return await super().read_body(receive)
        except OSError as error:
            message = Phrase("The server's disk is full.")
            raise _BodyRefused(HTTPStatus.INSUFFICIENT_STORAGE, message) from error


async def _refuse(receive: Any, send: Any, status: HTTPStatus, message: str) -> None:
    body = json.dumps({"error": {"code": status.name, "message": message}}).encode()
    headers = [
        (b"content-type", b"application/json"),
        (b"content-length", b"%d" % len(body)),
        (b"connection", b"close"),
    ]
    await send({"type": "http.response.start", "status": status.value, "headers": headers})
    await send({"type": "http.response.body", "body": body, "more_body": True})
    with suppress(TimeoutError):
        async with asyncio.timeout(LINGER_SECONDS):
            while (await receive()).get("more_body"):
                pass
    await send({"type": "http.response.body"})
