"""Debates that do not run straight, told in Core's order. The events are the engine's own."""

import asyncio
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from evaluations.api.core import bodies
from evaluations.api.core.translation import Translation
from evaluations.models import VerdictVersion
from evaluations.progress import Progress, SlotEvent
from tests.api.contract import check_events, reasoning_sent
from tests.engine.scripts import arbitration, objection, proposal
from tests.site_fixtures import jpeg_bytes
from venus import Engine
from venus.case import Case
from venus.events import PartialResult
from venus.genres import GENRES
from venus.imaging import prepare
from venus.testing import ScriptedProvider, scripted_reply
from venus.transcript import Slot

ONE = {"imageUrl": "a", "mode": "updates"}
PORTRAIT = ONE | {"genre": "portrait"}
GROUP = {"imageUrls": ["a", "b", "c"], "includePerImage": True, "streamMode": "updates"}
SERIOUS = partial(scripted_reply, serious=True)


@pytest.fixture(scope="module")
def pictures():
    embedding = np.random.default_rng(0).normal(size=768).astype(np.float32)
    embedding /= np.linalg.norm(embedding)
    return tuple(replace(prepare(jpeg_bytes(seed)), embedding=embedding) for seed in range(3))


@pytest.fixture
def told(settings, pictures):
    """Core's events, for a client that is there from the start and sees it all replayed once."""

    async def told(provider, body, heard=None):
        submission, mode = (bodies.group if "imageUrls" in body else bodies.single)(body)
        case = Case(
            pictures=pictures[: len(submission.photos)],
            genre=submission.genre,
            group=submission.group,
            photo_notes=submission.photo_notes,
        )
        heard = [] if heard is None else heard
        engine = Engine(provider, builtin=settings.VENUS_ENGINE.builtin)
        verdict = await engine.judge(case, on_event=heard.append)
        version = VerdictVersion(data=verdict.stored())
        live, events = Translation(submission, mode, "en"), []
        for replay in (heard[: len(heard) // 2], heard):
            progress = Progress()
            for event in replay:
                if isinstance(event, SlotEvent):
                    progress.add(event)
                    events += live.advance(progress)
        events += live.conclude(version, reused=False)
        late = list(Translation(submission, mode, "en").conclude(version, reused=True))
        result = check_events(events, body)
        assert result["process"] == check_events(late, body)["process"]
        return events, result

    return told


@pytest.mark.parametrize("body", [ONE, GROUP | {"mode": "joint"}, GROUP | {"mode": "compare"}])
async def test_the_built_in_judge_and_a_revision_fit_cores_shapes(told, body):
    await told(None, body)
    _, result = await told(ScriptedProvider(reply=SERIOUS), body)

    assert result["metadata"]["rounds"] == 4


async def test_each_role_keeps_its_own_scores(told):
    script = {
        "proposal": [proposal(8, 8, 8, 8, 8)],
        "objection": [objection(pose_body=4)],
        "revision": [{"answers": {"pose_body": {"why": "stiff, yes", "score": 6}}}],
        "arbitration": [arbitration("partly_upheld", pose_body=5)],
    }

    _, result = await told(ScriptedProvider(script), PORTRAIT)

    first, critic, revised, ruled = (step["result"] for step in result["process"].values())
    assert [role["total_score"] for role in (first, revised, ruled)] == [8, 7.6, 7.4]
    assert critic["suggested_total_score"] == 7.2
    assert critic["challenges"][0]["evidence"] == "doubt on pose_body"
    assert revised["suggestions"] == ["Most room to improve: Pose, 6.0: stiff, yes"]
    assert result["arbitrationNotes"]["decisions"] == [
        {"target": "pose_body", "decision": "partial", "reason": "seen"}
    ]


async def test_a_critic_with_no_challenge_is_low(told):
    _, result = await told(ScriptedProvider({"objection": [objection()]}), PORTRAIT)

    critic = result["process"]["critique"]["result"]
    assert (critic["severity"], critic["challenges"]) == ("LOW", [])
    assert critic["suggested_total_score"] == result["totalScore"]


async def test_a_correction_and_a_look_stay_inside_their_role(told):
    first = proposal(*[7] * 5)
    first["marks"]["pose_body"] = {"seen": "burnt out", "fault": "overexposed", "score": 2}
    look = {"look": {"why": "to settle it", "tool": "histogram", "box": [0, 0, 50, 50]}}
    model = ScriptedProvider({"proposal": [first], "arbitration": [look]}, reply=SERIOUS)
    heard = []

    _, result = await told(model, PORTRAIT, heard)

    stepped = {e.slot.stage for e in heard if e.type == "turn" and e.slot.step}
    assert stepped == {"proposal", "ruling"}
    assert result["process"]["proposal"]["result"]["dimensions"]["pose_body"] == 6.6


async def test_a_proposal_on_the_wrong_genre_is_never_shown(told, model_server):
    guess = (await told(None, ONE))[1]["genre"]
    genre = "sports" if guess != "sports" else "nature"
    model_server.say(f'{{"genre":"{genre}","confidence":0.9}}', "genre")
    model_server.reasoning, naming, heard = "A guess.", model_server.hold("genre"), []
    telling = asyncio.create_task(told(model_server.provider("openai"), ONE, heard))

    await model_server.until(lambda: any(event.type == "turn" for event in heard))
    model_server.reasoning = "For certain."
    naming.release()
    events, _ = await telling

    shown = {key for event in events for key in event.get("partial", {}).get("dimensions", ())}
    assert len(model_server.calls_for("proposal")) == 2
    assert shown == set(GENRES[genre].dimensions)
    assert reasoning_sent(events, "proposer") == "For certain."


async def test_long_words_are_cut_to_cores_limits(told):
    ruling = {"why": "Seen " + "📷" * 490, "ruling": "upheld", "score": 6}
    script = {
        "objection": [objection(pose_body=6)],
        "arbitration": [{"rulings": {"pose_body": ruling}}],
        "advice": [{"fixes": ["Crop " + "📷" * 300]}],
    }

    _, result = await told(ScriptedProvider(script), PORTRAIT)

    assert result["suggestions"] == ["Crop " + "📷" * 247 + "…"]


@pytest.mark.parametrize(
    ("body", "scores", "shown"),
    [
        (ONE, {"pose_body": 7}, {"dimensions": {"pose_body": 7}, "critique": "so far"}),
        (
            GROUP | {"mode": "compare"},
            {"photo_2": 7},
            {"ranking": [{"index": 1, "score": 7}], "comparison_summary": "so far"},
        ),
    ],
)
def test_an_unfinished_reply_is_shown_in_its_roles_shape(body, scores, shown):
    read = bodies.group if "imageUrls" in body else bodies.single
    slots = [Slot(stage="proposal", seat="proposer", part=part) for part in ("", "reversed")]
    progress = Progress(
        PartialResult(slot=slot, attempt=1, scores=scores, text=slot.part or "so far")
        for slot in slots
    )

    events = list(Translation(*read(body | {"genre": "portrait"}), "en").advance(progress))

    assert [event["partial"] for event in events[2:]] == [shown]
