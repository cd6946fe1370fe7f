import csv
import io
import zipfile

import pytest

from evaluations import services
from evaluations.library.exports import stars_of
from evaluations.library.views import selection
from evaluations.models import Review
from evaluations.states import State
from tests.library.conftest import conclude, downloaded, verdict_of
from uploads.models import Photo


@pytest.fixture
def act(visit):
    def act(action, *cards, query="", **more):
        data = {"action": action, "cards": [card.pk for card in cards], **more}
        return visit.post(f"/history/selection/{query}", data, follow=True)

    return act


def rows_of(response):
    return list(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig"))))


def test_the_sheet_has_the_ticked_reviews_and_runs_no_formula(add, act, stranger):
    card = add("=1+1.jpg", 7.2, camera="R5", taken="2024:03:01 09:30:00", note="@home, 海")
    add("unticked.jpg", 5.0)

    [row] = rows_of(act("sheet", card, add("theirs.jpg", 5.0, by=stranger)))

    assert (row["file"], row["note"]) == ("'=1+1.jpg", "'@home, 海")
    assert (row["total"], row["stars"], row["taken"]) == ("7.2", "4", "2024-03-01 09:30:00")
    assert row["link"] == f"http://testserver/reviews/{card.review_id}/"


def test_a_group_is_one_row_that_names_its_files(add, act, owner):
    photos = [add(name).photo for name in ("a.jpg", "b.jpg")]
    group = services.review_start(by=owner, photos=photos, group="compare").review

    [row] = rows_of(act("sheet", group.card))

    assert (row["file"], row["total"], row["taken"]) == ("a.jpg; b.jpg", "", "")


def test_select_all_keeps_to_the_filter_and_to_what_the_page_knew(add, act):
    add("good.jpg", 8.0)
    add("better.jpg", 9.0)
    known = add("poor.jpg", 3.0)
    add("since.jpg", 8.5)

    rows = rows_of(act("sheet", query="?least=7&sort=best", through=known.pk))

    assert [row["file"] for row in rows] == ["better.jpg", "good.jpg"]
    assert "Select some reviews" in act("delete", query="?least=x", through=known.pk).text


def test_stars_rise_with_the_total():
    assert [stars_of(total) for total in (0, 4.9, 5, 6, 7, 7.9, 8, 10)] == [1, 1, 2, 3, 4, 4, 5, 5]


def test_stars_go_by_the_latest_review_and_pick_the_best_frame(add, act):
    burst = {"scene": 1, "taken": "2024:01:01 10:00:00"}
    cards = [add("a.jpg", 8.0, **burst), add("b.jpg", 6.0, frame=1, **burst), add("running.jpg")]
    cards += [add("c.jpg", total, scene=2) for total in (9.0, 5.0)]
    assert "Stars for 3 photos" in act("stars", *cards).text

    response = act("stars", *cards, program="darktable")

    archive = zipfile.ZipFile(io.BytesIO(b"".join(downloaded(response))))
    a, b, c = (archive.read(f"{name}.jpg.xmp").decode() for name in "abc")
    assert len(archive.namelist()) == 4
    assert ('Rating="5"' in a, 'pick="1"' in a) == (True, True)
    assert ('Rating="3"' in b, "pick=" in b) == (True, False)
    assert 'Rating="2"' in c


@pytest.mark.parametrize("photos", [{}, {"photos": "on"}])
def test_deleting_asks_first(add, act, stranger, photos):
    cards = [add("a.jpg", 5.0), add("theirs.jpg", 5.0, by=stranger)]
    add("kept.jpg", 5.0)

    asked = act("delete", *cards)
    assert "Delete 1 review?" in asked.text
    assert Review.objects.count() == 3
    act("delete", *cards, agreed=asked.context["agreed"], **photos)

    assert {review.photos[0].name for review in Review.objects.all()} == {"theirs.jpg", "kept.jpg"}
    assert Photo.objects.count() == (2 if photos else 3)


def test_what_comes_to_match_after_the_question_is_not_deleted(add, act):
    running = add("running.jpg")
    everything = {"query": "?most=4", "through": add("poor.jpg", 3.0).pk}
    asked = act("delete", **everything)
    conclude(running.review, verdict_of(2.0))

    response = act("delete", **everything, agreed=asked.context["agreed"])

    assert "The selection has changed" in response.text
    assert Review.objects.count() == 2


def test_cancel_and_retry_touch_only_those_that_they_fit(add, act, listed):
    cards = [add("done.jpg", 5.0), add("running.jpg")]

    act("cancel", *cards)
    assert listed(state="canceled") == ["running.jpg"]
    act("retry", *cards)

    assert listed(state="running") == ["running.jpg"]
    assert Review.objects.get(pk=cards[0].review_id).state == State.FINALIZED
    assert "None of those has failed" in act("retry", *cards).text


def test_review_again_fills_the_form_up_to_a_limit(add, act, monkeypatch):
    cards = [add("a.jpg", 5.0), add("b.jpg", 5.0)]
    assert {photo.name for photo in act("again", *cards).context["photos"]} == {"a.jpg", "b.jpg"}

    monkeypatch.setattr(selection, "MOST_AGAIN", 1)

    assert "Select at most 1 reviews" in act("again", *cards).text


def test_a_garbled_selection_is_refused(visit):
    for data in ({"action": "x"}, {"action": "sheet", "cards": "9" * 30}):
        assert visit.post("/history/selection/", data).status_code == 400
