import asyncio
from contextlib import aclosing, asynccontextmanager
from uuid import uuid4

import pytest
from asgiref.sync import sync_to_async
from channels.layers import get_channel_layer
from channels.testing import WebsocketCommunicator
from django.test import Client
from django.utils import translation
from hypothesis import given, settings
from hypothesis import strategies as st

from evaluations import relay, services
from evaluations.display.page import LivePanels
from evaluations.fixes import fixes_try
from evaluations.models import Review
from evaluations.progress import Progress
from evaluations.relay import Relay, watch
from evaluations.runner import review_run
from venus.events import PartialResult, ReasoningAdded, StageStarted
from venus.transcript import Slot
from venus_site.asgi import application

SLOT = Slot(stage="proposal", seat="proposer")
OTHER = Slot(stage="proposal", seat="proposer", part="reversed")


def started(slot=SLOT, attempt=1):
    return StageStarted(slot=slot, attempt=attempt, judge="scripted", genre="portrait")


def thought(text, slot=SLOT):
    return ReasoningAdded(slot=slot, attempt=1, text=text)


def partial(text="", slot=SLOT, **scores):
    return PartialResult(slot=slot, attempt=1, text=text, scores=scores)


slots, texts = st.sampled_from([SLOT, OTHER]), st.text("ab", min_size=1, max_size=3)
events = st.one_of(
    st.builds(started, slots), st.builds(thought, texts, slots), st.builds(partial, texts, slots)
)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.lists(events, max_size=6), max_size=4))
def test_coalescing_changes_nothing_in_the_end(batches):
    direct = Progress(event for batch in batches for event in batch)
    coalesced = Progress(event for batch in batches for event in Progress(batch).events())

    assert coalesced.events() == direct.events()


def test_a_retry_replaces_what_was_said():
    progress = Progress([started(), thought("First."), partial("A"), started(attempt=2)])

    assert progress.events() == [started(attempt=2)]


def panels():
    review = Review(depth="standard")
    review.photos = []
    return LivePanels(review)


def test_bytes_grow_in_line_with_the_reply():
    def sent(words):
        live, progress = panels(), Progress([started()])
        total = len(live.changes(progress))
        for count in range(words):
            progress.add(thought("word "))
            progress.add(partial("word " * count))
            total += len(live.changes(progress))
        return total

    assert sent(1000) < 10 * sent(100)


def test_streamed_markup_stays_text():
    live, progress = panels(), Progress([started(), thought("<b>")])
    first = live.changes(progress)
    progress.add(thought("<u>"))

    assert "&lt;b&gt;" in first
    assert "&lt;u&gt;" in live.changes(progress)


def test_the_reversed_debate_moves_no_bar():
    live, progress = panels(), Progress([started(), started(OTHER)])
    live.changes(progress)

    progress.add(partial(slot=OTHER, pose_body=2))
    assert live.changes(progress) == ""
    progress.add(partial(pose_body=7))
    assert live.changes(progress) == '<data id="score-pose_body" value="7.0">7.0</data>'


async def next_batch(news):
    async with asyncio.timeout(10):
        return await anext(batch async for batch in news if batch)


async def test_a_watcher_who_joins_late_or_misses_a_batch_gets_everything(queued, monkeypatch):
    review_id = uuid4()

    async def tell(*events):
        for event in events:
            run.hear(event)
        await run.flush()

    async def lose(*_):
        pass

    async with Relay(review_id, 1) as run, aclosing(watch(review_id)) as news:
        await tell(started(), thought("a"))
        assert (await next_batch(news)).events == [started(), thought("a")]

        await tell(thought("b"), thought("c"))
        assert (await next_batch(news)).events == [thought("bc")]

        with monkeypatch.context() as patch:
            patch.setattr(get_channel_layer(), "group_send", lose)
            await tell(thought("d"))
        await tell(thought("e"))
        healed = await next_batch(news)
        assert (healed.whole, healed.events) == (True, [started(), thought("abcde")])


@asynccontextmanager
async def socket_to(review, client):
    cookies = "; ".join(f"{name}={morsel.value}" for name, morsel in client.cookies.items())
    headers = [(b"host", b"testserver"), (b"cookie", cookies.encode())]
    socket = WebsocketCommunicator(application, f"/reviews/{review.pk}/live/", headers)
    socket.accepted, _ = await socket.connect(timeout=10)
    try:
        yield socket
    finally:
        await socket.disconnect()


async def read_until(socket, text):
    while text not in (message := await socket.receive_from(timeout=10)):
        pass
    return message


@pytest.fixture
def review(start):
    return start()


async def test_the_socket_is_the_owners_alone(review, stranger):
    client = Client()
    async with socket_to(review, client) as socket:
        assert not socket.accepted
    await client.aforce_login(stranger)
    async with socket_to(review, client) as socket:
        assert not socket.accepted


async def test_the_report_arrives_on_the_socket_once_it_is_stored(review, visit):
    async with socket_to(review, visit) as socket:
        await read_until(socket, "The jury is out")
        running = asyncio.create_task(review_run(review.pk, 1))

        await read_until(socket, 'id="verdict"')

        assert (await Review.objects.aget()).state == "finalized"
        await running


async def test_tried_edits_arrive_without_replacing_the_report(finished, visit):
    async with socket_to(finished, visit) as socket:
        await read_until(socket, "Looking for edits")

        await fixes_try(finished.pk)

        assert 'id="verdict"' not in await read_until(socket, 'id="tried"')


async def test_a_lost_announcement_is_made_up_for(review, visit, owner, monkeypatch):
    monkeypatch.setattr(relay, "QUIET_SECONDS", 0.05)
    monkeypatch.setattr(relay, "announce", lambda review_id: None)

    async with socket_to(review, visit) as socket:
        await read_until(socket, "The jury is out")
        await sync_to_async(services.review_cancel)(review=review, by=owner)

        assert "Try again" in await read_until(socket, "was canceled")


async def test_signing_out_closes_the_socket(review, visit):
    async with socket_to(review, visit) as socket:
        await read_until(socket, "The jury is out")
        await visit.alogout()
        await sync_to_async(relay.announce)(review.pk)

        assert (await socket.receive_output(10))["type"] == "websocket.close"


@pytest.mark.parametrize("act", ["cancel", "delete"])
async def test_stopping_a_review_hangs_up_on_the_model(review, owner, seat, model_server, act):
    seat(model_server.provider())
    gate = model_server.hold("objection", midway=True)
    running = asyncio.create_task(review_run(review.pk, 1))
    await gate.reached()

    if act == "cancel":
        await sync_to_async(services.review_cancel)(review=review, by=owner)
    else:
        await sync_to_async(services.review_delete)(review=review)

    await model_server.until(lambda: model_server.calls[-1].hung_up_at)
    await running
    assert model_server.tasks == ["genre", "proposal", "objection"]
    assert not await Review.objects.exclude(state="cancelled").aexists()


def test_pages_at_one_stage_each_get_the_rail_in_their_own_language(review):
    def rail(language):
        with translation.override(language):
            return LivePanels(review).changes(Progress([started()])).partition("</ol>")[0]

    assert ["Proposal" in rail(language) for language in ("en", "zh-hans", "en")] == [
        True,
        False,
        True,
    ]
