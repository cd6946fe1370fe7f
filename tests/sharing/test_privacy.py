from io import BytesIO

import pytest
from django.urls import reverse
from PIL import Image
from PIL.ExifTags import GPS, IFD, Base

from evaluations.editors.models import Act
from evaluations.models import Review
from evaluations.services import review_appeal
from evaluations.sharing.screening import Screen
from tests.sharing.conftest import addresses_of, reword, share_of
from tests.site_fixtures import jpeg_bytes
from uploads.services import photo_from_bytes
from uploads.storage import storage
from venus.brief import Brief, Criterion
from venus.case import Lesson
from venus.imaging import Metadata
from venus.learning.habits import habits_in
from venus.statements import Finding, Fix
from venus.text import Phrase, joined
from venus.verdict import Appeal, Doubt

NOTE = "My daughter Zoë, outside the clinic in Lyon."
HARMLESS = "The light is soft and even."


@pytest.fixture
def photo(queued, owner):
    exif = Image.Exif()
    exif.update({Base.Make: "Hasselblad", Base.Model: "X2D", Base.Artist: "Odile Marchand"})
    exif.get_ifd(IFD.Exif).update(
        {
            Base.ISOSpeedRatings: 6400,
            Base.BodySerialNumber: "SERIAL77",
            Base.DateTimeOriginal: "1987:06:05 04:03:02",
        }
    )
    exif.get_ifd(IFD.GPSInfo).update({GPS.GPSLatitude: (45, 45, 0), GPS.GPSLongitude: (4, 50, 0)})
    data = jpeg_bytes(exif=exif, comment="home-address")
    return photo_from_bytes(owner=owner, data=data, name="custody-hearing.jpg")


def page_of(visitor, review, **options):
    return visitor.get(share_of(review, **options).get_absolute_url()).text


def test_nothing_private_is_in_any_answer(start, run, visitor, photo, owner, editor):
    criteria = [Criterion(name="Merger theme", weight=1, description="Show the Acme takeover")]
    brief = Brief(words="Pitch for Initech", criteria=criteria)
    review = run(start(note=NOTE, context={"client": "Globex"}, brief=brief))
    verdict = review.version.verdict
    said = "About Zoe. For Initech. For Globex. Since my divorce. Editors prefer warmer skin tones."
    reword(
        review,
        critique=joined(f"{HARMLESS} {said}", said, separator="\n\n"),
        findings=[Finding(dimension=next(iter(verdict.dimensions)), text=said)],
        fixes=[Fix(text=said), Fix(text="Do show the Acme takeover.")],
        arguments=[a.model_copy(update={"reason": "reasoning"}) for a in verdict.arguments],
        doubts=[Doubt(cause="brief", text="Is this Acme?", weight=0.4)],
        lessons=[Lesson(id="1", text="Our editors prefer warmer skin tones")],
        appeal=Appeal(grounds="Taken after the divorce", before=5, rounds=1, ending="settled"),
    )
    Act.objects.create(
        review=review, kind="changed", by=editor, why="my reason", version=review.version
    )
    Review.objects.update(state="finalized")
    share = share_of(review)
    secrets = [
        *("Zoe", "Lyon", "Initech", "Globex", "Acme", "Merger", "divorce", "warmer skin"),
        *("reasoning", "my reason", "custody", "home-address", "Marchand", "SERIAL77", "1987,"),
        *("Cost", owner.email, editor.email, str(photo.pk), str(review.pk), photo.sha256),
    ]

    page, *pictures = (visitor.get(address) for address in addresses_of(share))

    assert f"{verdict.total:.1f}" in page.text
    assert [secret for secret in secrets if secret.encode() in page.serialize()] == []
    assert not page.cookies
    for picture in pictures:
        assert [secret for secret in secrets if secret in str(picture.headers)] == []
        assert [marker for marker, _ in Image.open(BytesIO(picture.content)).applist] == ["APP0"]


def test_the_owner_sees_just_what_a_visitor_does(share, visit, visitor):
    assert visit.get(share.get_absolute_url()).text == visitor.get(share.get_absolute_url()).text


