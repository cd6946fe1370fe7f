import pytest
from PIL import Image

from tests.judge.spoiling import blurred, exposed, noisy, picture_of
from venus.case import Case
from venus.genres import GENRES
from venus.jurors.base import Attempt
from venus.statements import Challenge, Finding, Objection, Proposal
from venus.tasks import Advise, Arbitrate, Dispute, Outcome, Reconsider, Write
from venus.text import Phrase

SPORTS = list(GENRES["sports"].dimensions)


@pytest.fixture(scope="module")
def pictures(sample):
    """A good photo, one with three faults, and one with only a reservation."""
    good = sample("football", 600)
    spoiled = noisy(exposed(blurred(good, 4), 0.5), 8)
    return [picture_of(image) for image in (good, spoiled, sample("evening-path", 600))]


def by_a_model(score=7.0, findings=(), estimates=()):
    scores = dict.fromkeys(SPORTS, score)
    return Proposal(subtype="action", scores=scores, findings=findings, estimates=estimates)


async def ask(engine, task, picture):
    return await engine.builtin.answer(task, Case(pictures=(picture,)), Attempt.unheard())


@pytest.mark.parametrize("genre", GENRES)
def test_quick_standard_and_a_comparison_agree_in_every_genre(measuring, pictures, genre):
    alone = [measuring.review_sync(picture, genre=genre) for picture in pictures]
    quick = [measuring.review_sync(picture, genre=genre, depth="quick") for picture in pictures]
    compared = measuring.review_sync(pictures, genre=genre, group="compare")

    assert [v.dimensions for v in quick] == [v.dimensions for v in alone]
    assert {p.index: p.score for p in compared.ranking} == dict(enumerate(v.total for v in alone))
    assert {finding.photo for finding in compared.findings} == {0, 1, 2}
    assert {f.kind for f in alone[1].findings} >= {"soft_focus", "underexposed", "noise"}
    assert all(1 <= len(verdict.fixes) <= 4 for verdict in alone)


def test_every_sentence_is_stored_as_a_key_and_values(measuring, pictures):
    verdict = measuring.review_sync(pictures, group="joint", photo_notes=True)

    texts = [verdict.critique, verdict.summary, *(note.comment for note in verdict.photo_notes)]
    texts += [item.text for item in verdict.findings + verdict.fixes]
    texts += [argument.reason for argument in verdict.arguments]
    assert all(isinstance(text, Phrase) for text in texts)


def test_a_series_is_told_which_photo_stands_apart(measuring, sample):
    names = ["football", "racehorse", "football"]
    even = [sample(name, 500) for name in names]

    together = measuring.review_sync(even, group="joint", genre="sports")
    apart = measuring.review_sync([*even, even[0].convert("L")], group="joint", genre="sports")

    assert "close in brightness" in together.summary
    assert [f.photo for f in apart.findings if "black and white, which" in f.text] == [3]
    assert apart.total < together.total


@pytest.mark.parametrize(
    ("size", "color"),
    [((1, 1), "red"), ((900, 600), "black"), ((900, 600), "white"), ((3000, 2), "gray")],
)
def test_a_blank_picture_scores_low_and_says_why(measuring, size, color):
    verdict = measuring.review_sync(Image.new("RGB", size, color))

    assert max(verdict.total, verdict.technical) < 2
    assert "one flat tone" in verdict.critique


def test_a_thumbnail_scores_low(measuring, sample):
    verdict = measuring.review_sync(sample("slot-canyon", 40))

    assert verdict.total < 3.5
    assert "too small" in verdict.critique


def test_without_the_image_model_it_says_so(measuring, pictures):
    verdict = measuring.review_sync(pictures[0])

    assert "measurements alone" in verdict.judge
    assert "measurements alone" in verdict.critique
    assert verdict.genre_unsure


@pytest.mark.parametrize(
    ("check", "asked", "decision", "score"),
    [
        ("confirmed", 5, "upheld", 5),
        ("confirmed", 0, "partly_upheld", 3.5),
        ("judgement", 9, "partly_upheld", 8),
        ("contradicted", 2, "rejected", 7),
    ],
)
async def test_it_rules_on_a_models_challenge(measuring, pictures, check, asked, decision, score):
    finding = Finding(dimension=SPORTS[0], text="soft {face}", check=check)
    objection = Objection(challenges=[Challenge(target=SPORTS[0], finding=finding, score=asked)])
    task = Arbitrate(genre="sports", proposal=by_a_model(), objection=objection)

    [ruling] = (await ask(measuring, task, pictures[0])).rulings

    assert (ruling.decision, ruling.score) == (decision, score)


async def test_it_does_not_charge_again_for_a_fault_that_a_model_weighed(measuring, sample):
    picture = picture_of(blurred(sample("football", 600), 3))
    seen = Finding(dimension=SPORTS[3], text="blurred", kind="soft_focus", check="confirmed")

    missed = await ask(measuring, Dispute(genre="sports", proposal=by_a_model(0.2)), picture)
    weighed = await ask(measuring, Dispute(genre="sports", proposal=by_a_model(4, [seen])), picture)

    assert [(c.finding.kind, c.score) for c in missed.challenges] == [("soft_focus", 0)]
    assert weighed.challenges == []


async def test_it_writes_up_a_models_debate_without_adding_to_it(measuring, pictures):
    finding = Finding(dimension=SPORTS[3], text="grainy {sky}", kind="noise", check="confirmed")
    outcome = Outcome(
        genre="sports", subtype="action", scores=by_a_model().scores, findings=[finding]
    )

    prose = await ask(measuring, Write(outcome=outcome, topic="weaknesses"), pictures[1])
    advice = await ask(measuring, Advise(outcome=outcome), pictures[1])

    assert prose.text.startswith("grainy {sky}.")
    assert "underexposed" not in prose.text
    assert "noise reduction" in advice.fixes[0].text


async def test_a_photographers_habit_reaches_the_advice_and_not_the_scores(measuring, pictures):
    habit = "Noise showed in 4 of your last 9 photos."

    plain = await measuring.judge(Case(pictures=(pictures[1],)))
    known = await measuring.judge(Case(pictures=(pictures[1],), habits=(habit,)))

    assert habit in [fix.text for fix in known.fixes]
    assert known.dimensions == plain.dimensions


async def test_a_reviewer_yields_to_measurement_but_not_to_opinion(measuring, pictures):
    fault = Finding(dimension=SPORTS[3], text="blurred", kind="soft_focus", check="confirmed")

    async def moved(other):
        task = Reconsider(genre="sports", own=by_a_model(8), others=[other], targets=SPORTS[:1])
        return (await ask(measuring, task, pictures[1])).scores

    assert await moved(by_a_model(3, [fault])) == {SPORTS[0]: 3}
    assert await moved(by_a_model(3)) == {}
