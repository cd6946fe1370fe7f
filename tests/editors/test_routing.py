"""What gets into the queue, and who may take it from there."""

import random
import uuid
from datetime import timedelta
from itertools import repeat

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from evaluations import services
from evaluations.editors import mail, routing
from evaluations.editors.models import QueueItem, Reason
from evaluations.editors.selectors import open_item, queue_of
from evaluations.editors.sweep import queue_sweep
from evaluations.models import Review
from tests.editors.conftest import PLEADING, Desk
from venus.errors import Refused
from venus.providers import ModelFault
from venus.testing import ScriptedProvider
from venus.verdict import Panel
from venus_site.accounts.services import editor_appoint


def ask(visit, review, **data):
    response = visit.post(reverse("review-ask", args=[review.pk]), data)
    review.refresh_from_db()
    return response


def test_a_doubtful_verdict_waits_and_says_so(doubtful, visit):
    assert doubtful.state == "awaiting_editor"
    assert open_item(doubtful).reasons == [Reason.DOUBTFUL]
    assert "Provisional: waiting for an editor" in visit.get(doubtful.get_absolute_url()).text


def test_a_sure_verdict_is_final_and_unseen(editor, start, run):
    review = run(start(depth="quick"))

    assert review.state == "finalized"
    assert not queue_of(editor.pk)


def test_a_degraded_run_is_queued_as_such(editor, seat, start, run):
    seat(ScriptedProvider({"objection": repeat(ModelFault("refusal", "No."))}))

    assert open_item(run(start())).reasons == [Reason.DEGRADED]


def test_a_lasting_disagreement_is_queued_whatever_the_confidence(editor, start, run):
    sure = run(start(depth="quick")).version.verdict
    split = Panel(opinions=[], disagreements=[], rounds=2, split=True, cross_talk=False)
    review = start()

    routing.verdict_route(review=review, verdict=sure.model_copy(update={"panel": split}))

    assert (review.state, open_item(review).reasons) == ("awaiting_editor", [Reason.SPLIT])


def test_one_in_twenty_is_audited_and_stays_final(editor, owner, start, run, monkeypatch):
    sure = run(start(depth="quick")).version.verdict
    monkeypatch.undo()
    chance = random.Random(1)
    for _ in range(300):
        key = uuid.UUID(int=chance.getrandbits(128), version=4)
        review = Review.objects.create(pk=key, owner=owner, state="deciding")
        routing.verdict_route(review=review, verdict=sure)

    assert 8 <= queue_of(editor.pk).filter(reason_keys="audit").count() <= 23
    assert not Review.objects.exclude(state="finalized")


def test_a_contests_entry_is_never_queued(editor, start, run):
    review = run(start(note=PLEADING, batch="7"))

    assert review.state == "finalized"
    with pytest.raises(Refused):
        routing.queue_add(review=review, reason=Reason.TEACHES)
    assert not QueueItem.objects.exists()


def test_asking_twice_counts_once_and_can_be_withdrawn(editor, start, run, visit):
    review = run(start(depth="quick"))
    ask(visit, review)
    ask(visit, review)
    assert (review.state, queue_of(editor.pk).count(), review.acts.count()) == (
        "awaiting_editor",
        1,
        1,
    )
    desk = Desk(editor, review).score()

    visit.post(reverse("review-withdraw", args=[review.pk]))

    review.refresh_from_db()
    assert review.state == "finalized"
    assert desk.client.get(desk.url("picture", 1, "full")).status_code == 404
    assert desk.client.get(desk.url("trail")).status_code == 404


def test_a_doubtful_verdict_cannot_be_withdrawn(doubtful, visit):
    visit.post(reverse("review-withdraw", args=[doubtful.pk]))

    assert open_item(doubtful)


def test_a_review_asked_for_while_it_runs_waits_once_judged(editor, start, run, visit):
    review = start(depth="quick")
    ask(visit, review)

    assert run(review).state == "awaiting_editor"


def test_canceling_hides_the_photo_again(editor, owner, start, visit):
    review = start()
    ask(visit, review)
    desk = Desk(editor, review)

    services.review_cancel(review=review, by=owner)

    assert not queue_of(editor.pk)
    assert desk.client.get(desk.url("picture", 1, "display")).status_code == 404


def test_editors_do_not_get_their_own_photos(owner, doubtful):
    editor_appoint(user=owner)
    own = Desk(owner, doubtful)

    assert not queue_of(owner.pk)
    assert own.open().status_code == own.post("decide").status_code == 404


