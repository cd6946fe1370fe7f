"""Venus Core's routes, on a real server."""

import base64
import json
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.api.conftest import data_url, error_of, new_photo
from tests.api.contract import check_events, check_result, parse, reasoning_sent
from tests.site_fixtures import wait_for
from venus.genres import GENRES


def stream(api, body, path="/evaluate/stream", **options):
    response = api.post(path, json=body, **options)
    assert response.status_code == 200
    return parse(response.text, path)


def newest(api):
    return api.get("/reviews", params={"limit": 1}).json()["results"][0]


def connect(served, path, body, headers=""):
    """A client that can hang up before any answer."""
    data = json.dumps(body)
    client = socket.create_connection(("127.0.0.1", served.port), timeout=20)
    client.sendall(
        f"POST /api{path} HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer {served.token}\r\n"
        f"{headers}Content-Length: {len(data)}\r\n\r\n{data}".encode()
    )
    return client


def test_a_result_is_the_stored_verdict_in_cores_shape(api, model):
    context = {
        "exif": {"iso": 400, "flash": None},
        "userNotes": "夜\u2028色",
        "custom": {"a": "tern"},
    }
    body = {"imageUrl": data_url(), "context": context, "unknown": 1}

    response = api.post("/evaluate", json=body)

    result = check_result(response.json(), body)
    ours = result["metadata"]["venus"]
    verdict = api.get(f"/reviews/{ours['reviewId']}").json()["verdict"]
    assert response.headers["Venus-Review-Id"] == ours["reviewId"]
    assert (result["totalScore"], result["critique"]) == (verdict["total"], verdict["critique"])
    assert (ours["degraded"], ours["usage"]["calls"]) == (False, len(model.calls))
    assert result["metadata"]["context"] == context
    assert response.text.count(body["imageUrl"]) == len(response.text.splitlines()) == 1
    sent = json.dumps(model.calls_for("proposal")[0].body, ensure_ascii=False)
    assert all(part in sent for part in ("tern", "400", "夜"))


@pytest.mark.parametrize(
    ("path", "media_type", "count", "asked"),
    [
        ("/evaluate/stream", "text/event-stream", 1, {}),
        ("/evaluate/stream/jsonl", "application/x-ndjson", 1, {"genre": "nature"}),
        ("/evaluate/group/stream", "text/event-stream", 3, {"mode": "compare"}),
        (
            "/evaluate/group/stream/jsonl",
            "application/x-ndjson",
            2,
            {"mode": "joint", "includePerImage": True, "streamMode": "updates"},
        ),
    ],
)
def test_a_stream_keeps_cores_order_fresh_or_reused(api, model, path, media_type, count, asked):
    urls = [data_url() for _ in range(count)]
    body = asked | ({"imageUrls": urls} if count > 1 else {"imageUrl": urls[0]})

    response = api.post(path, json=body)
    calls = len(model.calls)
    again = check_events(stream(api, body, path), body)
    plain = check_result(api.post(path.partition("/stream")[0], json=body).json(), body)

    first = check_events(parse(response.text, path), body)
    assert response.headers["Content-Type"] == media_type
    assert response.headers["Cache-Control"] == "no-cache"
    assert first["process"] == again["process"] == plain["process"]
    assert (again["metadata"]["venus"]["reused"], len(model.calls)) == (True, calls)


def test_updates_arrive_while_the_model_is_still_writing(api, model):
    model.reasoning = "The light is flat."
    gate = model.hold("proposal", midway=True)
    body = {"imageUrl": data_url(), "mode": "updates"}
    events = []

    with api.stream("POST", "/evaluate/stream/jsonl", json=body) as response:
        for line in response.iter_lines():
            events.append(json.loads(line))
            if reasoning_sent(events, "proposer"):
                gate.release()

    check_events(events, body)
    assert reasoning_sent(events, "proposer") == "The light is flat."


def test_a_retry_doubles_nothing(api, model):
    model.reasoning = "The light is flat."
    model.fail("drop", "objection")
    body = {"imageUrl": data_url(), "mode": "updates"}

    events = stream(api, body)

    check_events(events, body)
    assert len(model.calls_for("objection")) == 2
    assert reasoning_sent(events, "critic") == "The light is flat."


def test_a_degraded_verdict_is_a_result_that_says_so(api, model):
    model.fail("refusal", "arbitration")
    body = {"imageUrl": data_url()}

    ours = check_events(stream(api, body), body)["metadata"]["venus"]

    assert (ours["degraded"], ours["needsEditor"]) == (True, True)


def test_a_wrong_key_is_422_or_a_last_error_event(api, model):
    model.fail("bad_key", times=None)
    body = {"imageUrl": data_url()}

    response, events = api.post("/evaluate", json=body), stream(api, body)

    assert error_of(response) == (422, "VENUS_ERROR")
    assert (events[-1]["type"], events[-1]["error"]) == ("error", response.json()["error"])
    assert "key" in events[-1]["error"]["message"]


