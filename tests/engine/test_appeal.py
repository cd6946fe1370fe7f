import hashlib
import itertools

import pytest

from tests.engine.scripts import (
    PORTRAIT,
    arbitration,
    asked,
    objection,
    proposal,
    request_for,
    text_of,
)
from venus import Refused
from venus.case import Case
from venus.testing import ScriptedProvider

GROUNDS = "The stiff pose quotes a Victorian portrait."


def defense(evidence="deliberate", **scores):
    challenges = [{"target": t, "seen": evidence, "score": score} for t, score in scores.items()]
    return {"challenges": challenges, "accepts": not scores}


@pytest.fixture
def appeal(jury, picture):
    async def run(model, grounds=GROUNDS):
        case = Case(pictures=(picture,), genre="portrait")
        first = ScriptedProvider({"proposal": [proposal(*[6] * 5)], "objection": [objection()]})
        verdict = await jury(first).judge(case)
        return verdict, await jury(model).appeal(case, verdict, grounds)

    return run


async def test_a_small_move_settles_it_and_the_report_is_written_again(appeal):
    model = ScriptedProvider(
        {"defense": [defense(pose_body=9)], "reassessment": [arbitration(pose_body=8.5)]}
    )

    before, after = await appeal(model)

    assert (before.total, before.grade, after.total) == (6, "C", 6.5)
    assert (after.appeal.ending, after.appeal.rounds, after.needs_editor) == ("settled", 1, False)
    assert asked(model) == ["defense", "reassessment", "strengths", "weaknesses", "advice"]
    assert GROUNDS in text_of(request_for(model, "defense"))
    assert GROUNDS not in text_of(request_for(model, "reassessment"))


async def test_a_large_change_goes_to_an_editor(appeal):
    nines = dict.fromkeys(PORTRAIT, 9)
    model = ScriptedProvider(
        {"defense": [defense(**nines), defense()], "reassessment": [arbitration(**nines)]}
    )

    _, after = await appeal(model)

    assert (after.total, after.grade, after.appeal.ending, after.needs_editor) == (
        9,
        "A+",
        "accepted",
        True,
    )


@pytest.mark.parametrize(("score", "total"), [(10, 6), (4, 5.6)])
async def test_rejected_evidence_can_lower_a_score_but_not_raise_it(appeal, score, total):
    script = {
        "defense": [defense(pose_body=10)],
        "reassessment": [arbitration("rejected", pose_body=score)],
    }

    _, after = await appeal(ScriptedProvider(script))

    assert after.total == total


async def test_saying_it_again_moves_nothing(appeal):
    model = ScriptedProvider(
        {
            "defense": [
                defense("It is deliberate", pose_body=10),
                defense("It IS deliberate!", pose_body=10),
            ],
            "reassessment": [arbitration(pose_body=9), arbitration(pose_body=10)],
        }
    )

    _, after = await appeal(model)

    assert (after.dimensions["pose_body"], asked(model).count("reassessment")) == (9, 1)


async def test_a_model_that_never_agrees_stops_at_twenty_rounds_in_bounded_context(appeal):
    evidence = (hashlib.sha256(bytes(number)).hexdigest() for number in itertools.count())
    model = ScriptedProvider(
        {
            "defense": (defense(words, pose_body=10) for words in evidence),
            "reassessment": itertools.cycle(
                [arbitration("partly_upheld", pose_body=score) for score in (9.5, 5.5)]
            ),
        }
    )

    _, after = await appeal(model)

    sizes = [len(text_of(r)) for r in model.requests if r.schema["title"] == "defense"]
    assert (after.appeal.ending, len(sizes), after.needs_editor) == ("no_consensus", 20, True)
    assert max(sizes) == sizes[1]


async def test_with_the_built_in_judge_alone_it_goes_to_an_editor(appeal):
    before, after = await appeal(None)

    assert (after.total, after.appeal.ending, after.needs_editor) == (
        before.total,
        "no_model",
        True,
    )


@pytest.mark.parametrize("grounds", [" ", "x" * 2001])
async def test_an_empty_or_overlong_appeal_is_refused(appeal, grounds):
    with pytest.raises(Refused):
        await appeal(ScriptedProvider(), grounds)
