"""aiohttp under the SDKs' httpx2.

A model sends each token as a chunk of its own. httpx2's own transport parses those in Python, one
at a time, which was a quarter of all the CPU time of a review.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from functools import cache
from io import BytesIO
from ssl import SSLContext
from urllib.request import getproxies, proxy_bypass

import aiohttp
import httpx2

from venus.pace import Pace

CONNECT_SECONDS = 10
IDLE_SECONDS = 30
STALE_SECONDS = 1
"""A connection that ends this soon, with no answer, was closed before the call reached it."""
TOKEN_SECONDS = 0.02
LONGEST_PAUSE = 0.15
"""The end of a reply is seen up to this much later, while many are being read."""

_reads = Pace(rounds_a_second=1000)

_ERRORS: dict[type[Exception], type[httpx2.RequestError]] = {
    aiohttp.ConnectionTimeoutError: httpx2.ConnectTimeout,
    aiohttp.ClientConnectorError: httpx2.ConnectError,
    aiohttp.ClientHttpProxyError: httpx2.ProxyError,
    TimeoutError: httpx2.ReadTimeout,
    aiohttp.ClientError: httpx2.ReadError,
    aiohttp.http.HttpProcessingError: httpx2.ReadError,
}
"""The first that fits."""

_sessions: dict[asyncio.AbstractEventLoop, tuple[aiohttp.ClientSession, object]] = {}


def http_client(url: str, headers: dict[str, str], timeout: float) -> httpx2.AsyncClient:
    """A client that sends `headers` and no others, whatever the SDK found in the environment."""
    transport = _Transport(httpx2.URL(url), headers, timeout)
    return httpx2.AsyncClient(transport=transport, timeout=timeout, trust_env=False)


class _Transport(httpx2.AsyncBaseTransport):
    def __init__(self, url: httpx2.URL, headers: dict[str, str], timeout: float) -> None:
        self._certificates = _certificates()
        self._proxy = _proxy_for(url)
        self._timeout = aiohttp.ClientTimeout(sock_connect=CONNECT_SECONDS, sock_read=timeout)
        self._headers = {
            "User-Agent": "venus",
            "Accept": "text/event-stream, application/json",
            "Content-Type": "application/json",
            **headers,
        }

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        began = time.monotonic()
        with _as_httpx():
            try:
                response = await self._send(request)
            except aiohttp.ClientConnectionError as error:
                # llama.cpp offers to keep a connection, and closes it just as the next call begins.
                unopened = isinstance(error, aiohttp.ClientConnectorError | TimeoutError)
                if unopened or time.monotonic() - began > STALE_SECONDS:
                    raise
                response = await self._send(request)
        return httpx2.Response(
            response.status, headers=response.raw_headers, stream=_Body(response)
        )

    async def _send(self, request: httpx2.Request) -> aiohttp.ClientResponse:
        session = await _session()
        return await session.request(
            request.method,
            str(request.url),
            headers=self._headers,
            data=BytesIO(request.content),
            timeout=self._timeout,
            ssl=self._certificates,
            proxy=self._proxy,
            allow_redirects=False,
        )


class _Body(httpx2.AsyncByteStream):
    def __init__(self, response: aiohttp.ClientResponse) -> None:
        self._response = response

    async def __aiter__(self) -> AsyncIterator[bytes]:
        with _as_httpx(), _reads.shared():
            async for arrived in self._response.content.iter_any():
                yield arrived
                if (pause := min(_reads.pause, LONGEST_PAUSE)) > TOKEN_SECONDS:
                    await self._let_gather(pause)

    async def _let_gather(self, seconds: float) -> None:
        """Tokens wait in the kernel, where they cost nothing, to be read several at a time."""
        connection = self._response.connection  # None once all of the reply is here.
        if transport := connection and connection.transport:
            transport.pause_reading()
            try:
                await asyncio.sleep(seconds)
            finally:
                if not transport.is_closing():
                    transport.resume_reading()

    async def aclose(self) -> None:
        """A connection whose reply is unfinished is closed, which stops the model."""
        self._response.release()
        await asyncio.sleep(0)  # The loop closes the socket on its next round.


async def _session() -> aiohttp.ClientSession:
    """One for each event loop, since a connection cannot outlive its loop."""
    loop = asyncio.get_running_loop()
    if loop not in _sessions:
        life = _life(loop)
        _sessions[loop] = await anext(life), life
    return _sessions[loop][0]


async def _life(loop: asyncio.AbstractEventLoop) -> AsyncIterator[aiohttp.ClientSession]:
    """A loop that shuts down closes its open generators: its only hook for tidying up."""
    session = aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=IDLE_SECONDS),
        cookie_jar=aiohttp.DummyCookieJar(),
        skip_auto_headers=["Accept-Encoding"],
        auto_decompress=False,
    )
    try:
        yield session
    finally:
        del _sessions[loop]
        await session.close()


@contextmanager
def _as_httpx() -> Iterator[None]:
    try:
        yield
    except tuple(_ERRORS) as error:
        kind = next(ours for theirs, ours in _ERRORS.items() if isinstance(error, theirs))
        raise kind(_cause_of(error)) from error


def _cause_of(error: Exception) -> str:
    """Photographers read it, and aiohttp's own words may hold a proxy's password."""
    if isinstance(error, aiohttp.ClientResponseError):
        return f"{error.status} {error.message}"
    return getattr(error.__cause__, "strerror", None) or ""


@cache
def _certificates() -> SSLContext:
    return httpx2.create_ssl_context()


def _proxy_for(url: httpx2.URL) -> str | None:
    """A proxy only tunnels HTTPS, but would read the key and the photo in plain HTTP."""
    if url.scheme != "https" or proxy_bypass(url.netloc.decode()):
        return None
    proxies = getproxies()
    proxy = proxies.get("https") or proxies.get("all")
    return f"http://{proxy}" if proxy and "://" not in proxy else proxy
