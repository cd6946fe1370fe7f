"""What needs no running review: whose reviews are whose, lists and caps."""

import pytest
from asgiref.sync import async_to_sync
from django.apps import apps
from django.test import Client
from django.urls import reverse

from evaluations import services
from evaluations.api.services import review_submit
from evaluations.models import Review
from evaluations.runner import review_run
from evaluations.spending import spending_record
from tests.api.conftest import error_of
from venus.engine import Engine
from venus.errors import Misconfigured
from venus.testing import ScriptedProvider
from venus_site.accounts.services import token_create


@pytest.fixture
def photo(monkeypatch, transactional_db, owner, make_photo):
    monkeypatch.setattr(services, "review_enqueue", lambda *run: None)
    return make_photo(owner)


def client_of(user):
    return Client(headers={"Authorization": f"Bearer {token_create(user=user)}"})


def submit(user, photo, headers=None, **asked):
    body = {"photos": [str(photo.pk)], **asked}
    return client_of(user).post("/api/reviews", body, "application/json", headers=headers)


def test_a_stranger_finds_nothing(photo, owner, stranger):
    url, other = submit(owner, photo).json()["url"], client_of(stranger)

    responses = [other.get(url), other.get(f"{url}/events"), other.post(f"{url}/cancel")]

    assert {error_of(response) for response in responses} == {(404, "NOT_FOUND")}
    assert other.get("/api/reviews").json() == {"results": [], "next": None}
    assert error_of(submit(stranger, photo)) == (400, "VALIDATION_ERROR")


def test_keys_belong_to_their_user(photo, owner, stranger, make_photo):
    key = {"Idempotency-Key": "1"}

    responses = [submit(owner, photo, key), submit(stranger, make_photo(stranger), key)]

    assert [response.status_code for response in responses] == [202, 202]


def test_a_review_is_in_history_but_a_session_is_no_token(photo, owner, client):
    review = submit(owner, photo).json()
    client.force_login(owner)

    assert review["page_url"] in client.get(reverse("history")).text
    assert error_of(client.get(review["url"])) == (401, "UNAUTHORIZED")
    assert error_of(client.post("/api/nowhere")) == (404, "NOT_FOUND")


def test_pages_skip_and_repeat_nothing(photo, owner, django_assert_max_num_queries):
    client = client_of(owner)
    ids = [submit(owner, photo, note=str(number)).json()["id"] for number in range(5)]
    Review.objects.filter(pk__in=ids[1:4]).update(
        created_at=Review.objects.get(pk=ids[1]).created_at
    )
    listed, url = [], "/api/reviews?limit=2"

    while url:
        page = client.get(url).json()
        listed += [review["id"] for review in page["results"]]
        url = page["next"]
        submit(owner, photo, note=f"Meanwhile {url}")

    assert listed == [ids[4], *sorted(ids[1:4], reverse=True), ids[0]]
    with django_assert_max_num_queries(4):
        client.get("/api/reviews")
    for query in ("limit=101", "after=x"):
        assert error_of(client.get(f"/api/reviews?{query}")) == (400, "VALIDATION_ERROR")


def test_a_spending_cap_is_429(photo, owner, settings):
    settings.VENUS = settings.VENUS.model_copy(update={"user_daily_cap": 1})
    settings.VENUS_ENGINE = Engine(ScriptedProvider(), builtin=settings.VENUS_ENGINE.builtin)
    spending_record(user_id=owner.pk, cost=2)

    assert error_of(submit(owner, photo)) == (429, "CAP_REACHED")


def test_a_mistyped_hook_stops_the_start(settings):
    settings.VENUS = settings.VENUS.model_copy(update={"api_hook": "tests.api.hooks.missing"})

    with pytest.raises(Misconfigured, match=r"hooks\.missing"):
        apps.get_app_config("api").ready()


def test_a_paused_review_is_not_done(photo, owner):
    url = submit(owner, photo).json()["url"]
    Review.objects.update(state="paused")

    review = client_of(owner).get(url).json()

    assert (review["state"], review["done"], review["error"]) == ("paused", False, None)


def test_core_does_not_reuse_a_verdict_that_has_no_debate(photo, owner):
    asked = {"by": owner, "photos": [photo], "keyed": None, "while_connected": False}
    review = review_submit(**asked, debated=True).review
    async_to_sync(review_run)(review.pk, review.run)
    review.refresh_from_db()
    assert review_submit(**asked, debated=True).reused
    alone = review.version.verdict.model_copy(update={"transcript": []})

    services.verdict_append(review=review, verdict=alone, author=owner)

    assert review_submit(**asked, debated=False).reused
    assert not review_submit(**asked, debated=True).reused


def test_a_contests_entries_are_out_of_reach(photo, owner):
    url, client = submit(owner, photo).json()["url"], client_of(owner)
    Review.objects.update(batch="a contest")

    assert client.get("/api/reviews").json()["results"] == []
    assert error_of(client.post(f"{url}/cancel")) == (404, "NOT_FOUND")
