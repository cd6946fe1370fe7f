"""The HTTP side of an SDK: what it may send, and how long its connections live."""

import asyncio
import threading
from collections.abc import AsyncGenerator, Callable, Iterator
from contextlib import contextmanager
from functools import cache
from ssl import SSLContext
from typing import TYPE_CHECKING, Any

from venus.providers.faults import Complaint

if TYPE_CHECKING:
    import httpx2

NO_KEY = "unused"
"""What each SDK is given, so that it does not go looking for a key. It is never sent."""

_building = threading.Lock()
"""Two threads that import one package at once can each see half of it."""

CONNECT_SECONDS = 10
IDLE_CONNECTIONS = 32
"""The pool polls each idle connection on every request, so more would cost more than they save."""


@cache
def _certificates() -> SSLContext:
    import httpx2

    return httpx2.create_ssl_context()


def http_client(url: str, headers: dict[str, str], timeout: float) -> "httpx2.AsyncClient":
    """A client that sends `headers` and no others, whatever the SDK found in the environment."""
    import httpx2

    async def set_headers(request: httpx2.Request) -> None:
        request.headers = httpx2.Headers(
            {
                "Host": request.url.netloc.decode("ascii"),
                "User-Agent": "venus",
                "Accept": "text/event-stream, application/json",
                "Content-Type": "application/json",
                "Content-Length": str(len(request.content)),
                **headers,
            }
        )

    return httpx2.AsyncClient(
        event_hooks={"request": [set_headers]},
        follow_redirects=False,
        verify=_certificates(),
        # A proxy only tunnels HTTPS, but would read the key and the photo in plain HTTP.
        trust_env=url.startswith("https:"),
        timeout=httpx2.Timeout(timeout, connect=CONNECT_SECONDS),
        limits=httpx2.Limits(
            max_connections=None, max_keepalive_connections=IDLE_CONNECTIONS, keepalive_expiry=30
        ),
    )


@contextmanager
def plain_errors() -> Iterator[None]:
    """Each SDK wraps the same HTTP failures in classes of its own. This takes them out again."""
    import httpx2

    try:
        yield
    except Exception as error:
        response = getattr(error, "response", None)
        if isinstance(response, httpx2.Response):
            raise Complaint.of_response(
                response.text, response.status_code, response.headers
            ) from None
        cause: BaseException | None = error
        while cause and not isinstance(cause, httpx2.RequestError):
            cause = cause.__cause__
        if cause:
            raise cause from None
        raise


class Clients:
    """An SDK client for each event loop, since a connection cannot outlive its loop."""

    def __init__(self) -> None:
        self._opening: dict[asyncio.AbstractEventLoop, asyncio.Future[Any]] = {}
        self._lives: dict[asyncio.AbstractEventLoop, AsyncGenerator[Any, None]] = {}

    async def get(self, build: Callable[[], tuple[Any, "httpx2.AsyncClient"]]) -> Any:
        """This loop's client. `build` runs in a thread, as it imports the SDK."""
        loop = asyncio.get_running_loop()
        if loop not in self._opening:
            self._lives[loop] = self._life(loop, build)
            self._opening[loop] = asyncio.ensure_future(anext(self._lives[loop]))
        return await asyncio.shield(self._opening[loop])

    async def _life(
        self, loop: asyncio.AbstractEventLoop, build: Callable[[], tuple[Any, "httpx2.AsyncClient"]]
    ) -> AsyncGenerator[Any, None]:
        def build_alone() -> tuple[Any, "httpx2.AsyncClient"]:
            with _building:
                return build()

        # A loop that shuts down closes its open generators: its only hook for tidying up.
        try:
            client, http = await asyncio.to_thread(build_alone)
            try:
                yield client
            finally:
                await http.aclose()
        finally:
            del self._opening[loop], self._lives[loop]