def test_words_written_after_reading_the_note_wait_for_the_owner(start, run, visit, visitor):
    review = run(start(note=NOTE))
    reword(review, critique="Your child looks calm, so soon after her treatment.")

    assert "looks calm" not in page_of(visitor, review)
    assert 'name="reveal"' in visit.get(review.get_absolute_url()).text

    options = {"words": "screened", "expires_at": "never", "reveal": ""}
    visit.post(reverse("share-change", args=[review.pk]), options)

    assert "looks calm" in page_of(visitor, review)
    assert "looks calm" not in page_of(visitor, review, words="none")


def test_an_appeal_holds_the_words_back_again(finished, run, owner, visitor):
    share_of(finished, words="all")

    review_appeal(review=finished, by=owner, grounds=NOTE)
    verdict = run(finished).version.verdict

    assert verdict.appeal
    assert verdict.fixes[0].text not in page_of(visitor, finished)
    assert verdict.fixes[0].text in page_of(visitor, finished, words="all")


def test_camera_settings_go_from_caption_prose_and_poster(finished, visitor):
    dimension = next(iter(finished.version.verdict.dimensions))
    reword(
        finished,
        critique=f"{HARMLESS} At ISO 6400 grain shows. The Hasselblad copes.",
        findings=[Finding(dimension=dimension, text="A high sensitivity", kind="setting")],
    )
    told = ("6400", "Hasselblad", "sensitivity")
    poster = share_of(finished).get_absolute_url() + "poster.jpg"
    assert all(word in page_of(visitor, finished) for word in told)
    reword(finished, fixes=[])
    with_settings = visitor.get(poster).content

    page = page_of(visitor, finished, camera=False).replace(finished.share.token, "")

    assert HARMLESS in page
    assert not any(word in page for word in told)
    assert visitor.get(poster).content != with_settings


def test_habits_in_other_photos_are_not_shown(finished, visitor):
    weak, strong, *_ = finished.version.verdict.dimensions
    traits = ["fault:tilt", f"weak:{weak}", f"strong:{strong}"]
    habits = [habit.text for habit in habits_in([traits] * 9)]
    reword(finished, fixes=[Fix(text=text) for text in (HARMLESS, *habits)])

    page = page_of(visitor, finished)

    assert len(habits) == 3
    assert HARMLESS in page
    assert not any(habit in page for habit in habits)


def test_a_storage_fault_tells_nothing(share, visitor, photo):
    (storage().root / photo.derivative_key("display")).unlink()

    response = visitor.get(share.get_absolute_url() + "1.jpg")

    assert (response.status_code, response.content) == (404, b"")


@pytest.mark.parametrize(
    ("lesson", "sentence"),
    [
        ("Our editors prefer warm skin", "Editors prefer WARM skin!"),
        ("肤色宜偏暖", "肤色宜偏暖一些。"),
    ],
)
def test_a_sentence_that_quotes_a_lesson_is_left_out(lesson, sentence):
    screen = Screen(confided=False, quotable=[lesson], cameras=[])

    assert screen(f"{HARMLESS} {sentence} 光线很柔和。") == f"{HARMLESS} 光线很柔和。"
    assert screen.withheld == [sentence]


@pytest.mark.parametrize(
    "setting",
    ["f/2.8", "F2.8", "ƒ/8", "1/250", "ISO6400", "an ISO of 800", "85mm", "2 s", "快门30"],
)
def test_a_sentence_with_a_setting_is_left_out(setting):
    screen = Screen(confided=False, quotable=[], cameras=[Metadata(iso=100)])

    assert screen(f"It scores 7.5 overall. With {setting} it works.") == "It scores 7.5 overall."


def test_what_venus_itself_says_stays_whole_and_translatable():
    ours = joined(Phrase("The clinic is at the {place}.", place=Phrase("left")), Phrase("So."))

    shown = Screen(confided=True, quotable=[], cameras=[])(joined(ours, HARMLESS))

    assert shown == ours
    assert shown.values["t0"].values["t0"].key == "The clinic is at the {place}."
