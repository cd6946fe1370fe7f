"""Downloads a photo from the public internet, and from nowhere else.

safehttpx judges addresses and pins each connection to the one that was judged. Names are resolved
here, since its own `get` asks a public DNS service about any name that is private to us.
"""

import asyncio
import socket
import ssl
from contextlib import AsyncExitStack
from ipaddress import ip_address
from typing import IO

import httpx2
from safehttpx import AsyncSecureTransport, is_public_ip

from venus.errors import Refused
from venus.text import Phrase

MAX_BYTES = 64_000_000
SECONDS = 30
CONNECT_SECONDS = 5
MAX_REDIRECTS = 5

# Uncompressed, so that the bytes that are counted are all there is.
_HEADERS = {"Accept": "image/*, */*;q=0.5", "Accept-Encoding": "identity", "User-Agent": "Venus"}


async def fetch(address: str, into: IO[bytes]) -> None:
    try:
        async with asyncio.timeout(SECONDS):
            await _follow(httpx2.URL(address), into)
    except TimeoutError:
        message = Phrase("The download took more than {seconds:g} seconds.", seconds=SECONDS)
        raise Refused(message) from None
    except (httpx2.InvalidURL, UnicodeError):
        raise _not_a_url() from None
    except (httpx2.HTTPError, ssl.SSLError):
        raise Refused(Phrase("The connection to the photo's server failed.")) from None


async def _follow(url: httpx2.URL, into: IO[bytes]) -> None:
    for _ in range(MAX_REDIRECTS + 1):
        async with AsyncExitStack() as connections:
            response = await _get(url, connections)
            if response.next_request is None:
                return await _save(response, into)
            url = response.next_request.url
    raise Refused(Phrase("The URL redirects more than {most} times.", most=MAX_REDIRECTS))


async def _get(url: httpx2.URL, connections: AsyncExitStack) -> httpx2.Response:
    async def through(ip: str) -> httpx2.Response:
        transport = await asyncio.to_thread(AsyncSecureTransport, ip)  # It loads certificates.
        timeout = httpx2.Timeout(None, connect=CONNECT_SECONDS)
        client = httpx2.AsyncClient(transport=transport, trust_env=False, timeout=timeout)
        await connections.enter_async_context(client)
        return await connections.enter_async_context(client.stream("GET", url, headers=_HEADERS))

    *first, last = await _public_addresses(url)
    for ip in first:
        try:
            return await through(ip)
        except (httpx2.ConnectError, httpx2.ConnectTimeout):
            continue
    return await through(last)


async def _public_addresses(url: httpx2.URL) -> list[str]:
    if url.scheme not in ("http", "https") or not url.host or not 0 <= (url.port or 0) < 2**16:
        raise _not_a_url()
    loop = asyncio.get_running_loop()
    try:
        found = await loop.getaddrinfo(url.raw_host.decode(), None, type=socket.SOCK_STREAM)
    except OSError:
        found = []
    addresses = list(dict.fromkeys(str(entry[4][0]) for entry in found))
    # One message for both, which tells nobody what names exist on our network.
    if not addresses or not all(map(_is_public, addresses)):
        raise Refused(
            Phrase(
                "The URL does not lead to a public address. "
                "Send the photo itself, as a file or a data: URL."
            )
        )
    return addresses


def _is_public(ip: str) -> bool:
    return is_public_ip(ip) and not getattr(ip_address(ip), "is_site_local", False)


async def _save(response: httpx2.Response, into: IO[bytes]) -> None:
    if response.status_code != 200:
        status = response.status_code
        raise Refused(Phrase("The photo's server answered with status {status}.", status=status))
    _check_size(int(response.headers.get("Content-Length", 0)))
    async for chunk in response.aiter_raw():
        _check_size(into.tell() + len(chunk))
        into.write(chunk)


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise Refused(Phrase("A photo given by URL has at most {mb:g} MB.", mb=MAX_BYTES / 1e6))


def _not_a_url() -> Refused:
    return Refused(Phrase("This is not a valid http or https URL."))
