from dataclasses import replace
from datetime import datetime

import pytest

from tests.engine.scripts import asked, objection, proposal, request_for, text_of
from venus import Brief, Case
from venus.case import Lesson
from venus.imaging import Metadata
from venus.testing import ScriptedProvider

CALL = "Show us water as you have never seen it. " * 4
CRITERIA = [
    {"name": "Water", "weight": 50},
    {"name": "Strength", "weight": 25, "basis": "overall"},
    {"name": "Light", "weight": 25, "basis": "light"},
]


def check(score):
    return {"gaps": [f"Gap at {score}."], "score": score}


def jurors(**script):
    return ScriptedProvider(
        {"proposal": [proposal(6, 6, 8, 6, 6)], "objection": [objection()]} | script
    )


async def test_a_draft_is_sent_back_until_it_is_complete(jury):
    model = ScriptedProvider({"completeness": [check(0.79), check(0.8)]})

    brief = await jury(model).draft_brief(CALL)

    assert asked(model) == ["draft", "completeness"] * 2
    assert "Gap at 0.79." in text_of(request_for(model, "draft"))
    assert (brief.words, brief.open_points) == (CALL, ["Gap at 0.8."])


async def test_an_evaluator_that_is_never_content_gets_three_rounds(jury):
    model = ScriptedProvider({"completeness": [check(0.1)] * 9})

    brief = await jury(model).draft_brief(CALL)

    assert (asked(model).count("draft"), brief.open_points) == (3, ["Gap at 0.1."])


async def test_a_simple_brief_skips_the_loop_and_impossible_rules_are_sent_back(jury):
    criterion = {"name": "Water", "description": "Wet.", "basis": "content", "weight": 100}
    rules = {"taken_from": "2027-05-01", "taken_until": "2026-01-01"}
    model = ScriptedProvider({"draft": [{"criteria": [criterion], "rules": rules}]})

    await jury(model).draft_brief("Water.")

    assert asked(model) == ["draft", "draft"]
    assert "first date is after the last" in text_of(model.requests[1])


async def test_with_no_model_it_is_a_form_and_content_is_left_to_people(jury, picture):
    brief = await jury().draft_brief(CALL)

    verdict = await jury().review(picture, brief=brief)

    assert brief.open_points
    assert [mark.score is None for mark in verdict.brief.marks] == [False, False, True]
    assert verdict.brief.version == brief.version != Brief(criteria=CRITERIA).version


async def test_the_total_follows_the_briefs_weights(jury, picture):
    model = jurors(weighing=[{"marks": {"criterion_1": {"why": "Dry land.", "score": 1}}}])

    verdict = await jury(model).review(picture, genre="portrait", brief=Brief(criteria=CRITERIA))

    assert ([mark.score for mark in verdict.brief.marks], verdict.total) == ([1, 6.5, 8], 4.1)
    assert verdict.rescored({"lighting_quality": 2}).total == 2.3


async def test_a_panel_that_fails_to_mark_the_brief_is_degraded(jury, picture):
    model = ScriptedProvider({"weighing": ["Not JSON."] * 6})

    verdict = await jury(model).review(picture, depth="panel", brief=Brief(criteria=CRITERIA))

    assert (verdict.brief.marks[0].score, verdict.degraded) == (None, True)


async def test_a_breach_of_an_implied_constraint_is_for_an_editor(jury, picture):
    weighing = {"marks": {"criterion_1": {"why": "A lake.", "score": 8}}, "breaches": [1]}
    brief = Brief(criteria=CRITERIA, implied=["No watermark."])

    verdict = await jury(jurors(weighing=[weighing])).review(picture, genre="portrait", brief=brief)

    assert (verdict.needs_editor, verdict.decision) == (True, "accept")
    assert "No watermark." in verdict.doubts[0].text


@pytest.mark.parametrize(
    ("rules", "broken"),
    [
        ({"min_long_edge": 640, "max_long_edge": 640, "palette": "color"}, None),
        ({"taken_from": "2026-06-30", "taken_until": "2026-06-30"}, None),
        ({"min_long_edge": 641}, "under 641"),
        ({"min_megapixels": 1}, "0.3 megapixels"),
        ({"palette": "monochrome"}, "in color"),
        ({"taken_until": "2026-06-29"}, "after 2026-06-29"),
    ],
)
async def test_hard_rules_are_checked_by_code(jury, picture, rules, broken):
    dated = replace(picture, metadata=Metadata(capture_time=datetime(2026, 6, 30, 23, 59)))

    verdict = await jury(jurors()).review(
        dated, genre="portrait", brief=Brief(criteria=CRITERIA, rules=rules)
    )

    assert [broken in text for text in verdict.brief.broken] == ([True] if broken else [])
    assert (verdict.decision == "reject") == bool(broken)


async def test_a_missing_date_breaks_no_rule_but_is_asked_about(jury, picture):
    brief = Brief(criteria=CRITERIA, rules={"taken_from": "2026-01-01"})

    verdict = await jury().review(picture, brief=brief)

    assert (verdict.brief.broken, verdict.needs_editor) == ([], True)


async def test_lessons_follow_the_cached_prefix_and_habits_reach_only_the_advice(jury, picture):
    model, lesson = ScriptedProvider(), Lesson(id="1", text="Haze is not soft focus.")
    case = Case(pictures=(picture,), genre="portrait", lessons=(lesson,), habits=("Tilts often.",))

    verdict = await jury(model).judge(case)

    assert [lesson.text in str(r.task) for r in model.requests] == [True] * 3 + [False] * 3
    assert ["Tilts often." in text_of(r) for r in model.requests] == [False] * 5 + [True]
    assert verdict.lessons == [lesson]
