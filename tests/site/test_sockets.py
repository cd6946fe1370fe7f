import pytest
from channels.generic.websocket import AsyncWebsocketConsumer
from channels.testing import WebsocketCommunicator

from venus_site import asgi

pytestmark = pytest.mark.django_db(transaction=True)


async def connects(host, origin):
    headers = [(b"host", host.encode()), (b"origin", origin.encode())]
    socket = WebsocketCommunicator(asgi.application, "/no/such/socket/", headers=headers)
    connected, _ = await socket.connect(timeout=10)
    await socket.disconnect()
    return connected


@pytest.mark.parametrize(
    ("host", "origin", "allowed"),
    [
        ("localhost:8000", "http://localhost:8000", True),
        ("localhost:8000", "http://localhost:3000", False),
        ("localhost:8000", "https://elsewhere.test", False),
        ("localhost:8000", "null", False),
        ("elsewhere.test", "http://elsewhere.test", False),
    ],
)
async def test_only_our_own_pages_open_sockets(monkeypatch, host, origin, allowed):
    monkeypatch.setattr(asgi, "sockets", AsyncWebsocketConsumer.as_asgi())

    assert await connects(host, origin) == allowed


async def test_an_unknown_path_is_turned_away():
    assert not await connects("localhost", "http://localhost")
