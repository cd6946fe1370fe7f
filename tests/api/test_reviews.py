"""Our own resources, on a real server."""

import json
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import httpx2
import pytest

from tests.api.conftest import data_url, error_of, new_photo


def events_in(response):
    fields = {}
    for line in response.iter_lines():
        if line:
            name, _, value = line.partition(": ")
            fields[name] = value
        else:
            if "data" in fields:
                yield fields | {"data": json.loads(fields["data"])}
            fields = {}


def follow(api, review, last_id=None, until=lambda event: False):
    headers = {"Last-Event-ID": last_id} if last_id else {}
    events = []
    with api.stream("GET", f"/reviews/{review['id']}/events", headers=headers) as response:
        for event in events_in(response):
            events.append(event)
            if until(event):
                break
    return events


def numbered(events):
    return [event for event in events if "id" in event]


def submit(api, **asked):
    return api.post("/reviews", json={"photos": [data_url()]} | asked).json()


def test_a_file_gets_an_id_before_the_jury_speaks(served, api, model):
    gate = model.hold()
    form = {"genre": "nature", "depth": "quick", "context": '{"a": 1}', "group": ""}

    response = api.post("/reviews", files={"photos": ("héron.jpg", new_photo())}, data=form)
    gate.release()

    review = response.json()
    assert (response.status_code, review["done"], review["verdict"]) == (202, False, None)
    assert response.headers["Location"] == review["url"]
    assert (review["photos"][0]["name"], review["context"]) == ("héron.jpg", {"a": 1})
    verdict = follow(api, review)[-1]["data"]["verdict"]
    assert api.get(served.url + review["url"]).json()["verdict"] == verdict
    assert (verdict["genre"], verdict["depth"]) == ("nature", "quick")


@pytest.mark.parametrize(("depth", "seat"), [("panel", "reviewer"), ("auto", "proposer")])
def test_a_deeper_review_streams_each_of_its_turns(api, depth, seat):
    events = follow(api, submit(api, depth=depth))

    verdict = events[-1]["data"]["verdict"]
    streamed = [event["data"]["turn"] for event in events if event["event"] == "turn"]
    # Going deeper, `auto` supersedes its first proposal.
    assert [turn for turn in streamed if turn in verdict["transcript"]] == verdict["transcript"]
    assert seat in {turn["slot"]["seat"] for turn in streamed}


def test_stored_photos_are_compared_by_id(api):
    files = [("photos", (f"{number}.jpg", new_photo())) for number in range(2)]
    series = api.post("/reviews", files=files, data={"group": "joint"}).json()
    ids = [photo["id"] for photo in reversed(series["photos"])]

    comparison = submit(api, photos=ids, group="compare")

    assert [photo["name"] for photo in comparison["photos"]] == ["1.jpg", "0.jpg"]
    assert len(follow(api, comparison)[-1]["data"]["verdict"]["ranking"]) == 2
    assert follow(api, series)[-1]["data"]["verdict"]["summary"]


@pytest.mark.parametrize(
    ("asked", "named"),
    [
        ({"json": {"photos": []}}, "photos"),
        ({"json": {"photos": [1]}}, "photos.0"),
        ({"json": {"photos": [str(uuid4())]}}, "of yours"),
        ({"json": {"photos": ["a", "b"]}}, "series or a comparison"),
        ({"json": {"photos": ["a"], "depht": "quick"}}, "depht"),
        ({"json": {"photos": ["a"], "depth": "deep"}}, "standard"),
        ({"json": {"photos": ["a"], "note": "x" * 2001}}, "2,000"),
        ({"json": {"photos": ["a"]}, "headers": {"Idempotency-Key": "k" * 256}}, "255"),
        ({"files": {"photos": ("a.jpg", b"")}}, "empty"),
        ({"files": {"picture": ("a.jpg", b"x")}}, "photos"),
        ({"files": {"photos": ("a.jpg", b"x")}, "data": {"context": "{"}}, "context"),
        ({"content": b"x", "headers": {"Content-Type": "multipart/form-data"}}, "form"),
    ],
)
def test_a_bad_submission_is_400_and_names_the_cause(api, asked, named):
    response = api.post("/reviews", **asked)

    assert error_of(response) == (400, "VALIDATION_ERROR")
    assert named in response.text


def test_a_key_sent_many_times_at_once_pays_once(api, model):
    photo = new_photo()

    def send(_, note=""):
        form, key = {"fresh": "true", "note": note}, {"Idempotency-Key": "once"}
        return api.post("/reviews", files={"photos": photo}, data=form, headers=key)

    with ThreadPoolExecutor(4) as pool:
        responses = list(pool.map(send, range(4)))
    follow(api, responses[0].json())
    responses.append(send(None))

    assert sorted(response.status_code for response in responses) == [200, 200, 200, 200, 202]
    assert len({response.json()["id"] for response in responses}) == 1
    assert len(model.calls_for("proposal")) == 1
    assert error_of(send(None, note="Another.")) == (409, "IDEMPOTENCY_CONFLICT")


def test_cancel_ends_the_stream_and_can_be_repeated(api, model):
    gate = model.hold("proposal")
    review = submit(api)
    gate.wait()

    states = [api.post(f"/reviews/{review['id']}/cancel").json()["state"] for _ in range(2)]

    assert states == ["cancelled", "cancelled"]
    assert follow(api, review)[-1]["data"]["error"]["code"] == "ABORTED"
    model.wait_for(lambda: model.calls[-1].hung_up_at)


def test_a_live_stream_tells_a_retry_in_order(api, model):
    model.fail("drop", "objection")
    gate = model.hold("proposal")
    review = submit(api, genre="nature")

    events = follow(api, review, until=lambda event: event["event"] == "stage" and gate.release())

    critic = [e["data"] for e in events if e["data"].get("slot", {}).get("seat") == "critic"]
    told = [(data["type"], data["attempt"]) for data in critic if data["type"] != "partial"]
    assert told[-3:] == [("incident", 1), ("stage", 2), ("turn", 2)]
    assert numbered(events) == follow(api, review)


def test_a_stream_resumes_after_the_server_is_killed(served, api, model):
    gate = model.hold("arbitration")
    review = submit(api)
    before = numbered(follow(api, review, until=lambda event: event.get("id") == "2"))
    gate.wait()

    served.restart()
    gate.release()
    after = numbered(follow(api, review, "2"))

    assert before + after == follow(api, review)
    assert [event["id"] for event in after[:2]] == ["3", "4"]
    assert (after[-1]["event"], len(model.calls_for("proposal"))) == ("verdict", 1)
    path = f"/reviews/{review['id']}/events"
    assert api.get(path, headers={"Last-Event-ID": after[-1]["id"]}).status_code == 204
    for unknown in ("99", "x"):
        response = api.get(path, headers={"Last-Event-ID": unknown})
        assert error_of(response) == (400, "VALIDATION_ERROR")


def test_every_route_wants_a_token_before_it_reads_a_body(served):
    with httpx2.Client(base_url=served.url, trust_env=False) as client:
        paths = client.get("/api/openapi.json").json()["paths"]
        responses = [
            client.request(method, path.format(review_id=uuid4()), content=b"{", headers=headers)
            for path, methods in paths.items()
            for method in methods
            for headers in ({}, {"Authorization": "Bearer wrong"})
        ]

    assert len(responses) == 24
    assert {error_of(response) for response in responses} == {(401, "UNAUTHORIZED")}
    assert responses[0].headers["WWW-Authenticate"] == "Bearer"
