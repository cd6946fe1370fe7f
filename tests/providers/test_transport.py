"""HTTPS, proxies and many calls at once, which the contract's plain loopback calls never meet."""

import asyncio
import ssl
import subprocess
import sys
from contextlib import asynccontextmanager, suppress

import pytest
import trustme

from tests.model_server import ModelServer
from tests.model_server.calls import split_tokens
from tests.model_server.http import Connection
from tests.providers.calls import REPLY, REQUEST, ask
from venus.pace import Pace
from venus.providers import transport

KEY = "sk-dummy-0123456789"


@asynccontextmanager
async def relay(port, *, tls=None, heads=None):
    """Passes bytes on to `port`. With `heads` it is a proxy, and keeps each request's head."""

    async def pipe(reader, writer):
        with suppress(OSError):
            while data := await reader.read(65536):
                writer.write(data)
        writer.close()

    async def take(reader, writer):
        if heads is not None:
            heads.append((await reader.readuntil(b"\r\n\r\n")).decode())
            writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
        answers, onward = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(pipe(reader, onward), pipe(answers, writer))

    listener = await asyncio.start_server(take, "127.0.0.1", 0, ssl=tls)
    try:
        yield listener.sockets[0].getsockname()[1]
    finally:
        listener.close()


@pytest.fixture
def tls(monkeypatch, tmp_path):
    """For a server on loopback, from an authority that the client is told to trust."""
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    transport._certificates.cache_clear()
    yield serving(authority)
    transport._certificates.cache_clear()


def serving(authority):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    return context


def secure(server, port):
    return server.provider(base_url=f"https://127.0.0.1:{port}/v1", api_key=KEY)


async def test_a_call_over_https(server, tls):
    async with relay(server.port, tls=tls) as port:
        assert await secure(server, port).complete(REQUEST) == REPLY


async def test_nothing_is_sent_to_a_server_with_an_unknown_certificate(server, tls):
    async with relay(server.port, tls=serving(trustme.CA())) as port:
        outcome = await ask(secure(server, port))

    assert outcome.kind == "unreachable"
    assert "certificate" in outcome.error.message
    assert "SSLContext" not in outcome.error.message
    assert server.calls == []


async def test_a_proxy_tunnels_https_and_never_sees_the_key(server, tls, monkeypatch):
    heads = []
    async with relay(server.port, tls=tls) as port, relay(port, heads=heads) as proxy:
        monkeypatch.setenv("https_proxy", f"http://name:word@127.0.0.1:{proxy}")
        monkeypatch.setenv("no_proxy", "")

        assert await secure(server, port).complete(REQUEST) == REPLY

    [head] = heads
    assert head.startswith(f"CONNECT 127.0.0.1:{port} ")
    assert "Proxy-Authorization: Basic" in head
    assert KEY not in head
    assert "proxy-authorization" not in server.calls[0].headers


async def test_a_proxy_that_refuses_is_quoted_without_its_password(server, monkeypatch):
    monkeypatch.setenv("https_proxy", f"http://name:hidden@127.0.0.1:{server.port}")
    monkeypatch.setenv("no_proxy", "")

    outcome = await ask(secure(server, server.port))

    assert outcome.kind == "unreachable"
    assert "404" in outcome.error.message
    assert "hidden" not in outcome.error.message


@pytest.mark.parametrize("ending", ["close", "abort"])
async def test_a_connection_that_was_not_kept_costs_no_attempt(
    server, provider, ending, monkeypatch
):
    take = Connection.data_received

    def once_only(connection, data):
        return (
            getattr(connection.transport, ending)() if connection.task else take(connection, data)
        )

    monkeypatch.setattr(Connection, "data_received", once_only)

    assert [await provider.complete(REQUEST) for _ in range(3)] == [REPLY] * 3
    assert (len(server.calls), server.connections) == (3, 3)


async def test_a_cookie_is_not_sent_back(server):
    provider = server.provider(base_url=server.url.replace("127.0.0.1", "localhost"))
    server.respond(500, "", headers={"Set-Cookie": "visitor=1"})
    await ask(provider)

    await provider.complete(REQUEST)

    assert "cookie" not in server.calls[1].headers


async def test_calls_are_not_held_to_a_pool_size(server):
    provider, gate = server.provider(), server.hold()
    calls = asyncio.gather(*(provider.complete(REQUEST) for _ in range(120)))

    await gate.reached(120)
    gate.release()

    assert set(await calls) == {REPLY}


@pytest.mark.parametrize("call", ["{}.review_sync(photo)", "asyncio.run({}.review(photo))"])
def test_a_program_that_drops_its_engines_ends_without_a_word(call):
    with ModelServer() as server:
        engine = (
            f"Engine(make_provider('openai', 'scripted', base_url={server.url!r}), builtin=judge)"
        )
        program = f"""
import asyncio, gc, tempfile
from PIL import Image
from venus import Engine
from venus.jurors.builtin import BuiltinJudge
from venus.providers import make_provider
photo = Image.effect_noise((320, 240), 40)
with tempfile.TemporaryDirectory() as empty:
    judge = BuiltinJudge(empty, download=False)
    for _ in range(2):
        assert not {call.format(engine)}.degraded
        gc.collect()
"""
        ended = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)

    assert (ended.returncode, ended.stderr) == (0, "")


@pytest.mark.parametrize("https", [False, True])
async def test_in_a_crowd_replies_come_whole_in_fewer_pieces(tls, monkeypatch, https):
    monkeypatch.setattr(transport, "_reads", Pace(rounds_a_second=1))
    with ModelServer(paced=True) as server:
        server.reply = lambda call: REPLY
        async with relay(server.port, tls=tls) as port:
            provider = secure(server, port) if https else server.provider()
            # The second call takes up the connection that the first was pausing.
            for _ in range(2):
                pieces = [p async for p in provider.stream(REQUEST) if isinstance(p, str)]

                assert "".join(pieces) == REPLY
                assert len(pieces) < len(split_tokens(REPLY)) / 3
