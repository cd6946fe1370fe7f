import pytest
from django.db import OperationalError

from evaluations import services
from evaluations.models import Review, Spending
from evaluations.spending import CapReached
from evaluations.states import CHANGES, State
from uploads.services import photo_delete
from venus.errors import Misconfigured, Refused
from venus.testing import ScriptedProvider, task_name
from venus.text import load_text
from venus.usage import Usage


def tasks(provider):
    return [task_name(request.task[-1]) for request in provider.requests]


def test_a_review_is_queued_once_it_is_stored(start, queued):
    review = start()

    assert queued == [(review.pk, 1)]


def test_each_change_of_state_is_recorded_with_who_and_why(finished, owner):
    trail = list(finished.changes.all())

    states = ["submitted", "registered", "reviewing", "debating", "deciding", "finalized"]
    assert [change.state for change in trail] == states
    assert [change.by for change in trail] == [owner, *[None] * 5]
    assert all(load_text(change.why) for change in trail)


def test_only_listed_changes_are_possible(start, owner):
    review = start()
    for old in State:
        for new in set(State) - CHANGES[old]:
            Review.objects.update(state=old)
            with pytest.raises(Refused):
                services.review_move(review=review, to=new, by=owner, why="Trying.")

    assert review.changes.count() == 1


def test_the_stored_verdict_rests_on_the_stored_transcript(finished):
    assert finished.version.author is None
    assert finished.version.verdict.transcript == [e.record for e in finished.entries.all()]


def test_a_second_run_asks_nothing_and_adds_nothing(finished, model, run):
    asked = len(model.requests)

    run(finished)

    assert len(model.requests) == asked
    assert finished.versions.count() == 1


def test_a_verdict_is_never_overwritten(finished, editor):
    first = finished.version
    changed = first.verdict.model_copy(update={"total": 1.0})

    services.verdict_append(review=finished, verdict=changed, author=editor)

    versions = finished.versions.values_list("number", "author", "total")
    assert list(versions) == [(1, None, first.total), (2, editor.pk, 1.0)]
    with pytest.raises(TypeError):
        first.save()


def test_a_finished_review_can_run_again_on_its_transcript(finished, editor, model, run, queued):
    asked = len(model.requests)

    services.review_requeue(review=finished, by=editor, why="Once more.")
    run(finished)

    assert queued[-1] == (finished.pk, 2)
    assert (finished.is_judged, finished.version.number) == (True, 2)
    assert len(model.requests) == asked


def test_a_failure_keeps_its_reason_and_a_retry_goes_on_from_there(start, seat, run, owner):
    model = seat(ScriptedProvider({"objection": [Misconfigured("The key is wrong.")]}))
    review = run(start())
    assert (review.state, review.failure_message) == (State.FAILED, "The key is wrong.")

    services.review_retry(review=review, by=owner)
    services.review_retry(review=review, by=owner)
    run(review)

    assert (review.state, review.run, review.failure) == (State.FINALIZED, 2, None)
    assert (tasks(model).count("proposal"), tasks(model).count("objection")) == (1, 2)


def test_a_bug_fails_the_review_without_showing_its_details(start, run, monkeypatch, caplog):
    monkeypatch.setattr("evaluations.cases.photo_picture", lambda photo: {}["secret"])

    review = run(start())

    assert review.state == State.FAILED
    assert "secret" in caplog.text
    assert "secret" not in review.failure_message


def test_a_connection_that_was_dropped_fails_no_review(start, run, monkeypatch):
    append, faults = services.transcript_append, [OperationalError("server closed the connection")]

    def drop_once(**entry):
        append(**entry)
        if faults:
            raise faults.pop()

    monkeypatch.setattr(services, "transcript_append", drop_once)

    review = run(start())

    assert review.entries.count() == len(review.version.verdict.transcript)


def test_a_review_canceled_in_the_queue_never_runs(start, run, owner, model):
    review = start()

    services.review_cancel(review=review, by=owner)

    assert run(review).state == State.CANCELLED
    assert not model.requests


