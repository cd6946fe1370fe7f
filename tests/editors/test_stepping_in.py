"""Pausing, striking, replacing, sending back and forcing. The scripted model proves plumbing."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connections
from django.utils import timezone

from evaluations import services
from evaluations.editors.models import QueueItem, Reason
from evaluations.editors.routing import queue_add
from evaluations.editors.selectors import open_item, turns_of
from evaluations.editors.sweep import queue_sweep
from evaluations.editors.turn_form import is_editable
from evaluations.models import Review
from tests.editors.conftest import PLEADING, typed
from venus.testing import ScriptedProvider, task_name

PROPOSAL, CHALLENGE = "proposal-proposer-0-0", "challenge-critic-0-0"


def task_of(request):
    return task_name("\n".join(part for part in request.task if isinstance(part, str)))


@pytest.fixture
def midway(seat, start, run, desk_of):
    """Has an editor act while the Arbiter's call is open, and returns once that run has ended."""

    def midway(act, **asked):
        review = start(**asked)
        queue_add(review=review, reason=Reason.ASKED, by=review.owner)
        desk = desk_of(review)

        class Slow(ScriptedProvider):
            interrupted = False

            async def stream(self, request):
                if task_of(request) == "arbitration" and not self.interrupted:
                    self.interrupted = True
                    # The loop waits, so that the halt cannot cancel the request that sends it.
                    with ThreadPoolExecutor(1) as request_thread:
                        request_thread.submit(lambda: act(desk.score())).result()
                        request_thread.submit(connections.close_all).result()
                    await asyncio.sleep(0.2)
                async for chunk in super().stream(request):
                    yield chunk

        desk.model = seat(Slow())
        run(review)
        return desk

    return midway


def test_a_paused_review_stops_and_runs_on_from_its_last_turn(midway, run, visit):
    desk = midway(lambda desk: desk.post("pause"))
    assert (desk.review.state, desk.review.version) == ("paused", None)
    assert "An editor has paused" in visit.get(desk.review.get_absolute_url()).text

    desk.post("run-on")

    assert run(desk.review).state == "awaiting_editor"
    assert [task_of(request) for request in desk.model.requests].count("proposal") == 1


def test_a_forgotten_pause_ends_by_itself(midway):
    review = midway(lambda desk: desk.post("pause")).review
    long_ago = timezone.now() - timedelta(hours=1)
    Review.objects.update(changed_at=long_ago)
    queue_sweep()
    assert Review.objects.get().state == "paused"

    QueueItem.objects.update(claimed_until=long_ago)
    queue_sweep()

    assert Review.objects.get(pk=review.pk).state == "submitted"


def test_a_forced_decision_ends_a_running_review_for_good(midway, visit):
    review = midway(lambda desk: desk.decide(critique="Flat.", reason="Plain enough.")).review

    verdict = review.version.verdict
    assert (review.state, review.versions.count()) == ("finalized", 1)
    assert (verdict.total, verdict.judge, verdict.critique) == (4.3, "An editor", "Flat.")
    assert [turn.slot.stage for turn in verdict.transcript] == ["genre", "proposal", "challenge"]
    assert 0 < verdict.technical < 10
    assert "before the jury had finished" in visit.get(review.get_absolute_url()).text


@pytest.mark.parametrize("state", ["submitted", "failed"])
def test_a_comparison_can_be_forced_before_anyone_has_spoken(
    desk_of, owner, make_photo, start, visit, state
):
    review = start(photos=[make_photo(owner, 1), make_photo(owner, 2)], group="compare")
    queue_add(review=review, reason=Reason.ASKED)
    Review.objects.update(state=state)
    desk = desk_of(review).score()

    assert list(desk.decide().context["form"].errors) == ["reason"]
    desk.decide(photo_2="8", reason="Clear.")

    assert "Photo 2 comes first" in visit.get(review.get_absolute_url()).text


def test_a_finding_struck_midway_is_never_ruled_on(midway, run):
    strike = {"turn-challenges-0-struck": "on", "reason": "It is not there."}
    review = midway(lambda desk: desk.edit(CHALLENGE, **strike)).review

    verdict = run(review).version.verdict

    assert [argument.target for argument in verdict.arguments] == ["composition_focus"]
    assert review.acts.filter(kind="struck").get().reason == "It is not there."


