import re
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from django.contrib.staticfiles import finders
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from evaluations.display.report import Report
from evaluations.editors.models import Act
from evaluations.models import Review
from evaluations.sharing.typesetting import width_of, wrapped, write
from tests.sharing.conftest import reword, share_of
from tests.site_fixtures import jpeg_bytes
from uploads.services import photo_from_bytes
from venus.region import Region


def noisy_photo(owner, seed, size, grain):
    """With grain so coarse that making it smaller does not smooth it away."""
    shape = (size[1] // grain, size[0] // grain, 3)
    pixels = np.random.default_rng(seed).integers(0, 256, shape, dtype=np.uint8)
    file = BytesIO()
    Image.fromarray(pixels).resize(size, Image.Resampling.NEAREST).save(file, "JPEG")
    return photo_from_bytes(owner=owner, data=file.getvalue(), name="noise.jpg")


@pytest.mark.parametrize(
    ("count", "size", "grain", "group"),
    [(1, (8256, 5504), 8, None), (10, (900, 600), 2, "compare")],
)
def test_a_page_with_all_that_it_loads_is_under_400_kb(
    owner, start, run, visitor, count, size, grain, group
):
    photos = [noisy_photo(owner, seed, size, grain) for seed in range(count)]
    page = visitor.get(share_of(run(start(photos=photos, group=group))).get_absolute_url())
    loaded = set(re.findall(r'<(?:img|script|link)[^>]* (?:src|href)="(.+?)"', page.text))
    pictures = [visitor.get(url).content for url in loaded if url.endswith(".jpg")]
    files = [finders.find(url.removeprefix("/static/")) for url in loaded if "/static/" in url]

    assert (len(pictures), len(files)) == (count, len(loaded) - count)
    weight = (
        len(page.content) + sum(map(len, pictures)) + sum(Path(f).stat().st_size for f in files)
    )
    assert weight < 400_000


@pytest.mark.parametrize(
    ("group", "title"), [("joint", "A series of 3 photos"), ("compare", "3 photos compared")]
)
def test_groups_are_shown_in_as_few_queries_as_one_photo(
    owner, start, run, visitor, django_assert_num_queries, group, title
):
    photos = [
        photo_from_bytes(owner=owner, data=jpeg_bytes(seed, size), name="a.jpg")
        for seed, size in enumerate([(400, 600), (3000, 200), (640, 480)], 1)
    ]
    review = run(start(photos=photos, group=group, photo_notes=True))
    Review.objects.update(state="finalized")
    link = share_of(review).get_absolute_url()

    with django_assert_num_queries(4):
        page = visitor.get(link).text

    assert f"<h1>{title}</h1>" in page
    order = [place.index + 1 for place in review.version.verdict.ranking or []] or [1, 2, 3]
    assert re.findall(rf'<img src="{link}(\d)\.jpg"', page) == [str(number) for number in order]
    assert Image.open(BytesIO(visitor.get(link + "card.jpg").content)).size == (1200, 630)
    poster = visitor.get(link + "poster.jpg")
    assert Image.open(BytesIO(poster.content)).width == 1440
    assert poster["Content-Disposition"].startswith("attachment")


@pytest.mark.parametrize(
    ("state", "kind", "self_reviewed", "standing"),
    [
        ("finalized", None, False, "Not checked by an editor"),
        ("awaiting_editor", None, False, "Provisional: waiting for an editor"),
        ("awaiting_editor", "confirmed", False, "Provisional: waiting for an editor"),
        ("finalized", "confirmed", False, "Confirmed by an editor"),
        ("finalized", "changed", False, "Checked and changed by an editor"),
        ("finalized", "forced", False, "Decided by an editor"),
        ("finalized", "confirmed", True, "Self-reviewed: the photographer accepted the verdict"),
        ("finalized", "changed", True, "Self-reviewed: the photographer changed the verdict"),
    ],
)
def test_it_says_who_stands_behind_the_verdict(
    share, visitor, state, kind, self_reviewed, standing
):
    review = share.review
    if kind:
        Act.objects.create(
            review=review, kind=kind, why="", version=review.version, self_reviewed=self_reviewed
        )
    Review.objects.update(state=state)

    page = visitor.get(share.get_absolute_url()).text

    assert re.search(r'id="standing"[^>]*>(.+?)<', page)[1] == standing
    assert f'name="description" content="{standing}. ' in page


def test_the_card_follows_a_new_verdict(share, visitor):
    card = share.get_absolute_url() + "card.jpg"
    before = visitor.get(card).content

    reword(share.review, total=1.2)

    assert visitor.get(card).content != before


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.text("ab Wž光线很好，。“”（）.", max_size=120), st.integers(120, 500))
def test_wrapping_loses_nothing_and_overflows_nowhere(text, width):
    lines = wrapped(text, size=30, width=width, most=200)

    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
    assert all(width_of(line, 30) <= width for line in lines)


@pytest.mark.parametrize("width", range(150, 330, 30))
def test_lines_break_where_readers_expect(width):
    english = "Soft light falls across the old harbor wall."
    chinese = "光线很好，但是（右下角）的“亮斑”分散了注意力。用Canon重拍！"

    assert " ".join(wrapped(english, size=30, width=width, most=20)) == english
    lines = wrapped(chinese, size=30, width=width, most=20)
    assert len(lines) > 2
    assert not any(line[0] in "，。）”！" or line[-1] in "（“" for line in lines)
    assert any("Canon" in line for line in lines)


@pytest.mark.parametrize("text", ["word " * 40, "光" * 40, "W" * 40])
def test_too_much_text_trails_off(text):
    _first, last = wrapped(text, size=30, width=200, most=2)

    assert last.endswith("…")
    assert width_of(last, 30) <= 200


def test_each_letter_has_a_shape_of_its_own_or_is_left_out():
    def drawn(letter):
        image = Image.new("L", (50, 50))
        write(ImageDraw.Draw(image), 5, 40, letter, 32, "white")
        return image.tobytes()

    letters = " aŽệЖλ光影攝風の，"
    assert len(set(map(drawn, letters))) == len(letters)
    assert wrapped("Dawn 🙂\u202e 湖", size=30, width=500, most=1) == ["Dawn 湖"]


def test_numbers_at_nearly_the_same_corner_stand_in_a_row(finished):
    verdict = finished.version.verdict
    findings = [
        verdict.findings[0].model_copy(update={"region": Region(x=x, y=0.2, width=0.3, height=0.3)})
        for x in (0.13, 0.1, 0.5)
    ]

    [exhibit] = Report(verdict.model_copy(update={"findings": findings}), [None]).exhibits

    places = [(mark.badge["x"], mark.shift) for mark in exhibit.marks]
    assert places == [("13.00%", 0), ("13.00%", 24), ("50.00%", 0)]
