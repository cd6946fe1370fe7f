import json
import re
from dataclasses import replace
from uuid import uuid4

import pytest
from django.template.loader import render_to_string
from django.urls import reverse

from evaluations import urls
from evaluations.display.plates import Plate, camera_settings
from evaluations.display.report import Report
from evaluations.models import Review
from uploads.models import Photo
from venus.errors import Misconfigured
from venus.imaging.metadata import Metadata
from venus.providers import Thought
from venus.testing import ScriptedProvider, scripted_reply

MARKUP = '<script>alert("x")</script>'
REVIEW_ROUTES = [route.name for route in urls.urlpatterns if "review_id" in str(route.pattern)]


def page_of(visit, review):
    return visit.get(review.get_absolute_url()).text


def test_the_upload_page_says_who_judges_and_where_the_photo_goes(visit, seat):
    assert "No photo is sent" in visit.get("/").text

    seat(ScriptedProvider())

    page = visit.get("/").text
    assert "Who judges: scripted" in page
    assert "sent to the model" in page


def test_one_photo_leads_to_its_review(visit, photo):
    response = visit.post("/", {"photos": photo.pk, "group": "compare", "genre": "sports"})

    review = Review.objects.get()
    assert response.url == review.get_absolute_url()
    assert (review.group, review.genre, review.depth) == ("", "sports", "standard")


def test_several_photos_get_a_review_each(visit, photo, owner, make_photo):
    response = visit.post("/", {"photos": [photo.pk, make_photo(owner, 1).pk]})

    assert response.url == reverse("history")
    assert Review.objects.count() == 2


def test_a_group_keeps_its_order(visit, queued, owner, make_photo):
    photos = sorted((make_photo(owner, seed) for seed in range(3)), key=lambda p: -p.pk.int)

    visit.post("/", {"photos": [photo.pk for photo in photos], "group": "joint"})

    assert Review.objects.get().photos == photos


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ({"note": "Calm" + "." * 2000}, "at most 2,000 characters"),
        ({"note": "Calm\0"}, "Null characters"),
        ({"genre": "selfie"}, "selfie is not one of"),
        ({"depth": "deep"}, "deep is not one of"),
    ],
)
def test_bad_input_is_named_and_keeps_what_was_typed(visit, photo, bad, message):
    page = visit.post("/", {"photos": photo.pk, "note": "Calm"} | bad).text

    assert message in page
    assert re.search(r"<textarea[^>]*>\s*Calm", page)
    assert f'name="photos" value="{photo.pk}"' in page
    assert not Review.objects.exists()


def test_a_note_at_the_limit_may_have_line_breaks(visit, photo):
    visit.post("/", {"photos": photo.pk, "note": "a\r\n" * 999 + "ab"})

    assert len(Review.objects.get().note) == 2000


def test_photos_that_are_not_there_are_named(visit, queued, stranger, make_photo):
    assert "Choose a photo first" in visit.post("/", {}).text
    for missing in (uuid4(), "nonsense", make_photo(stranger).pk):
        page = visit.post("/", {"photos": missing}).text
        assert "no longer here" in page
        assert str(missing) not in page


def test_eleven_photos_are_too_many_for_a_group(visit, queued, owner, make_photo):
    photos = [make_photo(owner, seed).pk for seed in range(11)]

    assert "2 to 10 photos, not 11" in visit.post("/", {"photos": photos, "group": "joint"}).text


def test_the_verdict_exists_only_once_it_is_reached(visit, start, run):
    review = start()
    waiting = page_of(visit, review)
    done = page_of(visit, run(review))

    assert 'id="stages"' in waiting
    assert 'id="verdict"' not in waiting
    assert 'id="stages"' in done
    assert 'id="verdict"' in done


def test_the_report_shows_the_whole_verdict(visit, finished):
    page, verdict = page_of(visit, finished), finished.version.verdict

    said = [
        f"<b>{verdict.total}</b>",
        *(finding.text for finding in verdict.findings),
        *(fix.text for fix in verdict.fixes),
        *(argument.reason for argument in verdict.arguments),
        *verdict.critique.split("\n\n"),
        f"{verdict.usage.output_tokens:,} out",
    ]
    assert [text for text in said if text.lower() not in page.lower()] == []
    assert page.count('id="mark-') == page.count('id="finding-') == len(verdict.findings) > 0
    assert "style=" not in page


def test_asking_again_says_that_the_verdict_was_stored(visit, finished, photo):
    assert "asked for this before" in visit.post("/", {"photos": photo.pk}, follow=True).text


