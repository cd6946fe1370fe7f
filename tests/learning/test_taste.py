import json
import pickle
from dataclasses import replace

import numpy as np
import pytest

from tests.learning.made_up import direction, embedding, evidence, liking, near, ratings
from venus import Case, Refused
from venus.learning import Evidence, Rated, Taste, fit_taste
from venus.learning.agreement import spearman
from venus.learning.fitting import _ridge
from venus.learning.teaching import most_instructive

UNSEEN = range(500, 560)


@pytest.fixture(scope="module")
def taste():
    return fit_taste(ratings(range(60)), source="scores.csv")


def test_it_predicts_photos_that_it_has_not_seen(taste):
    misses = [abs(taste.score(evidence(seed)) - liking(seed)) for seed in UNSEEN]

    assert np.mean(misses) < 0.7
    assert taste.trial.wins


def test_random_scores_seldom_win_their_trial():
    photos = [evidence(seed) for seed in range(25)]
    draws = np.random.default_rng(0).uniform(0, 10, (30, 25))

    tastes = [fit_taste(list(map(Rated, photos, scores)), source="") for scores in draws]

    assert sum(taste.trial.wins for taste in tastes) <= 1


def test_it_does_not_win_against_a_jury_that_is_right_already():
    right = [Rated(evidence(seed, total=liking(seed)), liking(seed)) for seed in range(40)]

    assert not fit_taste(right, source="").trial.wins


def test_frames_of_one_burst_do_not_vouch_for_each_other():
    scores = np.random.default_rng(1).uniform(0, 10, 20)
    bursts = [
        Rated(replace(evidence(seed), embedding=near(direction(seed), frame, 0.1)), scores[seed])
        for seed in range(20)
        for frame in range(3)
    ]

    assert fit_taste(bursts, source="").trial.taste < 0.4


def test_blind_scores_outweigh_those_given_with_the_verdict_in_view():
    contrary = [Rated(evidence(seed), 10 - liking(seed), blind=False) for seed in range(100, 140)]

    taste = fit_taste(ratings(range(40)) + contrary, source="")

    assert spearman([taste.score(evidence(s)) for s in UNSEEN], [liking(s) for s in UNSEEN]) > 0.5
    assert (taste.trial.photos, taste.fitted_on.blind, taste.fitted_on.photos) == (40, 40, 80)


def test_another_jurys_total_is_not_taken_for_that_of_the_jury_it_knows():
    photos = [evidence(seed) for seed in range(40)]
    taste = fit_taste([Rated(photo, photo.reading.total - 1) for photo in photos], source="")

    known, other = (
        [taste.score(evidence(99, total=total, jury=jury)) for total in (3, 8)]
        for jury in ("a jury", "another")
    )

    assert known == pytest.approx([2, 7], abs=0.3)
    assert other[0] == other[1]


def test_a_photo_with_no_embedding_gets_no_score(taste):
    assert taste.score(evidence(1, embedded=False)) is None


def test_without_the_image_model_it_learns_from_measurements():
    sharp = [Rated(evidence(s, embedded=False, clarity=liking(s)), liking(s)) for s in range(40)]

    taste = fit_taste(sharp, source="")

    assert taste.fitted_on.image_model is None
    assert taste.score(evidence(99, clarity=8)) == pytest.approx(8, abs=0.7)


def test_an_empty_frame_never_outscores_its_total(taste):
    liked = Evidence(evidence(1, total=1.2).reading, embedding(1, 9))
    blank = replace(liked, reading=liked.reading.model_copy(update={"blank": True}))

    assert (taste.score(liked) > 7, taste.score(blank)) == (True, 1.2)


@pytest.mark.parametrize("shape", [(12, 30), (30, 12)])
def test_the_fit_is_a_ridge_regression_whether_photos_or_columns_are_more(shape):
    random = np.random.default_rng(0)
    x = random.normal(size=shape)
    y = x[:, 0] + random.normal(size=len(x))

    fit = _ridge(x, y, np.ones(len(y)))

    left = y - x @ fit.slopes - fit.intercept
    penalties = x.T @ left / fit.slopes
    assert left.sum() == pytest.approx(0, abs=1e-8)
    assert penalties == pytest.approx(np.full(shape[1], abs(penalties[0])))


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (ratings(range(9)), "At least 10"),
        ([Rated(evidence(s), 5) for s in range(12)], "same score"),
    ],
)
def test_too_little_to_learn_from_is_refused(given, cause):
    with pytest.raises(Refused, match=cause):
        fit_taste(given, source="")


async def test_the_engine_gives_a_house_score_and_leaves_the_total_alone(taste, jury, picture):
    liked = (replace(picture, embedding=embedding(1, 9)),)

    plain = await jury().judge(Case(pictures=liked))
    tasted = await jury().judge(Case(pictures=liked, taste=taste))

    assert (plain.house_score, tasted.total) == (None, plain.total)
    assert tasted.house_score > 7


@pytest.mark.parametrize("encoding", ["ascii", "utf-8-sig", "utf-16"])
def test_the_file_is_the_same_taste_however_it_was_saved_again(taste, tmp_path, encoding):
    (tmp_path / "t").write_text(json.dumps(json.loads(taste.dumps()), sort_keys=True), encoding)

    assert Taste.load(tmp_path / "t") == taste


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: text[:5000], "cut short"),
        (lambda text: "", "not a taste file"),
        (lambda text: "[" * 100_000, "not a taste file"),
        (lambda text: pickle.dumps([1]).decode("latin-1"), "not a taste file"),
        (lambda text: text.replace('"version": 1', '"version": 2'), "another version"),
        (lambda text: text.replace('"intercept": ', '"intercept": 1'), "damaged"),
        (lambda text: text.replace('"embedding": [', '"embedding": [NaN,'), "damaged"),
        (lambda text: text.replace('"clarity"', '"charm"'), "damaged"),
    ],
)
def test_a_spoiled_file_is_refused(taste, tmp_path, spoil, cause):
    (tmp_path / "t").write_text(spoil(taste.dumps()), "latin-1")

    with pytest.raises(Refused, match=cause):
        Taste.load(tmp_path / "t")


def test_it_asks_for_one_photo_of_each_kind_that_is_not_rated_yet():
    def kind(number):
        return [replace(evidence(0), embedding=near(direction(number), n, 0.2)) for n in range(6)]

    picks = most_instructive(kind(1), kind(1) + kind(2) + kind(3) + kind(4), 2)

    assert len({pick // 6 for pick in picks} - {0}) == 2
