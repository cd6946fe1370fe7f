import pytest

from tests.site_fixtures import jpeg_bytes
from venus import Engine
from venus.imaging import prepare
from venus.jurors.builtin import BuiltinJudge


@pytest.fixture(scope="session")
def pictures():
    return [prepare(jpeg_bytes(seed)) for seed in range(10)]


@pytest.fixture(scope="session")
def picture(pictures):
    return pictures[0]


@pytest.fixture(scope="session")
def jury(tmp_path_factory):
    """Makes an `Engine` whose built-in judge has no weights, whatever this machine has cached."""
    builtin = BuiltinJudge(tmp_path_factory.mktemp("no-weights"), download=False)
    return lambda *provider, **options: Engine(*provider, **{"builtin": builtin} | options)


@pytest.fixture(autouse=True)
def short_backoff(monkeypatch):
    monkeypatch.setattr("venus.flows.hearing.BACKOFF_SECONDS", 0.004)
