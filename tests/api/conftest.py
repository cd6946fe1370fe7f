"""One real `venus serve` on a scripted model, and a client of it."""

import base64
import itertools

import httpx2
import pytest

from tests.model_server import ModelServer
from tests.needs import ROOT
from tests.site_fixtures import Site, jpeg_bytes

_seeds = itertools.count(1000)


def new_photo():
    return jpeg_bytes(next(_seeds), size=(320, 240))


def data_url(photo=None):
    return "data:image/jpeg;base64," + base64.b64encode(photo or new_photo()).decode()


def error_of(response):
    assert set(response.json()) == {"error"}
    assert set(response.json()["error"]) == {"code", "message"}
    return response.status_code, response.json()["error"]["code"]


@pytest.fixture(scope="package")
def served(tmp_path_factory):
    with ModelServer() as model:
        site = Site(
            tmp_path_factory.mktemp("api"),
            VENUS_PROVIDER="openai",
            VENUS_MODEL="scripted",
            VENUS_BASE_URL=model.url,
            VENUS_API_KEY="dummy",
            VENUS_API_HOOK="tests.api.hooks.single",
            VENUS_API_GROUP_HOOK="tests.api.hooks.group",
            PYTHONPATH=ROOT,
        )
        site.model = model
        try:
            site.token = site.start().run("token").stdout.strip()
            yield site
        finally:
            site.kill()


@pytest.fixture
def model(served):
    served.model.calls.clear()
    yield served.model
    served.model.reset()


@pytest.fixture
def api(served, model):
    headers = {"Authorization": f"Bearer {served.token}"}
    with httpx2.Client(
        base_url=f"{served.url}/api", headers=headers, timeout=30, trust_env=False
    ) as client:
        yield client
