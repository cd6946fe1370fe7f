import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from contests import services
from contests.urls import of_one
from evaluations.learning.models import Rating
from tests.contests.conftest import judge, ranking, rows_of
from venus.testing import ScriptedProvider

SHEET = "file,title,entrant\n0.jpg,=1+1 <b>Quince,Zelda\n1.jpg,Medlar,Yusuf"


@pytest.fixture
def contest(make_contest):
    return judge(make_contest(2, SHEET))


def addresses(contest):
    """Each address under a contest, by name."""
    values = {
        "entry_id": contest.entries.get(file="0.jpg").pk,
        "editor_id": contest.editors.last().pk,
        "name": "finalize",
        "rendition": "thumb",
    }
    return {
        url.name: reverse(url.name, args=[contest.pk, *map(values.get, url.pattern.converters)])
        for url in of_one
    }


def test_an_editor_scores_blind_and_the_contest_learns_from_it(client, contest, editor):
    contest.editors.create(user=editor)
    client.force_login(editor)
    urls = addresses(contest)

    for name in ("contest-grid", "contest-score"):
        page = client.get(urls[name]).text
        assert not any(word in page for word in ("Zelda", "Quince", "0.jpg", "/reviews/"))
    client.post(urls["contest-score"], {"score": "9"})
    client.post(urls["contest-score"], {"score": "9"})

    assert "Editors gave it 9.0." in ranking(contest)["0.jpg"]["reason"]
    assert list(Rating.objects.values_list("score", "blind")) == [(9, True)]


def test_feedback_is_closed_until_release_and_shows_nothing_private(client, contest, owner):
    token = contest.entries.get(file="0.jpg").token
    urls = [
        reverse("contest-feedback", args=[token]),
        reverse("contest-feedback-image", args=[token, "display"]),
    ]

    def statuses():
        return [client.get(url).status_code for url in urls]

    services.contest_finalize(contest=contest, by=owner)
    assert statuses() == [403, 404]

    services.contest_release(contest=contest, by=owner)
    page = client.get(urls[0]).text
    assert statuses() == [200, 200]
    assert 'id="verdict"' in page
    assert not any(word in page for word in ("0.jpg", "Yusuf", "<b>Quince", str(contest.pk)))

    services.contest_reopen(contest=contest, by=owner)
    assert statuses() == [403, 404]


def test_a_title_stays_text_in_pages_and_sheets(client, contest, owner):
    client.force_login(owner)
    urls = addresses(contest)

    for name in ("contest", "contest-entries", "contest-results"):
        assert "&lt;b&gt;Quince" in client.get(urls[name]).text
        assert "<b>Quince" not in client.get(urls[name]).text
    for name in ("contest-ranked", "contest-links"):
        assert "'=1+1 <b>Quince" in [
            row["title"] for row in rows_of(client.get(urls[name]).content)
        ]
    assert rows_of(client.get(urls["contest-record"]).content)[-1]["what"] == "The jury is done."


def test_an_ambiguous_sheet_is_refused_and_the_old_one_kept(client, make_contest, owner):
    contest = make_contest(2, SHEET)
    client.force_login(owner)
    sheet = SimpleUploadedFile("new.csv", b"file,title\n0.jpg,Dawn, again")

    response = client.post(addresses(contest)["contest-register"], {"sheet": sheet}, follow=True)

    assert "Line 2 has more cells" in response.text
    assert contest.entries.get(file="1.jpg").title == "Medlar"


def test_a_model_drafts_the_brief_and_its_open_points_are_shown(client, make_contest, seat, owner):
    seat(ScriptedProvider())
    contest = make_contest(1)
    client.force_login(owner)
    asked = {"do": "draft", "words": "Photographs of water in all its forms. " * 5}

    page = client.post(addresses(contest)["contest-brief"], asked, follow=True).text

    contest.refresh_from_db()
    assert [criterion.name for criterion in contest.brief.criteria] == ["Theme", "Strength"]
    assert not contest.frozen
    assert "whether composites may enter" in page


def test_a_score_leads_to_the_next_entry_unless_someone_has_just_scored_it(client, contest):
    client.force_login(contest.organizer)
    first, second = contest.entries.order_by("position")
    pages = [reverse("contest-score", args=[contest.pk, entry.pk]) for entry in (first, second)]

    assert client.get(pages[0]).context["following"].id == second.pk
    assert client.post(pages[0], {"score": 7, "following": second.pk}).url == pages[1]
    assert client.post(pages[1], {"score": 7, "following": first.pk}).url.endswith("/next/")