def test_an_unsure_genre_is_corrected_in_one_request(visit, start, seat, run):
    seat(ScriptedProvider({"genre": [{"genre": "portrait", "confidence": 0.2}]}))
    review = run(start(note="Calm."))
    assert "Genre unsure" in page_of(visit, review)

    response = visit.post(reverse("review-repeat", args=[review.pk]), {"genre": "sports"})

    corrected = Review.objects.get(genre="sports")
    assert (response.url, corrected.note) == (corrected.get_absolute_url(), "Calm.")
    assert "Genre unsure" not in page_of(visit, run(corrected))


def test_a_degraded_verdict_says_so_and_why(visit, start, seat, run):
    seat(ScriptedProvider({"proposal": ["Not JSON."] * 3}))

    page = page_of(visit, run(start()))

    assert "the built-in judge stood in" in page
    assert 'id="incidents"' in page


def test_a_failure_shows_its_reason_and_a_retry(visit, start, seat, run):
    seat(ScriptedProvider({"objection": [Misconfigured("The key is wrong.")]}))
    review = run(start())

    for page in (page_of(visit, review), visit.get(reverse("history")).text):
        assert "The key is wrong." in page
        assert reverse("review-retry", args=[review.pk]) in page
        assert not re.search(r'class="[^"]*(active|speaking)', page)


class Thinking(ScriptedProvider):
    async def stream(self, request):
        yield Thought(f"They wrote: my secret. {MARKUP}")
        async for chunk in super().stream(request):
            yield chunk


def test_markup_stays_text(visit, start, seat, run, photo):
    marked = json.dumps(MARKUP)[1:-1]
    seat(Thinking(reply=lambda prompt: scripted_reply(prompt).replace("light from", marked)))
    Photo.objects.update(name=MARKUP, metadata={"lens": MARKUP})

    page = page_of(visit, run(start(note=MARKUP))) + visit.get(reverse("history")).text

    assert "<script>alert" not in page
    assert page.count("&lt;script&gt;") > 8


@pytest.mark.parametrize("group", [None, "joint", "compare"])
def test_the_bare_report_holds_nothing_private(start, seat, run, photo, owner, make_photo, group):
    seat(Thinking())
    photos = [photo, make_photo(owner, 1)] if group else [photo]
    review = run(start(photos=photos, group=group, photo_notes=True, note="my secret"))
    plate = Plate(display_url="", full_url="/public/full", width=3, height=2)
    plates = [replace(plate, display_url=f"/public/{n}") for n in range(len(photos))]

    report = Report(review.version.verdict, plates)
    page = render_to_string("evaluations/_report.html", {"report": report, "review": review})

    assert all(f'src="{plate.display_url}"' in page for plate in plates)
    for private in ("my secret", photo.name, str(photo.pk), str(review.pk), "<form", "Cost"):
        assert private not in page


@pytest.mark.parametrize("route", REVIEW_ROUTES)
def test_a_review_is_its_owners_alone(client, finished, stranger, editor, route):
    review, changes = finished, finished.changes.count()
    numbered = route in ("review-version", "review-fix")
    url = reverse(route, args=[review.pk, 1] if numbered else [review.pk])
    request = client.get if route == "review" or numbered else client.post

    assert request(url).url.startswith(reverse("account_login"))
    for user in (stranger, editor):
        client.force_login(user)
        assert request(url).status_code == 404
        assert str(review.pk) not in client.get(reverse("history")).text
    assert Review.objects.get().changes.count() == changes


def test_deleting_asks_first_and_keeps_the_photo(visit, finished):
    url = reverse("review-delete", args=[finished.pk])

    assert visit.get(url).status_code == 200
    assert Review.objects.exists()
    visit.post(url)
    assert (Review.objects.count(), Photo.objects.count()) == (0, 1)


@pytest.mark.parametrize(
    ("metadata", "shown"),
    [
        ({}, []),
        ({"make": "NIKON CORPORATION", "model": "NIKON D850"}, ["NIKON D850"]),
        ({"make": "Apple", "model": "iPhone 15", "f_number": 1.78}, ["Apple iPhone 15", "f/1.78"]),
        ({"exposure_time_s": 0.004, "focal_length_mm": 50.0}, ["50 mm", "1/250 s"]),
        ({"exposure_time_s": 0.4, "iso": 64}, ["0.4 s", "ISO 64"]),
    ],
)
def test_camera_settings_read_as_photographers_write_them(metadata, shown):
    assert camera_settings(Metadata(**metadata)) == shown
