import re

import pytest
from django.urls import reverse
from PIL import Image

from evaluations import services
from evaluations.library.models import Card
from evaluations.models import Review
from tests.judge.conftest import seeing
from tests.judge.spoiling import blurred, exposed, noisy, saved, tilted
from tests.library.conftest import conclude, embedding, verdict_of
from tests.needs import shared
from uploads.services import photo_from_bytes
from venus.statements import Finding

__all__ = ["seeing"]


@pytest.fixture
def good():
    image = Image.open(shared("quality") / "sample/images/football.jpg").convert("RGB")
    image.thumbnail((800, 800))
    return image


@pytest.fixture
def retake(queued, owner, visit, run, seat):
    """Has the built-in judge review one picture, and another as its retake."""
    seat(None)

    def retake(before, after):
        first, second = (photo_from_bytes(owner=owner, data=saved(i)) for i in (before, after))
        earlier = run(services.review_start(by=owner, photos=[first], note="Mine").review)
        visit.post(reverse("retake", args=[earlier.pk]), {"photos": second.pk})
        later = run(Review.objects.get(frames__photo=second))
        assert (later.genre, later.note) == (earlier.version.genre, "Mine")
        return visit.get(later.get_absolute_url()).text

    return retake


def outcomes(page):
    return {name: how for how, name in re.findall(r'data-outcome="(\w+)">\s*<b>(.*?)</b>', page)}


def test_the_report_says_what_was_mended(retake, good):
    page = retake(blurred(good, 4), good)

    assert outcomes(page) == {"Soft focus": "mended"}
    assert 'class="shifts"' in page


def test_a_fault_that_only_the_scene_shows_remains(retake, good, seeing, settings):
    settings.VENUS_ENGINE = seeing

    assert outcomes(retake(tilted(good, -7), tilted(good, -7.2))) == {"A tilt": "remains"}


def test_what_remains_and_what_is_new_are_told_apart(retake, good):
    page = retake(exposed(good, 0.2), noisy(exposed(good, 0.2), 14))

    assert outcomes(page) == {"Underexposure": "remains", "Noise": "new"}


def link(visit, later, earlier):
    return visit.post(
        reverse("retake-link", args=[later.review_id, earlier.review_id]), follow=True
    )


def test_a_jurys_silence_or_opinion_mends_nothing(queued, owner, visit, good):
    findings = [
        Finding(dimension="x", text="Dark.", kind="underexposed", check="confirmed"),
        Finding(dimension="x", text="Perhaps noisy.", kind="noise"),
        Finding(dimension="x", text="A dull pose."),
    ]
    cards = []
    for gain, found in ((0.2, findings), (0.21, [])):
        photo = photo_from_bytes(owner=owner, data=saved(exposed(good, gain)))
        review = services.review_start(by=owner, photos=[photo]).review
        conclude(review, verdict_of(5.0, findings=found))
        cards.insert(0, review.card)

    assert outcomes(link(visit, *cards).text) == {"Underexposure": "remains"}


@pytest.mark.parametrize("other", [{"judge": "Another"}, {"rubric": "2"}, {"genre": "portrait"}])
def test_unlike_scores_are_not_compared(add, visit, other):
    earlier, later = add("a.jpg", 5.0), add("b.jpg", 8.0, verdict=other)

    page = link(visit, later, earlier).text

    assert "Scores are compared only" in page
    assert 'class="shifts"' not in page


def test_the_same_scene_is_suggested_until_it_is_answered(add, visit, stranger):
    add("theirs.jpg", 5.0, by=stranger, look=embedding(1))
    add("other.jpg", 5.0, look=embedding(1, away=0.6))
    earlier = add("earlier.jpg", 5.0, look=embedding(1, away=0.2))
    later = add("later.jpg", 6.0, look=embedding(1))
    page = visit.get(later.review.get_absolute_url()).text
    assert re.findall(r"new edit of (.*)\?", page) == ["earlier.jpg"]

    page = visit.post(reverse("retake-unlink", args=[later.review_id]), follow=True).text

    assert "new edit of" not in page
    link(visit, later, earlier)
    assert "Followed by later.jpg" in visit.get(earlier.review.get_absolute_url()).text


def test_a_merely_similar_photo_or_one_sent_together_is_not_suggested(add, visit):
    add("similar.jpg", 5.0, look=embedding(1, away=0.4))
    together = [add(f"{n}.jpg", look=embedding(1)) for n in range(2)]
    for card in together:
        conclude(card.review, verdict_of(5.0))

    assert "new edit of" not in visit.get(together[1].review.get_absolute_url()).text


def test_a_similar_photo_with_the_same_layout_is_suggested(add, visit):
    add("earlier.jpg", 5.0, scene=1, look=embedding(1, away=0.4))
    later = add("later.jpg", 5.0, scene=1, frame=1, look=embedding(1))

    assert "new edit of earlier.jpg" in visit.get(later.review.get_absolute_url()).text


def test_a_retake_is_one_other_and_later_photo_of_the_owners(add, visit, stranger):
    first, second = add("a.jpg", 5.0), add("b.jpg", 5.0)
    url = reverse("retake", args=[second.review_id])
    theirs = add("theirs.jpg", 5.0, by=stranger)

    assert "the same file" in visit.post(url, {"photos": second.photo_id}).text
    assert "Choose one photo" in visit.post(url, {"photos": theirs.photo_id}).text
    assert "reviewed before" in link(visit, first, second).text
    assert Review.objects.count() == 3
    assert not Card.objects.exclude(earlier=None).exists()


def test_a_new_edit_leaves_the_burst_and_outlives_its_original(add, visit, listed):
    same = {"scene": 1, "taken": "2024:01:01 10:00:00"}
    earlier, later = add("a.jpg", 5.0, **same), add("a-edit.jpg", 6.0, frame=1, **same)

    link(visit, later, earlier)
    assert listed() == ["a-edit.jpg", "a.jpg"]
    services.review_delete(review=earlier.review)

    assert "Since the earlier photo" not in visit.get(later.review.get_absolute_url()).text
    assert listed() == ["a-edit.jpg"]
