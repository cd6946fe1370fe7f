import asyncio

import httpx2
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.providers.calls import ask, play
from venus.providers import sse

LINES = st.sampled_from(
    ["", "", ": alive", "event: delta", "id: 7", "data: {}", "data:光 📷", "data:  a\u2028data: b"]
)


def response_of(pieces):
    async def arriving():
        for piece in pieces:
            yield piece

    request = httpx2.Request("POST", "http://127.0.0.1/")
    headers = {"Content-Type": "text/event-stream"}
    return httpx2.Response(200, headers=headers, content=arriving(), request=request)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(LINES, max_size=14), st.sampled_from(["\n", "\r\n"]), st.integers(1, 40))
def test_it_reads_what_httpx2_does_however_the_bytes_arrive(lines, newline, size):
    stream = newline.join(lines).encode()
    pieces = [stream[start : start + size] for start in range(0, len(stream), size)]

    async def both():
        arrivals = sse.event_data(response_of(pieces).aiter_text())
        ours = [data async for datas in arrivals for data in datas]
        return ours, [e.data async for e in httpx2.EventSource(response_of(pieces)) if e.data]

    ours, theirs = asyncio.run(both())

    assert ours == theirs


async def test_an_event_without_end_is_given_up(server, monkeypatch):
    monkeypatch.setattr(sse, "LONGEST_EVENT", 1000)
    server.respond(200, "data: " + "x" * 2000, headers={"Content-Type": "text/event-stream"})

    assert (await ask(server.provider())).kind == "server"


async def test_what_follows_the_last_event_is_not_read(server):
    whole = {"choices": [{"delta": {"content": "Red."}, "finish_reason": "stop"}]}
    play(server, whole, "[DONE]", "not JSON")

    outcome = await ask(server.provider())

    assert (outcome.text, outcome.error) == ("Red.", None)
