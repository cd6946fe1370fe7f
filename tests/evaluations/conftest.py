from functools import partial

import pytest
from asgiref.sync import async_to_sync
from channels.layers import channel_layers

from evaluations import services
from evaluations.runner import review_run
from venus.engine import Engine
from venus.testing import ScriptedProvider, scripted_reply


@pytest.fixture
def queued(monkeypatch, transactional_db):
    """Stands in for the queue, which the browser tests use for real."""
    runs = []
    monkeypatch.setattr(services, "review_enqueue", lambda *run: runs.append(run))
    monkeypatch.setattr(channel_layers, "backends", {})
    return runs


@pytest.fixture
def seat(settings):
    """Gives every seat to a provider."""
    builtin = settings.VENUS_ENGINE.builtin

    def seat(provider):
        settings.VENUS_ENGINE = Engine(provider, builtin=builtin)
        return provider

    return seat


@pytest.fixture
def model(seat):
    return seat(ScriptedProvider(reply=partial(scripted_reply, serious=True)))


@pytest.fixture
def photo(queued, owner, make_photo):
    return make_photo(owner)


@pytest.fixture
def start(owner, photo, model):
    def start(**asked):
        return services.review_start(**{"by": owner, "photos": [photo]} | asked).review

    return start


@pytest.fixture
def run():
    def run(review):
        review.refresh_from_db()
        async_to_sync(review_run)(review.pk, review.run)
        review.refresh_from_db()
        return review

    return run


@pytest.fixture
def finished(start, run):
    return run(start())


@pytest.fixture
def visit(client, owner):
    client.force_login(owner)
    return client
