"""A house's taste: ratings, refits, versions and the editors' page."""

import pytest
from django.urls import reverse
from django.utils import timezone

from evaluations.editors.selectors import open_items
from evaluations.learning import services
from evaluations.learning.models import Example, House, Rating, TasteVersion
from evaluations.learning.selectors import house_scores, live_taste, most_instructive, rated_photos
from evaluations.learning.services import tastes
from tests.learning.made_up import embedding, liking
from uploads.services import photo_delete
from venus.learning import Taste
from venus.testing import ScriptedProvider

PAGE = "admin:learning_tasteversion_changelist"
ENOUGH = 12


@pytest.fixture(autouse=True)
def few_are_enough(monkeypatch):
    monkeypatch.setattr(tastes, "FEWEST_RATED", ENOUGH)


@pytest.fixture
def rate(reviewed, editor):
    def rate(seeds, score=liking, **asked):
        reviews = [reviewed(embedding(s, liking(s)), depth="quick", **asked) for s in seeds]
        for seed, review in zip(seeds, reviews, strict=True):
            services.rating_record(review=review, by=editor, score=score(seed), blind=True)
        return reviews

    return rate


def refit_when_due():
    House.objects.exclude(due_at=None).update(due_at=timezone.now())
    services.tastes_refit_due()


def test_a_decision_counts_by_its_blind_score(model, reviewed, decide, editor):
    review = reviewed(embedding(1))

    decide(review, blind=3.0, pose_body=9.0, reason="On reflection.")
    services.rating_record(review=review, by=editor, score=8, blind=False)

    assert [(rated.score, rated.blind) for rated in rated_photos("")] == [(3.0, True)]


def test_a_taste_goes_live_scores_new_reviews_and_can_be_rolled_back(
    rate, reviewed, desk, tmp_path
):
    before = rate(range(ENOUGH - 1))[0]
    refit_when_due()
    assert live_taste("") is None

    rate([ENOUGH])
    refit_when_due()
    first = live_taste("")
    liked, disliked = (reviewed(embedding(99, n)) for n in (9, 1))
    given = liked.version.verdict.house_score
    assert given > disliked.version.verdict.house_score + 3
    assert House.objects.get().due_at is None

    rate(range(20, 24))
    refit_when_due()
    assert live_taste("").fitted_on.photos == ENOUGH + 4
    assert "Version 2 is live" in desk.get(reverse(PAGE)).text

    desk.post(reverse(PAGE), {"do": "restore 1"})
    rate(range(24, 28))
    refit_when_due()
    assert (live_taste(""), TasteVersion.objects.count()) == (first, 3)
    (tmp_path / "t").write_bytes(desk.get(reverse(PAGE), {"download": 1}).content)
    assert Taste.load(tmp_path / "t") == first

    desk.post(reverse(PAGE), {"do": "release"})
    refit_when_due()
    assert live_taste("").fitted_on.photos == ENOUGH + 8
    assert before.versions.get().verdict.house_score is None
    assert liked.versions.get().verdict.house_score == given


def test_a_version_that_loses_is_kept_but_never_live(rate, desk):
    rate(range(ENOUGH + 4))
    first = services.taste_refit(batch="")
    rate(range(30, 42), score=lambda seed: 10 - liking(seed))

    second = services.taste_refit(batch="")
    desk.post(reverse(PAGE), {"do": "restore 2"})

    assert (first.won, second.won) == (True, False)
    assert live_taste("") == first.taste


def test_a_contest_has_its_own_taste_and_all_its_entries_are_scored_by_it(rate, reviewed, desk):
    early = reviewed(embedding(90, 9), batch="spring")
    lost = reviewed(embedding(91, 5), batch="spring")
    Example.objects.filter(pk=lost.pk).delete()
    rate(range(ENOUGH), batch="spring")
    assert house_scores("spring") == {}

    refit_when_due()
    late = reviewed(embedding(92, 1), batch="spring")

    scores = house_scores("spring")
    assert len(scores) == ENOUGH + 3
    assert scores[early.pk] > scores[lost.pk] > scores[late.pk]
    assert set(most_instructive("spring", 5)) == {early.pk, lost.pk, late.pk}
    assert live_taste("") is live_taste("autumn") is None
    desk.post(f"{reverse(PAGE)}?batch=spring", {"do": "off"})
    assert house_scores("spring") == {}


def test_deleting_a_rated_photo_calls_for_a_refit(rate):
    [review] = rate([1])
    refit_when_due()

    photo_delete(photo=review.photos[0])

    assert not Rating.objects.exists()
    assert House.objects.get().due_at is not None


def test_a_rating_that_arrives_during_a_refit_gets_one_of_its_own(rate, monkeypatch):
    rate([1])
    monkeypatch.setattr(tastes, "taste_refit", lambda batch: rate([2]))

    refit_when_due()

    assert House.objects.get().due_at is not None


def test_editors_are_offered_a_handful_of_unrated_photos(seat, rate, reviewed, desk):
    seat(ScriptedProvider())
    [rated] = rate([0])
    entry = reviewed(embedding(1), batch="spring")
    for seed in range(2, 8):
        reviewed(embedding(seed))

    for _ in range(2):
        desk.post(reverse(PAGE), {"do": "teach"})

    assert [item.reason_keys for item in open_items()] == ["teaches"] * 5
    assert not open_items().filter(review__in=[rated, entry]).exists()


def test_the_page_says_what_a_new_site_needs(desk):
    assert "No taste is live" in desk.get(reverse(PAGE)).text
