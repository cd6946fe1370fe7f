import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from evaluations import services
from evaluations.library.models import Card
from evaluations.library.views import history
from evaluations.states import State
from tests.library.conftest import conclude, embedding, verdict_of


@pytest.fixture
def shelf(add, stranger):
    add("Bay.jpg", 7.5, camera="X100", lens="23mm", taken="2024:03:01 23:59:59", note="Fog, 100%")
    add("anna.jpg", 6.0, camera="R5", taken="2025:06:01 00:00:00", verdict={"genre": "portrait"})
    add("Café 海.jpg", 4.2, camera="R5", lens="50mm", taken="2023:01:01 12:00:00")
    failed = add("dud.jpg")
    services.review_move(review=failed.review, to=State.FAILED, by=None, why="No.")
    add("Bay of a stranger.jpg", 9.0, by=stranger, camera="Leica")


def test_filters_search_and_sorts(shelf, listed):
    bay, anna, cafe, dud = "Bay.jpg", "anna.jpg", "Café 海.jpg", "dud.jpg"
    cases = [
        ({}, [dud, cafe, anna, bay]),
        ({"sort": "oldest"}, [bay, anna, cafe, dud]),
        ({"sort": "best"}, [bay, anna, cafe, dud]),
        ({"sort": "worst"}, [cafe, anna, bay, dud]),
        ({"sort": "taken"}, [dud, anna, bay, cafe]),
        ({"sort": "name"}, [anna, bay, cafe, dud]),
        ({"q": " FOG  bay "}, [bay]),
        ({"q": "CAFE\N{COMBINING ACUTE ACCENT}"}, [cafe]),
        ({"q": "海"}, [cafe]),
        ({"q": "%"}, [bay]),
        ({"q": "r5 50mm"}, [cafe]),
        ({"genre": "portrait"}, [anna]),
        ({"least": 6, "most": 7.5}, [anna, bay]),
        ({"most": 0}, []),
        ({"camera": "R5", "sort": "best"}, [anna, cafe]),
        ({"lens": "23mm"}, [bay]),
        ({"since": "2024-03-01", "until": "2024-03-01"}, [bay]),
        ({"since": "0001-01-01", "until": "9999-12-31"}, [dud, cafe, anna, bay]),
        ({"state": "failed"}, [dud]),
        ({"page": "x"}, [dud, cafe, anna, bay]),
    ]

    assert [(query, listed(**query)) for query, _names in cases] == cases


def test_an_unreadable_filter_is_named_and_matches_nothing(shelf, visit):
    for query in ({"least": "high"}, {"since": "spring"}, {"q": "a\0"}, {"genre": "x"}):
        response = visit.get("/history/", query)

        assert "errorlist" in response.text
        assert response.context["tiles"] == []


def test_only_the_owners_cameras_are_offered(shelf, visit):
    page = visit.get("/history/").text

    assert '<option value="X100">' in page
    assert "Leica" not in page


def test_a_card_follows_an_editors_change(add, listed, editor):
    card = add("a.jpg", 5.0)

    services.verdict_append(review=card.review, verdict=verdict_of(8.0, "portrait"), author=editor)

    assert listed(least=8, genre="portrait") == ["a.jpg"]


