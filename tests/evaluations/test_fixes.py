from io import BytesIO

import pytest
from asgiref.sync import async_to_sync
from django.urls import reverse
from PIL import Image, ImageStat

from evaluations import services
from evaluations.fixes import fixes_try, review_awaiting_fixes
from tests.site_fixtures import jpeg_bytes
from uploads.services import photo_from_bytes

SIZE = (2600, 1300)


def dark_jpeg():
    exif, buffer = Image.Exif(), BytesIO()
    exif[0x0110] = "A camera"
    image = Image.open(BytesIO(jpeg_bytes(size=SIZE))).point(lambda level: level // 5)
    image.save(buffer, "JPEG", exif=exif)
    return buffer.getvalue()


@pytest.fixture
def dark(start, seat, run, owner):
    seat(None)
    return run(start(photos=[photo_from_bytes(owner=owner, data=dark_jpeg(), name="dusk é.jpg")]))


def try_fixes(review):
    async_to_sync(fixes_try)(review.pk)
    review.refresh_from_db()


def brightness(data):
    return ImageStat.Stat(Image.open(BytesIO(data)).convert("L")).mean[0]


def test_a_tried_fix_is_shown_and_downloads_whole_without_metadata(dark, visit):
    assert "Looking for edits" in visit.get(dark.get_absolute_url()).text

    try_fixes(dark)

    [fix] = [fix for fix in dark.tried_fixes if fix.edit.exposure]
    assert fix.edit.steps[0] in visit.get(dark.get_absolute_url()).text
    url = reverse("review-fix", args=[dark.pk, dark.tried_fixes.index(fix) + 1])
    assert brightness(visit.get(url).content) > 1.5 * brightness(dark_jpeg())
    download = visit.get(url, {"download": ""})
    image = Image.open(BytesIO(download.content))
    assert (image.size, dict(image.getexif())) == (SIZE, {})
    assert download["Content-Disposition"].startswith("attachment")
    for missing in (0, 9):
        assert visit.get(reverse("review-fix", args=[dark.pk, missing])).status_code == 404


def test_tried_fixes_outlast_an_appeal(dark, owner, run):
    try_fixes(dark)
    tried = dark.fixes

    services.review_appeal(review=dark, by=owner, grounds="It was dusk.")

    assert tried
    assert (run(dark).version.number, dark.fixes) == (2, tried)


def test_a_fault_in_trying_leaves_the_verdict_and_nothing_waiting(finished, visit, monkeypatch):
    monkeypatch.setattr("evaluations.fixes.photo_picture", lambda photo: 1 / 0)

    try_fixes(finished)

    page = visit.get(finished.get_absolute_url()).text
    assert 'id="verdict"' in page
    assert "Looking for edits" not in page


@pytest.mark.parametrize("asked", [{"depth": "quick"}, {"batch": "spring"}])
def test_culling_and_contests_try_no_edits(start, run, asked):
    assert review_awaiting_fixes(run(start(**asked)).pk) is None