@pytest.mark.parametrize("is_editor", [True, False])
def test_with_no_other_editor_nothing_waits_and_the_owner_may_settle_it(
    owner, start, run, visit, is_editor
):
    if is_editor:
        editor_appoint(user=owner)
    review = run(start(note=PLEADING))
    assert (review.state, open_item(review)) == ("finalized", None)
    assert "Settle it yourself" in visit.get(review.get_absolute_url()).text

    assert ask(visit, review, settle="1").url == open_item(review).get_absolute_url()
    assert review.state == "finalized"
    response = Desk(owner, review).decide(pose_body="9", reason="It was posed so.")

    assert response.url == review.get_absolute_url()
    assert review.version.act.self_reviewed
    assert "Self-reviewed" in visit.get(review.get_absolute_url()).text


def test_a_recused_editor_loses_it_and_the_last_one_releases_it(desk, editor, colleague, doubtful):
    desk.post("recuse")
    assert (queue_of(editor.pk).count(), queue_of(colleague.pk).count()) == (0, 1)
    assert desk.client.get(desk.url("picture", 1, "display")).status_code == 404

    Desk(colleague, doubtful).post("recuse")

    assert doubtful.state == "finalized"


def test_nothing_waits_for_an_editor_who_has_left(doubtful, editor):
    queue_sweep()
    assert open_item(doubtful)
    editor.groups.clear()

    queue_sweep()

    doubtful.refresh_from_db()
    assert (doubtful.state, open_item(doubtful)) == ("finalized", None)


def test_a_canceled_appeal_does_not_wait_for_a_queue_that_it_has_left(desk, doubtful, owner):
    services.review_appeal(review=doubtful, by=owner, grounds="It is meant so.")
    desk.post("recuse")
    services.review_cancel(review=doubtful, by=owner)

    queue_sweep()

    assert Review.objects.get().state == "finalized"


def test_the_queue_makes_as_many_queries_however_long_it_is(desk, colleague, start, run):
    def queries():
        with CaptureQueriesContext(connection) as made:
            desk.client.get(reverse("queue"))
        return len(made)

    few = queries()
    for depth in ("quick", "panel"):
        Desk(colleague, run(start(note=PLEADING, depth=depth))).open()

    assert queries() == few


def test_a_claim_keeps_others_off_until_it_expires(desk, colleague, doubtful):
    other = Desk(colleague, doubtful).score()
    form = other.form()
    other.post("skip")
    desk.open()

    assert other.open().status_code == 409
    assert other.client.get(reverse("queue-next")).url == reverse("queue")
    assert "Another editor is working" in other.post("decide", form).text
    assert doubtful.state == "awaiting_editor"

    QueueItem.objects.update(claimed_until=timezone.now() - timedelta(seconds=1))
    assert other.open().status_code == 200
    assert desk.post("claim").status_code == 409


def test_skipped_items_return_and_filters_hold(editor, doubtful, start, run, visit):
    asked = run(start(depth="quick"))
    ask(visit, asked)
    first, second = Desk(editor, doubtful), Desk(editor, asked)
    listed = first.client.get(reverse("queue")).context

    assert list(listed["items"]) == [first.item, second.item]
    assert first.post("skip").url == second.url()
    assert second.post("skip").url == first.url()

    listed = first.client.get(reverse("queue"), {"reason": "asked", "genre": "?"}).context
    assert (list(listed["items"]), listed["count"]) == ([second.item], 2)
    assert first.client.get(reverse("queue-next")).url == second.url()
    assert not first.client.get(reverse("queue"), {"genre": "sports"}).context["items"]


def test_editors_get_one_mail_for_all_that_is_new(doubtful, start, run, owner, mailoutbox):
    editor_appoint(user=owner)
    run(start(note=PLEADING, depth="quick"))

    queue_sweep()
    queue_sweep()

    mail._postman.submit(int).result()
    assert [(m.to, m.subject) for m in mailoutbox] == [
        (["editor@example.org"], "[Venus] 2 new reviews wait for an editor")
    ]


def test_the_upload_page_says_what_editors_see(editor, visit):
    assert "full-size copy without metadata" in visit.get(reverse("home")).text


def test_the_owner_is_offered_an_editor_until_they_have_asked(finished, editor, visit):
    page = finished.get_absolute_url()
    assert not finished.queue_items.exists()
    assert "Ask an editor" in visit.get(page).text

    visit.post(f"{page}ask/")

    assert "Ask an editor" not in visit.get(page).text
