"""The guard on URLs. Names and connections are stubbed: all that can be reached is `Web`."""

import asyncio
import shutil
import socket
import ssl
import subprocess
from io import BytesIO

import pytest
from channels.db import database_sync_to_async
from httpcore2 import AnyIOBackend, ConnectError

from evaluations.api import fetch as fetching
from evaluations.api.sources import photos_from
from tests.api.conftest import new_photo
from tests.needs import need
from venus.errors import Refused

PUBLIC, PUBLIC_6 = "93.184.216.34", "2606:2800:220:1::1"
INTERNAL = [
    *["127.0.0.1", "0.0.0.0", "10.1.2.3", "172.16.0.9", "192.168.1.9", "169.254.7.7"],
    *["100.64.0.9", "224.0.0.9", "::1", "::", "fe80::9", "fd12::9", "fec0::9", "ff02::9"],
    *["::ffff:127.0.0.1", "::ffff:10.1.2.3", "::127.0.0.1", "64:ff9b::7f00:1", "2002:7f00:1::"],
]
OK = b"HTTP/1.1 200 OK\r\n\r\n"


class Web:
    def __init__(self):
        self.names = {"photos.test": [PUBLIC]}
        self.replies = {"/a.jpg": OK + b"photo"}
        self.dialed, self.requests, self.down = [], [], set()
        self.trickle = False

    def redirect(self, path, to):
        self.replies[path] = f"HTTP/1.1 302 Found\r\nLocation: {to}\r\n\r\n".encode()

    async def serve(self, reader, writer):
        try:
            self.requests.append((await reader.readuntil(b"\r\n\r\n")).decode())
            path = self.requests[-1].split()[1].partition("?")[0]
            writer.write(self.replies.get(path, b"HTTP/1.1 404 Not Found\r\n\r\n"))
            while self.trickle and not writer.is_closing():
                writer.write(b".")
                await asyncio.sleep(0.01)
        finally:
            writer.close()


@pytest.fixture
def tls(request, tmp_path, monkeypatch):
    """On request, a certificate for photos.test that this process trusts."""
    if not getattr(request, "param", False):
        return None
    need(shutil.which("openssl"), "openssl on PATH")
    command = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert"
        " -subj /CN=photos.test -addext subjectAltName=DNS:photos.test"
    )
    subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "cert"))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "cert", tmp_path / "key")
    return context


@pytest.fixture
async def web(monkeypatch, tls):
    web = Web()
    server = await asyncio.start_server(web.serve, "127.0.0.1", 0, ssl=tls)
    ours = server.sockets[0].getsockname()
    parse, dial, connect = socket.getaddrinfo, AnyIOBackend.connect_tcp, socket.socket.connect

    def resolve(host, port, *_, **__):
        numeric = {"type": socket.SOCK_STREAM, "flags": socket.AI_NUMERICHOST}  # Asks no server.
        return [found for ip in web.names.get(host, [host]) for found in parse(ip, port, **numeric)]

    async def dial_ours(backend, host, port, **_):
        web.dialed.append(host)
        if host in web.down:
            raise ConnectError
        return await dial(backend, *ours)

    def connect_to_ours(sock, address):
        assert address == ours, "A connection got past the stub."
        return connect(sock, address)

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    monkeypatch.setattr(AnyIOBackend, "connect_tcp", dial_ours)
    monkeypatch.setattr(socket.socket, "connect", connect_to_ours)
    yield web
    web.trickle = False
    server.close()


async def fetch(url):
    await fetching.fetch(url, file := BytesIO())
    return file.getvalue()


async def test_it_dials_the_address_that_it_checked_and_no_proxy(web, monkeypatch):
    for name in ("HTTP_PROXY", "http_proxy", "ALL_PROXY"):
        monkeypatch.setenv(name, "http://proxy.test:3128")

    assert await fetch("http://photos.test/a.jpg") == b"photo"
    # By number, so a second answer for the name cannot matter.
    assert web.dialed == [PUBLIC]
    assert "Host: photos.test\r\n" in web.requests[0]


@pytest.mark.parametrize("tls", [True], indirect=True)
async def test_a_certificate_is_checked_against_the_name(web):
    web.names["other.test"] = [PUBLIC]

    assert await fetch("https://photos.test/a.jpg") == b"photo"
    with pytest.raises(Refused, match="connection"):
        await fetch("https://other.test/a.jpg")


@pytest.mark.parametrize("ip", INTERNAL)
async def test_an_internal_address_is_never_dialed(web, ip):
    literal = f"http://[{ip}]/a.jpg" if ":" in ip else f"https://{ip}/a.jpg"
    web.names |= {"inside.test": [ip], "mixed.test": [PUBLIC, ip]}
    web.redirect("/number", literal)
    web.redirect("/name", "//inside.test/a.jpg")
    named = ["inside.test/a.jpg", "mixed.test/a.jpg", "photos.test/number", "photos.test/name"]

    for url in [literal, *(f"http://{each}" for each in named)]:
        with pytest.raises(Refused, match="public address"):
            await fetch(url)

    assert web.dialed == [PUBLIC, PUBLIC]


@pytest.mark.parametrize(
    "host",
    [
        "2130706433",
        "0x7f.1",
        "127.1",
        "0177.0.0.1",
        "photos.test@127.0.0.1",
        "unknown.test",
        "",
        "[::1",
        "photos.test:99999",
        "a" * 70 + ".test",
        "xn--",
        "a b",
        "[fe80::9%25lo]",
    ],
)
async def test_odd_hosts_are_refused(web, host):
    with pytest.raises(Refused):
        await fetch(f"http://{host}/a.jpg")

    assert web.dialed == []


async def test_redirects_are_followed_within_limits(web):
    web.redirect("/moved", "/a.jpg")
    web.redirect("/loop", "/loop")
    web.redirect("/other", "ftp://photos.test/a.jpg")

    assert await fetch("http://photos.test/moved") == b"photo"
    for path, cause in {"loop": "5 times", "other": "http or https", "gone": "404"}.items():
        with pytest.raises(Refused, match=cause):
            await fetch(f"http://photos.test/{path}")


async def test_the_next_address_is_tried(web):
    web.names["photos.test"], web.down = [PUBLIC_6, PUBLIC], {PUBLIC_6}

    assert await fetch("http://photos.test/a.jpg") == b"photo"
    web.down.add(PUBLIC)
    with pytest.raises(Refused, match="connection"):
        await fetch("http://photos.test/a.jpg")


@pytest.mark.parametrize("reply", [b"HTTP/1.1 200 OK\r\nContent-Length: 1001\r\n\r\n", OK * 99])
async def test_too_much_is_refused_declared_or_not(web, monkeypatch, reply):
    monkeypatch.setattr(fetching, "MAX_BYTES", 1000)
    web.replies["/a.jpg"] = reply

    with pytest.raises(Refused, match="at most"):
        await fetch("http://photos.test/a.jpg")


async def test_a_trickle_runs_out_of_time(web, monkeypatch):
    monkeypatch.setattr(fetching, "SECONDS", 0.3)
    web.trickle = True

    with pytest.raises(Refused, match="seconds"):
        await fetch("http://photos.test/a.jpg")


@pytest.mark.django_db(transaction=True)
async def test_a_download_is_stored_without_its_query(web, django_user_model):
    user = await database_sync_to_async(django_user_model.objects.create_user)("a@example.org")
    web.replies["/my%20b.jpg"] = OK + new_photo()

    [photo] = await photos_from(["HTTP://photos.test/my%20b.jpg?signature=s/ecret"], user)

    assert (photo.name, photo.width) == ("my b.jpg", 320)