def test_a_replaced_turn_is_answered_anew_and_the_old_turns_stay(desk, doubtful, run, model):
    old = list(doubtful.entries.all())
    rest = turns_of(doubtful)[1].statement.findings[2:]
    model.requests.clear()
    changes = {
        "turn-scores-pose_body": "2",
        "turn-findings-0-struck": "on",
        "turn-findings-0-text": "Typed, then struck.",
        "turn-findings-1-text": "The arms are stiff.",
    }

    desk.score().edit(PROPOSAL, reason="Stiff.", **changes)

    verdict = run(doubtful).version.verdict
    assert (verdict.dimensions["pose_body"], doubtful.state) == (2, "awaiting_editor")
    assert [f.text for f in verdict.transcript[1].statement.findings] == [
        "The arms are stiff.",
        *(finding.text for finding in rest),
    ]
    assert task_of(model.requests[0]) == "objection"
    assert list(doubtful.entries.all())[: len(old)] == old
    assert verdict.judge == "scripted, An editor"


@pytest.mark.parametrize("depth", ["standard", "panel"])
def test_every_editable_turn_is_taken_up_by_the_built_in_judge(desk_of, seat, start, run, depth):
    seat(None)
    review = run(start(note=PLEADING, depth=depth))
    desk = desk_of(review).score()
    for slot in [turn.slot.id for turn in reversed(turns_of(review)) if is_editable(turn)]:
        form = desk.client.get(desk.url("turn", slot)).context["form"]
        last = form.parts[-1][1][0].name
        change = {"genre": "sports", "struck": "on"}.get(last.rpartition("-")[2], "1.2")

        assert desk.edit(slot, reason="Because.", **{last: change}).status_code == 302

        turns = {turn.slot.id: turn for turn in run(review).version.verdict.transcript}
        assert (review.state, turns[slot].judge) == ("awaiting_editor", "An editor")
    assert review.version.genre == "sports"
    assert desk.open().status_code == 200


def test_a_turn_form_needs_a_change_a_reason_and_the_same_turn(desk, doubtful, run):
    url = desk.score().url("turn", CHALLENGE)
    page = desk.client.get(url).context
    late = typed(page["form"]) | {"seen": page["seen"], "turn-challenges-0-score": "1"}

    assert "Nothing in this turn" in desk.edit(CHALLENGE, reason="Why.").text
    assert list(desk.client.post(url, late).context["form"].errors) == ["reason"]
    desk.edit(PROPOSAL, reason="Why.", **{"turn-scores-pose_body": "2"})
    run(doubtful)
    assert "has changed since" in desk.client.post(url, late | {"reason": "Why."}).text
    assert doubtful.acts.filter(kind="replaced").count() == 1


def test_a_review_sent_back_is_heard_again_and_returns(desk_of, start, run, model):
    review = run(start(depth="quick"))
    queue_add(review=review, reason=Reason.AUDIT)
    desk = desk_of(review).score()
    stamp = {"stamp": desk.form()["stamp"]}
    model.requests.clear()
    assert list(desk.post("send-back", stamp).context["back"].errors) == ["reason"]

    asked = {"back-reason": "Look at the hands.", "back-genre": "sports", "back-depth": "standard"}
    desk.post("send-back", stamp | asked)
    desk.post("send-back", stamp | asked)

    verdict = run(review).version.verdict
    assert (verdict.genre, verdict.depth, review.run) == ("sports", "standard", 2)
    assert all("Look at the hands." in str(request.shared) for request in model.requests)
    assert review.state == "awaiting_editor"
    assert Reason.SENT_BACK in open_item(review).reasons
    assert desk.decide().status_code == 302


def test_sending_back_ends_an_appeal_that_is_being_heard(desk, doubtful, owner, run):
    services.review_appeal(review=doubtful, by=owner, grounds="It is meant so.")

    desk.score().post("send-back", {"stamp": desk.form()["stamp"], "back-reason": "Again."})

    assert run(doubtful).version.verdict.appeal is None
    assert doubtful.state == "awaiting_editor"


def test_an_appeal_that_no_model_hears_goes_to_an_editor(desk_of, seat, owner, start, run):
    seat(None)
    review = run(start())
    services.review_appeal(review=review, by=owner, grounds="You gave it too little.")
    desk = desk_of(run(review))

    assert Reason.APPEALED in desk.item.reasons
    assert "too little" not in desk.open().text
    assert "too little" in desk.score().open().text
