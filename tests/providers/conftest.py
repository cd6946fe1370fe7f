import pytest

from tests.model_server import ModelServer
from tests.providers.calls import REPLY
from venus.providers import PROTOCOLS


@pytest.fixture
def server():
    with ModelServer() as server:
        server.reply = lambda call: REPLY
        yield server


@pytest.fixture(params=PROTOCOLS)
def protocol(request):
    return request.param


@pytest.fixture
def provider(server, protocol):
    return server.provider(protocol)
