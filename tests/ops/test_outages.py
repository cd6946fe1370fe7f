"""A run, when the things around it fail. `benchmarks.faults` does this to real servers."""

from uuid import uuid4

import pytest
from django.db import OperationalError, transaction

from evaluations import services
from evaluations.models import Review, Spending
from evaluations.spending import CapReached
from evaluations.workers import patience
from tests.evaluations.conftest import model, photo, queued, run, seat, start  # noqa: F401
from uploads.storage import Folder, StorageFault
from venus.usage import Usage

# ruff: noqa: F811


@pytest.fixture
def on_servers(settings, monkeypatch):
    settings.VENUS = settings.VENUS.model_copy(update={"database_url": "postgresql://"})
    monkeypatch.setattr(patience, "PAUSE_SECONDS", 0)


def refuse():
    raise OperationalError("The connection is lost.")


@pytest.mark.parametrize("committed", [False, True])
def test_a_turn_outlasts_the_database_and_is_stored_once(
    on_servers, start, run, model, monkeypatch, committed
):
    usual = run(start(note="usual")).entries.count(), len(model.requests)
    append, faults = services.transcript_append, [refuse] * 3

    def flaky(**arguments):
        append(**arguments)
        if faults:
            transaction.on_commit(faults.pop()) if committed else faults.pop()()

    monkeypatch.setattr(services, "transcript_append", flaky)
    model.requests.clear()
    review = run(start())

    assert (review.is_judged, faults) == (True, [])
    assert (review.entries.count(), len(model.requests)) == usual


def test_a_review_waits_for_the_bucket(on_servers, start, run, settings, monkeypatch):
    review, folder, faults = start(), Folder(settings.PHOTO_FOLDER), [StorageFault("Down.")] * 3

    class Flaky:
        def read(self, key):
            if faults:
                raise faults.pop()
            return folder.read(key)

    settings.PHOTO_BUCKET = Flaky()

    assert (run(review).is_judged, faults) == (True, [])


def test_a_run_that_was_taken_over_writes_no_more(start, run, monkeypatch):
    append = services.transcript_append

    def and_taken_over(**arguments):
        append(**arguments)
        Review.objects.update(claim=uuid4())

    monkeypatch.setattr(services, "transcript_append", and_taken_over)
    review = run(start())

    assert (review.is_open, review.entries.count()) == (True, 1)


def test_a_cap_holds_for_a_model_whose_price_is_unknown(start, run, model, settings, monkeypatch):
    stream = model.stream

    async def unpriced(request):
        async for chunk in stream(request):
            yield chunk
        yield Usage(calls=1, input_tokens=100_000, cost=None)

    monkeypatch.setattr(model, "stream", unpriced)
    settings.VENUS = settings.VENUS.model_copy(update={"daily_cap": 1})
    run(start())

    assert Spending.objects.get().cost == pytest.approx(0.5 * len(model.requests))
    with pytest.raises(CapReached):
        start(fresh=True)


def test_a_cap_holds_before_the_first_bill(start, settings):
    settings.VENUS = settings.VENUS.model_copy(update={"daily_cap": 0.1})
    start(note="1"), start(note="2")

    with pytest.raises(CapReached):
        start(note="3")
