import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.engine.scripts import PORTRAIT, asked, objection, proposal, request_for, text_of
from venus.jurors.reading import read_partial
from venus.region import Region
from venus.testing import ScriptedProvider

GOOD = json.dumps(proposal(1, 2, 3, 4, 10))


def rows(*marks):
    return {"marks": dict(zip(PORTRAIT, marks, strict=True)), "subtype": "studio"}


async def first_proposal(jury, picture, *replies):
    model = ScriptedProvider({"proposal": replies})
    verdict = await jury(model).review(picture, genre="portrait", depth="quick")
    return model, verdict


@pytest.mark.parametrize(
    "reply",
    [
        f"```json\n{GOOD}\n```",
        f"<think>Perhaps {json.dumps(proposal(*[9] * 5))}? No.</think>\n{GOOD}",
        f"It is dim {{sic}}.</think>{GOOD}",
        f'Here is my {{honest}} view: {GOOD} I hope that {{"this": "helps"}}.',
        json.dumps(proposal("1", "2.0", " 3 ", "4", "10")),
        json.dumps(proposal(1, 2, 3, 4, 10, subtype="Studio", fault="none"), indent=2),
        json.dumps(
            rows(
                ["dim", 1],
                ["dim", [], 2],
                ["dim", None, "3"],
                ["dim", [1, 1, 9, 9], 4],
                ["dim", "none", 10],
            )
        ),
    ],
    ids=["fence", "think", "unopened think", "prose", "strings", "case", "rows"],
)
async def test_wrapping_is_read_without_a_second_call(jury, picture, reply):
    model, verdict = await first_proposal(jury, picture, reply)

    assert asked(model).count("proposal") == 1
    assert list(verdict.dimensions.values()) == [1, 2, 3, 4, 10]


async def test_a_think_block_is_kept_as_reasoning(jury, picture):
    thought = "The light is flat, and the pose is stiff, so this is a modest picture."

    _, verdict = await first_proposal(jury, picture, f"<think>{thought}</think>{GOOD}")

    assert verdict.transcript[0].reasoning == thought


@pytest.mark.parametrize(
    ("reply", "problem"),
    [
        (proposal(1, 2, 3, 4), "marks.composition_focus: Field required"),
        (proposal(*[5] * 6, targets=[*PORTRAIT, "bokeh"]), "marks.bokeh: Extra inputs"),
        (proposal(1, 2, 3, 4, 11), "less than or equal to 10"),
        (proposal(1, 2, 3, 4, True), "composition_focus.score"),
        (proposal(1, 2, 3, 4, "nan"), "composition_focus.score"),
        (proposal(*[5] * 5, subtype="astro"), "subtype"),
        (proposal(*[5] * 5, seen=" "), "between 1 and 500"),
        (proposal(*[5] * 5, seen="…"), "in place of the placeholder"),
        (GOOD[:-30], "no complete JSON"),
        ('{"a":' * 5000, "no complete JSON"),
    ],
    ids=[
        "missing",
        "unknown",
        "range",
        "boolean",
        "nan",
        "subtype",
        "blank",
        "echo",
        "unfinished",
        "deep",
    ],
)
async def test_an_invalid_reply_is_sent_back_with_its_error(jury, picture, reply, problem):
    model, verdict = await first_proposal(jury, picture, reply, GOOD)

    repair = request_for(model, "proposal")
    assert problem in text_of(repair)
    assert repair.enforce_schema
    assert (verdict.transcript[0].attempt, verdict.degraded) == (2, False)


@pytest.mark.parametrize(
    "reply", [objection(bokeh=3), {"challenges": objection(pose_body=3)["challenges"] * 2}]
)
async def test_a_challenge_names_a_known_target_once(jury, picture, reply):
    model = ScriptedProvider({"objection": [reply]})

    verdict = await jury(model).review(picture, genre="portrait")

    assert [incident.cause for incident in verdict.incidents] == ["invalid"]


@pytest.mark.parametrize(
    ("box", "region"),
    [
        ([10, 20, 60, 100], Region(x=0.1, y=0.2, width=0.5, height=0.8)),
        ([0.1, 0.2, 0.6, 1], Region(x=0.1, y=0.2, width=0.5, height=0.8)),
        ([300, 200, 900, 700], Region()),
        ([60, 20, 10, 80], Region()),
        ([], Region()),
    ],
)
async def test_a_box_becomes_a_region(jury, picture, box, region):
    _, verdict = await first_proposal(jury, picture, proposal(*[5] * 5, box=box))

    assert verdict.findings[0].region == region


async def test_control_characters_are_dropped(jury, picture):
    _, verdict = await first_proposal(jury, picture, proposal(*[5] * 5, seen="a\0b\x1b[2J\nc"))

    assert verdict.findings[0].text == "a b [2J c"


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 100), min_size=5, max_size=5), st.integers(0, 400), st.booleans())
def test_a_partial_score_is_never_a_number_cut_short(tenths, cut, as_rows):
    scores = [t // 10 if t % 10 == 0 else t / 10 for t in tenths]
    marks = (["a dim face", [1, 2, 8, 9], "noise", score] for score in scores)
    reply = json.dumps(rows(*marks) if as_rows else proposal(*scores))

    shown, _ = read_partial(reply[:cut], PORTRAIT)

    assert list(shown.values()) == scores[: len(shown)]
    assert len(shown) == 5 or cut < len(reply)


def test_a_partial_challenge_shows_its_target_and_its_words():
    reply = '{"challenges":[["pose_body","stiff left arm",[1,2,8,9],4.5],["color_mood","muddy sk'

    assert read_partial(reply, PORTRAIT) == ({"pose_body": 4.5}, "stiff left arm\nmuddy sk")


async def test_schemas_are_strict_and_put_evidence_before_the_score(jury, pictures):
    model = ScriptedProvider()
    await jury(model).review(pictures[:2], group="joint", photo_notes=True)

    for request in model.requests:
        for shape in [request.schema, *request.schema.get("$defs", {}).values()]:
            keys = list(shape["properties"])
            assert (shape.get("required", []), shape["additionalProperties"]) == (keys, False)
            assert "score" not in keys[:-1]
