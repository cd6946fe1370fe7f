"""The HTTP side of an SDK: how it fails, and how long its connections live."""

import asyncio
import threading
from collections.abc import AsyncGenerator, Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from venus.providers.faults import Complaint

if TYPE_CHECKING:
    import httpx2

NO_KEY = "unused"
"""What each SDK is given, so that it does not go looking for a key. It is never sent."""

_building = threading.Lock()
"""Two threads that import one package at once can each see half of it."""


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