def test_canceling_too_late_keeps_the_verdict(finished, owner):
    services.review_cancel(review=finished, by=owner)

    assert Review.objects.get().state == State.FINALIZED


def test_an_identical_request_brings_back_the_review(start, run):
    review = start(note="Calm,\r\nnot dull.", genre="fine_art")

    assert start(note=" Calm,\nnot dull.\n", genre="Fine art") == review
    assert run(review) == start(note="Calm,\nnot dull.", genre="fine_art")


@pytest.mark.parametrize(
    "other",
    [
        {"note": "Calm."},
        {"genre": "sports"},
        {"depth": "quick"},
        {"language": "zh-hans"},
        {"context": {"for": "print"}},
        {"fresh": True},
    ],
)
def test_any_other_request_is_a_new_review(finished, start, other):
    assert start(**other) != finished


def test_another_jury_gives_a_new_review(finished, start, seat):
    seat(None)

    assert start() != finished


def test_a_degraded_verdict_is_not_brought_back(start, seat, run):
    seat(ScriptedProvider({"proposal": ["Not JSON."] * 3}))
    review = run(start())

    assert review.version.degraded
    assert start() != review


def test_a_fresh_verdict_asked_for_twice_is_one_review(finished):
    first = services.review_repeat(review=finished)

    assert services.review_repeat(review=finished) == (first.review, True)


def test_the_same_photo_from_another_user_shares_nothing(finished, start, stranger, make_photo):
    assert start(by=stranger, photos=[make_photo(stranger)]) != finished


def test_the_photo_of_another_user_is_refused(start, stranger):
    with pytest.raises(Refused, match="your own"):
        start(by=stranger)


def test_a_deleted_photo_takes_its_reviews_along(finished, photo, owner, make_photo, start):
    other = make_photo(owner, 1)
    start(photos=[other, photo], group="joint")
    kept = start(photos=[other])

    photo_delete(photo=photo)

    assert list(Review.objects.all()) == [kept]


def test_a_deleted_account_takes_its_reviews_along(finished, owner):
    owner.delete()

    assert not Review.objects.exists()


class Priced(ScriptedProvider):
    async def stream(self, request):
        async for chunk in super().stream(request):
            yield Usage(calls=1, cost=0.1) if isinstance(chunk, Usage) else chunk


@pytest.fixture
def spent(start, seat, run):
    """A review that has cost 70 cents."""
    seat(Priced())
    return run(start())


@pytest.fixture
def cap(settings):
    def cap(**caps):
        settings.VENUS = settings.VENUS.model_copy(update=caps)

    return cap


def test_what_a_review_cost_is_recorded(spent):
    assert spent.version.cost == pytest.approx(0.7)
    assert Spending.objects.get().cost == pytest.approx(0.7)


def test_a_users_cap_holds_for_that_user_alone(spent, cap, start, stranger, make_photo):
    cap(user_daily_cap=0.5)

    with pytest.raises(CapReached, match=r"your limit of \$0.50"):
        start(fresh=True)
    assert start() == spent
    assert start(by=stranger, photos=[make_photo(stranger)]).is_open


def test_the_daily_cap_holds_for_all_and_outlives_the_review(
    spent, cap, start, stranger, make_photo
):
    cap(daily_cap=0.5)
    services.review_delete(review=spent)

    with pytest.raises(CapReached, match="the site"):
        start(by=stranger, photos=[make_photo(stranger)])


def test_a_new_day_lifts_the_cap(spent, cap, start):
    cap(daily_cap=0.5)
    Spending.objects.update(day="2020-01-01")

    assert start(fresh=True).is_open


def test_a_batch_cannot_outrun_the_cap(spent, cap, start):
    cap(daily_cap=2)
    start(note="1")
    start(note="2")

    with pytest.raises(CapReached):
        start(note="3")


def test_a_review_that_waited_past_the_cap_fails_unspent(start, seat, cap, run):
    model = seat(Priced())
    cap(daily_cap=0.5)
    first, second = start(note="1"), start(note="2")

    assert run(first).state == State.FINALIZED
    asked = len(model.requests)
    assert "limit" in run(second).failure_message
    assert len(model.requests) == asked
