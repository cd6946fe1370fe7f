import json
import logging
import sys
import uuid

import pytest
from django.core.cache import cache
from prometheus_client.parser import text_string_to_metric_families
from pydantic import SecretStr

from evaluations import services
from evaluations.admission import review_place
from evaluations.spending import CapReached
from venus_site.logs import JsonFormatter, TextFormatter

TOKEN = "a-token-for-the-tests"


@pytest.fixture
def configure(settings):
    def configure(**values):
        settings.VENUS = settings.VENUS.model_copy(update=values)

    return configure


@pytest.fixture
def start(owner, make_photo):
    photo = make_photo(owner)
    return lambda **asked: services.review_start(by=owner, photos=[photo], **asked).review


@pytest.mark.parametrize("path", ["/healthz", "/readyz"])
def test_a_probe_may_come_by_address_over_plain_http(client, db, settings, path):
    settings.SECURE_SSL_REDIRECT = True

    assert client.get(path, headers={"Host": "pod.test"}).status_code == 200


def test_metrics_are_for_the_holder_of_the_token(client, configure, start):
    start()
    assert client.get("/metrics").status_code == 404
    configure(metrics_token=SecretStr(TOKEN))
    assert client.get("/metrics", headers={"Authorization": "Bearer no"}).status_code == 401

    client.get("/accounts/link/a-secret/")
    text = client.get("/metrics", headers={"Authorization": f"Bearer {TOKEN}"}).text

    samples = [s for family in text_string_to_metric_families(text) for s in family.samples]
    assert ("venus_reviews", {"state": "submitted"}, 1) in [sample[:3] for sample in samples]
    assert 'route="sign-in-link"' in text
    assert "a-secret" not in text


@pytest.mark.parametrize("formatter", [TextFormatter, JsonFormatter])
@pytest.mark.parametrize(
    ("line", "secret"),
    [
        ("Incorrect key: {}.", "sk-configured"),
        ("Internal Server Error: /accounts/link/{}/", "0f" * 20),
        ("Internal Server Error: /shared/{}/display.jpg", "Zk3-_q9XbT0aLm4Vw7RyCe"),
        ("Internal Server Error: /uploads/put/{}", "WyJpbmNvbWluZyJd:1tX:Zk3-_q9"),
        ("Sent {}", "venus_" + "ab" * 24),
        ("Authorization: Bearer {}", "someone.elses"),
        ("postgresql://venus:{}@db/venus", "pw"),
        ("PUT /a?X-Amz-Signature={}", "9f8e7d"),
    ],
)
def test_a_secret_is_hidden_in_a_message_and_in_a_traceback(formatter, line, secret):
    try:
        raise ValueError(line.format(secret))
    except ValueError as error:
        record = logging.makeLogRecord({"msg": "%s", "args": (error,), "exc_info": sys.exc_info()})

    written = formatter(["sk-configured"]).format(record)

    assert secret not in written
    assert written.count("[hidden]") == 2


def test_an_id_stays_in_the_log():
    message = f"Internal Server Error: /reviews/{uuid.uuid4()}/\nforged line"

    written = JsonFormatter([]).format(logging.makeLogRecord({"msg": message}))

    assert json.loads(written)["message"] == message


def test_one_user_can_ask_for_only_so_many_reviews_in_an_hour(configure, start):
    configure(hourly_reviews=2)
    first, _ = start(note="1"), start(note="2")

    with pytest.raises(CapReached, match="2 reviews in an hour"):
        start(note="3")
    assert start(note="1") == first
    assert start(note="3", batch="contest").is_open


def test_a_waiting_review_counts_only_single_reviews_ahead_of_it(start):
    start(note="1"), start(batch="contest"), start(note="2")

    assert review_place(start(note="3")) == 3


def test_guessing_a_password_is_stopped(client, owner):
    cache.clear()
    owner.set_password("silver gelatin print")
    owner.save()
    for guess in [*"abcde", "silver gelatin print"]:
        response = client.post("/accounts/login/", {"login": owner.email, "password": guess})
    cache.clear()

    assert "Too many failed login attempts" in response.text
    assert "_auth_user_id" not in client.session