def test_it_takes_the_same_queries_however_long_it_is(add, visit, listed, monkeypatch):
    monkeypatch.setattr(history, "PAGE_SIZE", 6)
    counts = []
    for batch in ([0, 1], range(2, 10)):
        for frame in batch:
            add(f"{frame}.jpg", 5.0, scene=frame // 2, frame=frame, taken="2024:01:01 10:00:00")
            add(f"running-{frame}.jpg")
        with CaptureQueriesContext(connection) as queries:
            visit.get("/history/")
        counts.append(len(queries))

    assert counts[0] == counts[1]
    assert len({name for page in (1, 2, 3) for name in listed(page=page)}) == 15


def test_captions_are_asked_for_until_the_review_ends(add, visit):
    card = add("a.jpg")
    assert "every 1s" in visit.get("/history/captions/", {"cards": card.pk}).text

    conclude(card.review, verdict_of(6.4))

    caption = visit.get("/history/captions/", {"cards": card.pk}).text
    assert "6.4" in caption
    assert "every 1s" not in caption


def test_a_verdict_may_land_between_reading_a_card_and_its_review(add, visit):
    card = add("a.jpg")
    conclude(card.review, verdict_of(6.4))
    card.save()  # As it was before.

    caption = visit.get("/history/captions/", {"cards": card.pk}).text

    assert "6.4" in caption
    assert "every 1s" in caption


def test_more_like_this_ranks_own_photos_once_each(add, listed, stranger, visit):
    model = add("model.jpg", 5.0, scene=1, look=embedding(1))
    add("model.jpg", 5.0, scene=1, look=embedding(1))
    add("far.jpg", 8.0, look=embedding(2))
    for _ in range(2):
        add("near.jpg", 5.0, scene=3, look=embedding(1, away=0.2))
    add("middling.jpg", 5.0, look=embedding(1, away=0.8))
    add("unseen.jpg", 5.0)
    theirs = add("theirs.jpg", 5.0, by=stranger, look=embedding(1))

    assert listed(like=model.review_id) == ["near.jpg", "middling.jpg", "far.jpg"]
    assert listed(like=model.review_id, least=7) == ["far.jpg"]
    assert visit.get("/history/", {"like": theirs.review_id}).status_code == 404


def test_without_the_image_model_nothing_is_offered_as_alike(add, visit, listed):
    card = add("a.jpg", 5.0)

    assert "More like this" not in visit.get("/history/").text
    assert listed(like=card.review_id) == []


def frame(add, number, total=None, *, second=None, scene=1, camera="R5"):
    taken = f"2024:01:01 10:00:{2 * number if second is None else second:02}"
    return add(f"{number}.jpg", total, scene=scene, frame=number, camera=camera, taken=taken)


@pytest.mark.parametrize("order", [(0, 1, 2), (0, 2, 1), (1, 2, 0)])
def test_a_burst_has_its_best_frame_on_top_whichever_verdict_comes_first(add, listed, order):
    cards = [frame(add, number) for number in range(3)]
    for number in order:
        conclude(cards[number].review, verdict_of([6.0, 7.0, 5.0][number]))

    assert listed() == ["1.jpg"]
    burst = Card.objects.get(pk=cards[0].pk).burst
    assert listed(burst=burst, sort="best") == ["1.jpg", "0.jpg", "2.jpg"]


def test_no_frame_is_lost_under_a_burst(add, listed, visit):
    frame(add, 0, 6.0)
    best = frame(add, 1, 7.0)
    frame(add, 2, 6.0)
    frame(add, 3)

    assert listed() == ["3.jpg", "1.jpg"]
    assert "Burst of 3" in visit.get("/history/").text
    assert listed(most=6.5) == ["2.jpg", "0.jpg"]
    services.review_delete(review=best.review)
    assert listed() == ["3.jpg", "2.jpg"]


def test_a_burst_needs_one_camera_one_moment_and_one_scene(add, listed):
    frame(add, 0, 6.0)
    frame(add, 0, 6.1)
    frame(add, 1, 6.0, second=0, camera="X100")
    frame(add, 2, 6.0, second=0, scene=2)
    frame(add, 3, 6.0, second=3)
    add("no clock.jpg", 6.0, scene=1, frame=4)
    add("none either.jpg", 6.0, scene=1, frame=5)

    assert len(listed()) == 7


def test_a_review_links_to_its_owners_next_and_last(add, visit, stranger):
    older, _, middle, newer = add("a", 5.0), add("b", 5.0, by=stranger), add("c", 5.0), add("d")

    page = visit.get(middle.review.get_absolute_url()).text

    assert re.findall(r'rel="(?:prev|next)" href="/reviews/(.*?)/"', page) == [
        str(newer.review_id),
        str(older.review_id),
    ]
