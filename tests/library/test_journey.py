"""A new photographer's first visit, in a real browser and before the real built-in judge."""

import csv
import io
import re
import zipfile
from pathlib import Path

import pytest
from PIL import ExifTags, Image
from playwright.sync_api import expect

from tests.judge.conftest import sample, seeing
from tests.judge.spoiling import blurred, exposed
from tests.needs import shared
from venus.jurors.builtin.weights import cache_folder

__all__ = ["sample", "seeing"]

PATIENCE = 240_000
"""In milliseconds, for 31 photos on a busy machine."""


@pytest.fixture(scope="module")
def site(seeing, start_module_site):
    return start_module_site(VENUS_WEIGHTS=cache_folder())


@pytest.fixture
def page(site, browser):
    """On a phone. It fails the test for any console error or request to another host."""
    problems = []
    context = browser.new_context(base_url=site.url, viewport={"width": 360, "height": 740})
    context.on("weberror", lambda error: problems.append(error.error))
    context.on("console", lambda line: line.type == "error" and problems.append(line.text))
    context.on("request", lambda r: r.url.startswith(site.url) or problems.append(r.url))
    yield context.new_page()
    context.close()
    assert problems == []


def file_of(name, image, taken=""):
    exif, buffer = Image.Exif(), io.BytesIO()
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = taken
    image.save(buffer, "JPEG", quality=90, exif=exif)
    return {"name": name, "mimeType": "image/jpeg", "buffer": buffer.getvalue()}


def press(page, name, role="button"):
    """From the keyboard, on a page that fits the screen."""
    control = page.get_by_role(role, name=name, exact=True).first
    expect(control).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360, page.url
    control.press("Enter")


def go(page, name, role="link"):
    with page.expect_navigation(timeout=PATIENCE):
        press(page, name, role)


def download(page, name):
    with page.expect_download(timeout=PATIENCE) as started:
        press(page, name)
    return Path(started.value.path()).read_bytes()


def review(page, files):
    page.locator("input[type=file]").first.set_input_files(files)
    expect(page.locator("input[name=photos]")).to_have_count(len(files), timeout=PATIENCE)
    expect(page.get_by_role("button", name="Review", exact=True)).to_be_in_viewport()
    go(page, "Review", "button")
    ended = page.locator("#verdict, #refresh:not([hx-get]) ~ .history")
    expect(ended).to_be_visible(timeout=PATIENCE)


def test_a_photographers_journey(site, page, sample):
    names = page.locator(".history .name")

    # The owner checks the judge, and invites her.
    page.goto(site.sign_in_link)
    go(page, "Check the judge")
    expect(page.locator("#judges")).to_contain_text("SigLIP2")
    go(page, "Invite")
    page.get_by_label("Their email").fill("ana@example.org")
    go(page, "Make an invitation", "button")
    go(page, page.locator("#invitation").inner_text())
    go(page, "Accept and sign in", "button")
    expect(page.locator("#first-run")).to_be_in_viewport(ratio=1)

    # A folder, and then a burst.
    review(page, sorted((shared("quality") / "sample" / "images").iterdir()))
    expect(page.locator(".history .figure")).to_have_count(31)
    go(page, "New review")
    frames = [blurred(sample("racehorse"), radius) for radius in (3, 0, 4, 5)]
    review(page, [file_of(f"{n}.jpg", i, f"2026:05:01 10:00:0{n}") for n, i in enumerate(frames)])
    page.reload()
    expect(names.first).to_have_text("1.jpg")
    go(page, "Burst of 4")
    expect(names).to_have_count(4)

    # She finds her best, and takes their stars away.
    go(page, "Show everything")
    page.get_by_text("Filters", exact=True).press("Enter")
    page.get_by_label("Score from").fill("7")
    page.get_by_label("Sort by").select_option("best")
    go(page, "Apply filters", "button")
    totals = [float(text) for text in page.locator(".history .figure").all_inner_texts()]
    assert totals == sorted(totals, reverse=True)
    assert totals[-1] >= 7
    page.locator("#all").press("Space")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Export CSV")).to_be_focused()
    rows = csv.DictReader(io.StringIO(download(page, "Export CSV").decode("utf-8-sig")))
    assert [float(row["total"]) for row in rows] == totals
    go(page, "Export stars", "button")
    stars = zipfile.ZipFile(io.BytesIO(download(page, "Download")))
    assert len(stars.namelist()) == len(totals) + 1

    go(page, "History")
    page.get_by_label("Search").fill("HIBISCUS")
    go(page, "Show", "button")
    go(page, "More like this")
    expect(names.first).to_have_text("buttercup.jpg")

    # A failed edit is recognized, and then half mended.
    go(page, "New review")
    soft = blurred(sample("surfer"), 3)
    review(page, [file_of("dark.jpg", exposed(soft, 0.25))])
    expect(page.locator("#retake")).to_contain_text("new edit of surfer.jpg?")
    go(page, "Yes, show what was mended", "button")
    expect(page.locator("[data-outcome=new]")).to_have_count(2)
    go(page, "Add a retake or a new edit")
    review(page, [file_of("brighter.jpg", soft)])
    expect(page.locator("[data-outcome=mended] b")).to_have_text("Underexposure")
    expect(page.locator("[data-outcome=remains] b")).to_have_text("Soft focus")

    go(page, "Progress")
    expect(page.locator("#totals .card").first).to_contain_text("from 37 photos")
    expect(page.locator("#dimensions .plot")).to_have_count(5)
    weakness = page.locator("#habits .card", has_text="soft focus")
    expect(weakness.get_by_alt_text("brighter.jpg")).to_be_visible()

    # She leaves, with all that is hers.
    go(page, "Account")
    go(page, "Delete my account")
    export = zipfile.ZipFile(io.BytesIO(download(page, "Export all my data first")))
    assert export.testzip() is None
    for pattern in (r"photos/.*\.jpg", r"reviews/.*\.json"):
        assert sum(bool(re.fullmatch(pattern, name)) for name in export.namelist()) == 37
    page.get_by_label("Delete my photos and reviews for good").press("Space")
    go(page, "Delete my account", "button")
    expect(page.get_by_role("status")).to_contain_text("deleted")
    assert not list(site.data_dir.rglob("original"))
