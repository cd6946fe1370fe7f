import pytest

from evaluations import services
from tests.library.conftest import verdict_of
from venus.engine import Engine
from venus.statements import Finding
from venus.testing import ScriptedProvider
from venus.verdict import Appeal


@pytest.fixture
def shown(visit):
    return lambda **query: visit.get("/progress/", query).context


def test_an_empty_page_says_what_it_needs(visit):
    assert "three of your photos" in visit.get("/progress/").text


@pytest.mark.parametrize("change", [{"judge": "Another"}, {"rubric": "2"}, {}])
def test_a_trend_never_mixes_judges_or_rubrics(add, shown, settings, change):
    add("a.jpg", 4.0)
    add("b.jpg", 5.0)
    if not change:  # Another jury may go by the same name, as a newer built-in judge does.
        settings.VENUS_ENGINE = Engine(ScriptedProvider(), builtin=settings.VENUS_ENGINE.builtin)
    add("c.jpg", 9.0, verdict=change)

    latest = shown()
    earlier = shown(jury=latest["juries"][1].key)

    assert (latest["overall"].mean, earlier["overall"].mean) == (9.0, 4.5)


def test_only_the_jurys_own_scores_count_and_a_photo_once(add, shown, editor, stranger):
    add("again.jpg", 1.0, scene=1)
    add("again.jpg", 5.0, scene=1)
    add("stand-in.jpg", 9.0, verdict={"degraded": True})
    add("theirs.jpg", 9.0, by=stranger)
    changed = add("changed.jpg", 6.0).review
    appeal = Appeal(grounds="Look.", before=6.0, rounds=1, ending="settled")
    services.verdict_append(review=changed, verdict=verdict_of(8.0, appeal=appeal), author=None)
    services.verdict_append(review=changed, verdict=verdict_of(9.0, "portrait"), author=editor)

    page = shown()

    assert (page["overall"].photos, page["overall"].mean) == (2, 5.5)
    assert [genre.key for genre in page["genres"]] == ["landscape"]


def test_plots_go_by_when_photos_were_taken_and_by_genre(add, shown):
    for month, total in ((9, 8.0), (1, 4.0), (5, 6.0)):
        add("a.jpg", total, taken=f"2024:0{month}:01 10:00:00")
    add("b.jpg", 2.0, verdict={"genre": "portrait"})

    page = shown()

    assert len(page["dimensions"]) == 5
    for trend in page["dimensions"]:
        assert "Months since January 2024" in trend.plot
        assert 'points="48.0,218.0 256.0,123.0 464.0,28.0"' in trend.plot
    assert [(t.mean, t.plot) for t in shown(genre="portrait")["dimensions"]] == [(2.0, None)] * 5


def test_a_recurring_weakness_comes_with_its_photos(add, shown):
    tilt = Finding(dimension="x", text="It leans.", kind="tilt", check="confirmed")
    for name in "abc":
        add(name, 5.0, verdict={"findings": [tilt]})
    add("level", 5.0)

    [(habit, examples)] = shown()["habits"]

    assert "3 of your last 4" in habit.text
    assert [card.photo.name for card in examples] == ["c", "b", "a"]


def test_the_first_page_explains_itself_until_there_is_a_review(visit, add):
    page = visit.get("/").text
    assert 'id="first-run"' in page
    assert "Invite people" not in page

    add("a.jpg")

    assert 'id="first-run"' not in visit.get("/").text


def test_the_best_photos_come_first(add, shown):
    cards = [add(f"{total}.jpg", total) for total in (5.0, 8.0, 6.0)]

    assert [point.review for point in shown()["best"]] == [cards[n].review_id for n in (1, 2, 0)]
