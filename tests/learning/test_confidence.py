"""The signs in the built-in judge's evidence. Whether they predict error is for the benchmark."""

from dataclasses import replace

from tests.learning.made_up import direction, unit
from venus import Case
from venus.jurors.builtin import likeness
from venus.testing import ScriptedProvider


async def judged(engine, picture, *, depth="standard", **leanings):
    embedding = direction(1) + sum(
        amount * unit(likeness.directions()[name]) for name, amount in leanings.items()
    )
    seen = replace(picture, embedding=unit(embedding))
    return await engine.judge(Case(pictures=(seen,), genre="portrait", depth=depth))


def weight_of(words, verdict):
    return sum(doubt.weight for doubt in verdict.doubts if words in doubt.text)


async def test_appeal_that_technique_does_not_bear_out_is_doubted(jury, picture):
    verdict = await judged(jury(), picture, appeal=0.5, quality=-0.5)

    assert verdict.total > verdict.technical + 2
    assert weight_of("point different ways", verdict) >= 0.08


async def test_a_score_that_goes_against_the_subject_is_doubted_more(jury, picture):
    hard, pleasant = [await judged(jury(), picture, appeal=0.3, subject=s) for s in (-0.4, 0)]

    assert weight_of("subject", hard) > weight_of("subject", pleasant)


async def test_borderline_technique_is_doubted_and_clear_cases_are_not(jury, picture):
    verdicts = [await judged(jury(), picture, quality=n / 20) for n in range(-16, 17, 2)]

    doubted = [v.technical for v in verdicts if weight_of("neither clearly sound", v)]

    assert verdicts[0].technical < 3 < min(doubted) < max(doubted) < 6.6 < verdicts[-1].technical


async def test_a_model_is_not_doubted_for_the_built_in_judges_evidence(jury, picture):
    verdict = await judged(jury(ScriptedProvider()), picture, appeal=0.5, quality=-0.5)

    assert {doubt.cause for doubt in verdict.doubts} <= {"gap", "dissent"}


async def test_the_built_in_judge_is_no_less_sure_alone(jury, picture):
    verdict = await judged(jury(), picture, depth="quick")

    assert "no_debate" not in {doubt.cause for doubt in verdict.doubts}