@pytest.mark.parametrize(
    ("path", "change", "named"),
    [
        ("/evaluate", {"genre": None}, "genre"),
        ("/evaluate/stream", {"genre": "auto"}, "genre"),
        ("/evaluate/stream/jsonl", {"mode": "x" * 5000}, "mode"),
        ("/evaluate", {"imageUrl": 7}, "imageUrl"),
        ("/evaluate", {"imageUrl": "ftp:photo"}, "http"),
        ("/evaluate", {"imageUrl": "data:image/png;base64,é"}, "base64"),
        ("/evaluate/stream", {"imageUrl": data_url(b"words" * 2000)}, "not a photo"),
        ("/evaluate", {"context": {"userNotes": "x" * 2001}}, "userNotes"),
        ("/evaluate", {"context": {"userNotes": "a\0b"}}, "U+0000"),
        ("/evaluate", {"context": {"exif": {"iso": "400"}}}, "iso"),
        ("/evaluate", {"context": {"custom": {"a": "x" * 8000}}}, "8,000"),
        ("/evaluate", {"unknown": [0] * 20_001}, "20,000"),
        ("/evaluate/group", {"mode": "values"}, "mode"),
        ("/evaluate/group", {"mode": "joint", "imageUrls": ["a"] * 11}, "imageUrls"),
        ("/evaluate/group/stream", {"mode": "joint", "includePerImage": 1}, "includePerImage"),
        ("/evaluate/group", {"mode": "joint", "imageUrls": [data_url(), "x"]}, "Photo 2"),
    ],
)
def test_a_bad_body_is_400_and_names_the_cause(api, model, path, change, named):
    body = {"imageUrl": data_url(), "imageUrls": [data_url(), data_url()]} | change

    response = api.post(path, json=body)

    assert error_of(response) == (400, "VALIDATION_ERROR")
    assert named in response.text
    assert (len(response.text) < 400, model.calls) == (True, [])


@pytest.mark.parametrize("text", [b"", b"{", b"[]", b"\xff", b'{"imageUrl": "\\ud800"}'])
def test_what_is_not_a_json_object_is_400(api, text):
    assert error_of(api.post("/evaluate", content=text)) == (400, "VALIDATION_ERROR")


def test_base64_may_be_wrapped_unpadded_or_url_safe(api):
    photo = new_photo()
    spellings = [base64.encodebytes(photo), base64.urlsafe_b64encode(photo).rstrip(b"=")]
    urls = [data_url(photo), *(f"DATA:;base64,{text.decode()}" for text in spellings)]

    responses = [api.post("/evaluate", json={"imageUrl": url}) for url in urls]

    assert len({response.headers["Venus-Review-Id"] for response in responses}) == 1


def test_metadata_lists_every_genre(api):
    metadata = api.get("/metadata").json()

    assert list(metadata) == list(GENRES)
    assert set(metadata["portrait"]) == {"label", "dimensionLabels", "subtypes", "dimensions"}
    assert metadata["portrait"]["subtypes"][0] == {"value": "studio", "label": "Studio"}
    assert metadata["portrait"]["dimensions"][1] == {"key": "pose_body", "label": "Pose"}


def test_accept_language_reaches_the_jury(api, model):
    api.post("/evaluate", json={"imageUrl": data_url()}, headers={"Accept-Language": "zh-CN"})

    assert "Simplified Chinese" in json.dumps(model.calls_for("proposal")[0].body)


@pytest.mark.parametrize("path", ["/evaluate", "/evaluate/stream"])
def test_hanging_up_cancels_the_review_and_its_model_call(served, api, model, path):
    gate = model.hold("objection")
    with connect(served, path, {"imageUrl": data_url()}):
        gate.wait()

    model.wait_for(lambda: model.calls[-1].hung_up_at)
    assert newest(api)["state"] == "cancelled"


@pytest.mark.parametrize("other", ["stream", "submission", "key"])
def test_hanging_up_spares_a_review_that_is_still_wanted(served, api, model, other):
    gate, body = model.hold("objection"), {"imageUrl": data_url()}
    key = "Idempotency-Key: spared\r\n" if other == "key" else ""
    with connect(served, "/evaluate", body, key) as first:
        gate.wait()
        if other == "stream":
            second = connect(served, "/evaluate/stream", body)
            second.recv(1)
        elif other == "submission":
            api.post("/reviews", json={"photos": [body["imageUrl"]]})
        first.shutdown(socket.SHUT_WR)
        assert first.recv(1) == b""
    with pytest.raises(AssertionError, match="in vain"):
        model.wait_for(lambda: model.calls[-1].hung_up_at, timeout=0.4)
    gate.release()

    wait_for(lambda: newest(api)["done"], "the review to end")
    assert newest(api)["total"]
    if other == "stream":
        second.close()


def test_a_review_canceled_elsewhere_is_499(api, model):
    gate = model.hold("proposal")
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(api.post, "/evaluate", json={"imageUrl": data_url()})
        gate.wait()
        api.post(f"/reviews/{newest(api)['id']}/cancel")

    assert error_of(waiting.result()) == (499, "ABORTED")


def test_hooks_replace_the_request(api):
    hook, urls = {"Hook": "change"}, [data_url() for _ in range(3)]

    one = api.post("/evaluate", json={"imageUrl": urls[0]}, headers=hook).json()
    many = api.post("/evaluate/group", json={"imageUrls": urls, "mode": "joint"}, headers=hook)
    own = api.post("/reviews", json={"photos": urls[:1]}, headers=hook).json()

    check_result(one, {"imageUrl": urls[0], "genre": "sports"})
    check_result(many.json(), {"imageUrls": urls[:2], "mode": "joint"})
    assert own["note"] == one["metadata"]["context"]["userNotes"] == "From the hook."


def test_a_hook_can_refuse_and_its_crash_tells_nothing(api, model):
    refused, crashed = (
        api.post("/evaluate", json={"imageUrl": data_url()}, headers={"Hook": hook})
        for hook in ("refuse", "crash")
    )

    assert refused.json()["error"] == {"code": "VALIDATION_ERROR", "message": "Not today."}
    assert error_of(crashed) == (500, "INTERNAL_ERROR")
    assert ("secret" in crashed.text, model.calls) == (False, [])
