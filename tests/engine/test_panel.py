import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.engine.scripts import PORTRAIT, asked, objection, proposal, text_of
from venus import Misconfigured, Reviewer, Transcript
from venus.providers import ModelFault
from venus.testing import ScriptedProvider
from venus.totals import decision_of


def reviewer(name, speciality, score, *, words=None, **script):
    report = proposal(*[score] * 5)
    for target, mark in report["marks"].items():
        mark["seen"] = words or f"{name[::-1] * 4} {target[:3]}"
    model = ScriptedProvider({"proposal": [report]} | script)
    model.model = name
    return Reviewer(model, speciality)


def position(score):
    return {"why": "I missed the hands.", "scores": dict.fromkeys(PORTRAIT, score)}


@pytest.fixture
def panel(jury, picture):
    async def run(*pool, **options):
        engine = jury(ScriptedProvider(), reviewers=pool)
        return await engine.review(picture, genre="portrait", depth="panel", **options)

    return run


async def test_the_best_matches_are_seated_and_weighed_by_confidence(panel):
    pool = [
        reviewer("alpha", "sports", 1),
        reviewer("bravo", "craft", 6),
        reviewer("cello", "portrait", 7.5),
    ]

    verdict = await panel(*pool)

    assert [(o.judge, o.match) for o in verdict.panel.opinions] == [("cello", 0.95), ("bravo", 0.7)]
    assert (verdict.total, verdict.decision, verdict.panel.rounds) == (6.9, "minor_revision", 0)
    assert verdict.panel.disagreements == PORTRAIT
    assert asked(pool[0].provider) == []
    stages = dict.fromkeys(turn.slot.stage for turn in verdict.transcript)
    assert list(stages) == ["match", "proposal", "aggregate", "decision", "report"]


async def test_reviewers_are_isolated_at_first_and_anonymous_in_debate(panel):
    pool = [reviewer("alpha", "craft", 8.3), reviewer("bravo", "portrait", 3.1)]

    await panel(*pool)

    for own, other, score in [(*pool, "3.1"), (*pool[::-1], "8.3")]:
        first, *debate = map(text_of, own.provider.requests)
        words = other.provider.model[::-1]
        assert words not in first
        assert score not in first.rpartition("Task:")[2]
        assert all(words in text and score in text for text in debate)
        assert len(debate) == 2
        for text in debate:
            assert not re.search("alpha|bravo|speciality|confidence|Reviewer [A-Z]", text)


async def test_a_lasting_split_stops_after_two_rounds_and_goes_to_an_editor(panel):
    verdict = await panel(reviewer("alpha", "craft", 8), reviewer("bravo", "story", 3))

    assert (verdict.panel.rounds, verdict.panel.split, verdict.needs_editor) == (2, True, True)
    assert [opinion.decision for opinion in verdict.panel.opinions] == ["accept", "reject"]


async def test_a_reviewer_changes_position_only_once(panel):
    waverer = reviewer("alpha", "craft", 3, position=[position(4), position(9)])

    verdict = await panel(waverer, reviewer("bravo", "story", 9))

    assert asked(waverer.provider).count("position") == 1
    assert (verdict.panel.opinions[0].first_total, verdict.panel.opinions[0].total) == (3, 4)


async def test_a_debate_that_resolves_ends(panel):
    verdict = await panel(
        reviewer("alpha", "craft", 5, position=[position(7)]), reviewer("bravo", "story", 8)
    )

    assert (verdict.panel.rounds, verdict.panel.split, verdict.total) == (1, False, 7.5)
    assert not verdict.needs_editor


async def test_reports_that_are_alike_are_merged_and_flagged(panel):
    words = "a steady gaze"
    verdict = await panel(
        reviewer("alpha", "craft", 7, words=words), reviewer("bravo", "story", 7, words=words)
    )

    assert (verdict.panel.cross_talk, verdict.needs_editor, len(verdict.findings)) == (
        True,
        True,
        5,
    )


@pytest.mark.parametrize("spare", [True, False])
async def test_a_failed_reviewer_is_replaced_and_the_other_is_not_asked_again(panel, spare):
    broken = reviewer("alpha", "portrait", 7, proposal=[ModelFault("server", "Down.")] * 9)
    steady = reviewer("bravo", "craft", 6)

    verdict = await panel(broken, steady, *[reviewer("cello", "sports", 6.5)] * spare)

    assert asked(steady.provider).count("proposal") == 1
    assert verdict.incidents[-1].then == ("substitute" if spare else "built_in")
    assert (verdict.panel.opinions[0].judge == "cello", verdict.degraded) == (spare, not spare)


async def test_a_claim_that_its_crop_does_not_bear_out_is_dropped(jury, picture):
    model = ScriptedProvider({"verification": [{"absent": [1]}]})

    verdict = await jury(model).review(picture, depth="panel")

    [absent] = next(t.statement.absent for t in verdict.transcript if t.slot.seat == "critic")
    assert absent not in verdict.findings
    assert "contradicted" in [doubt.cause for doubt in verdict.doubts]


async def test_a_panel_resumes_from_its_transcript(jury, picture):
    transcript, model = Transcript(), ScriptedProvider()
    first = await jury(model).review(picture, depth="panel", transcript=transcript)
    calls = len(model.requests)

    second = await jury(model).review(picture, depth="panel", transcript=transcript)

    assert (len(model.requests), second.transcript) == (calls, first.transcript)
    assert not first.panel.cross_talk


@pytest.mark.parametrize("model", [None, ScriptedProvider()], ids=["built-in", "model"])
@pytest.mark.parametrize("group", [None, "joint", "compare"])
async def test_any_review_can_go_to_a_panel(jury, pictures, model, group):
    verdict = await jury(model).review(pictures[: 3 if group else 1], group=group, depth="panel")

    assert len(verdict.panel.opinions) == 2
    assert json.loads(verdict.model_dump_json())["depth"] == "panel"
    assert not verdict.degraded


@pytest.mark.parametrize(
    ("script", "depth"),
    [
        ({"proposal": [proposal(*[8] * 5)]}, "quick"),
        ({"proposal": [proposal(*[7] * 5), proposal(*[8] * 5)]}, "standard"),
        (
            {
                "proposal": [proposal(*[7] * 5), proposal(*[8] * 5)],
                "objection": [objection(pose_body=2)],
            },
            "panel",
        ),
    ],
)
async def test_auto_goes_deeper_only_while_in_doubt(jury, picture, script, depth):
    model = ScriptedProvider(script)

    verdict = await jury(model).review(picture, genre="portrait", depth="auto")

    assert (verdict.depth, asked(model).count("advice")) == (depth, 1)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 100), min_size=5, max_size=5), st.sets(st.sampled_from(PORTRAIT)))
def test_an_estimate_never_decides_a_reject(tenths, estimates):
    scores = {key: value / 10 for key, value in zip(PORTRAIT, tenths, strict=True)}

    if decision_of("portrait", "studio", scores, estimates) == "reject":
        assert any(score < 4 for key, score in scores.items() if key not in estimates)


@pytest.mark.parametrize("pool", [[Reviewer(None, "craft")], [Reviewer(None, "food")] * 2])
def test_a_pool_that_cannot_seat_a_panel_is_refused(jury, pool):
    with pytest.raises(Misconfigured):
        jury(reviewers=pool)
