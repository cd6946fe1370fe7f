"""Blind scores, decisions, and what is kept of them."""

import re
from io import BytesIO

import pytest
from django.conf import settings as site
from django.urls import reverse
from PIL import Image

from evaluations.editors import mail, services
from evaluations.editors.changes import amended, scores_of
from evaluations.editors.models import Reason
from evaluations.editors.routing import queue_add
from evaluations.editors.selectors import open_item, stamp_of
from evaluations.editors.signals import editor_decided
from evaluations.services import verdict_append
from tests.editors.conftest import PLEADING, Desk, typed
from tests.site_fixtures import jpeg_bytes
from uploads.services import photo_from_bytes
from venus.errors import Refused
from venus.genres import GENRES
from venus.text import say
from venus_site.accounts.services import account_delete

MARKUP = '<img src=x onerror="alert(1)">'


@pytest.fixture
def heard():
    told = []

    def listen(**arguments):
        told.append(arguments)

    editor_decided.connect(listen)
    yield told
    editor_decided.disconnect(listen)


def test_nothing_of_the_jury_or_the_owner_shows_before_scoring(desk, doubtful, photo, editor):
    verdict = doubtful.version.verdict
    pages = desk.open().text + desk.client.get(reverse("queue")).text
    pages += desk.post("score", {"pose_body": "11"}).text
    pages = re.sub(r"<svg.*?</svg>|<meta [^>]*>", "", pages, flags=re.S)

    assert not re.search(r"\d\.\d|\d%(?! zoom|,)", pages)
    words = [f.text for f in verdict.findings] + [d.text for d in verdict.doubts]
    for secret in ["owner@", photo.name, str(photo.pk), str(doubtful.pk), "scripted", *words]:
        assert secret not in pages
    for url in (desk.url("trail"), desk.url("live"), desk.url("turn", "proposal-proposer-0-0")):
        assert desk.client.get(url).status_code == 404
    assert desk.post("decide").status_code == desk.post("send-back").status_code == 404
    with pytest.raises(Refused, match="own scores first"):
        services.decision_make(item=desk.item, editor=editor, stamp=stamp_of(doubtful))


def test_one_editors_score_reveals_nothing_to_another(desk, colleague, doubtful):
    desk.score().post("skip")
    other = Desk(colleague, doubtful)

    assert "Your scores first" in other.open().text
    assert other.client.get(other.url("trail")).status_code == 404
    assert other.client.get(reverse("queue-dashboard")).context["genres"] == []


def test_scoring_reveals_the_jury_but_never_the_owner(desk, doubtful, photo):
    desk.score("4,3").score("9")
    seen = desk.open().text + desk.client.get(desk.url("trail")).text

    assert doubtful.blind_scores.get().total == 4.3
    assert doubtful.version.verdict.arguments[0].reason in seen
    assert "owner@" not in seen
    assert photo.name not in seen


def test_editors_get_a_full_size_copy_without_metadata_until_it_is_decided(
    desk_of, owner, start, run
):
    exif = Image.Exif()
    exif[0x013B] = "Jo Maker"
    data = jpeg_bytes(5, (3000, 400), exif=exif)
    photo = photo_from_bytes(owner=owner, data=data, name="a.jpg")
    desk = desk_of(run(start(photos=[photo], note=PLEADING)))

    copy = desk.client.get(desk.url("picture", 1, "full")).content

    assert Image.open(BytesIO(copy)).size == (3000, 400)
    assert b"Jo Maker" in data
    assert b"Jo Maker" not in copy
    for number, rendition in ((1, "original"), (0, "full"), (2, "full")):
        assert desk.client.get(desk.url("picture", number, rendition)).status_code == 404
    desk.score().decide()
    assert desk.client.get(desk.url("picture", 1, "full")).status_code == 404


def test_an_untouched_form_confirms_once(desk, doubtful, visit, heard):
    jury, form = doubtful.version, desk.score().form()

    desk.post("decide", form)
    again = desk.post("decide", form)

    assert (doubtful.state, doubtful.version.act.kind) == ("finalized", "confirmed")
    assert doubtful.version.data == jury.data | {"needs_editor": False}
    assert (again.status_code, doubtful.versions.count(), len(heard)) == (410, 2, 1)
    assert "An editor confirmed this verdict" in visit.get(doubtful.get_absolute_url()).text


def test_a_change_is_a_new_version_that_the_owner_is_told_of(
    desk, doubtful, editor, visit, heard, mailoutbox
):
    jury = doubtful.version
    before = jury.verdict

    desk.score().decide(pose_body="2", struck=[0], fix_1="", critique="Stiff.", reason=MARKUP)

    after = doubtful.version.verdict
    scores = before.dimensions | {"pose_body": 2}
    assert (after.dimensions, after.critique) == (scores, "Stiff.")
    assert after.total == GENRES["portrait"].total(after.subtype, scores) < before.total
    assert (after.findings, after.fixes) == (before.findings[1:], before.fixes[1:])
    assert doubtful.versions.first().data == jury.data
    (told,) = heard
    assert (told["before"], told["after"], told["editor"]) == (before, after, editor)
    assert set(told["blind"].values()) == {4.3}

    page = visit.get(doubtful.get_absolute_url()).text
    assert f"Pose: {before.dimensions['pose_body']} → <b>2.0</b>" in page
    assert "&lt;img src=x" in page
    assert MARKUP not in page
    assert editor.email not in page
    mail._postman.submit(int).result()
    assert [(m.to, doubtful.get_absolute_url() in m.body) for m in mailoutbox] == [
        (["owner@example.org"], True)
    ]


def test_a_bad_score_is_marked_and_all_that_was_typed_is_kept(desk, doubtful):
    desk.score()
    for bad in ("10.1", "-1", "", "nan", "inf", "seven", "7\0"):
        kept = {"pose_body": bad, "color_mood": "0", "critique": "Mine.", "reason": "Why."}

        form = desk.decide(**kept).context["form"]

        assert list(form.errors) == ["pose_body"]
        assert 'aria-invalid="true"' in str(form["pose_body"])
        assert typed(form).items() >= kept.items()
    assert doubtful.versions.count() == 1


@pytest.mark.parametrize("change", [{"pose_body": "2"}, {"critique": "Mine."}, {"struck": [0]}])
def test_any_change_needs_a_reason(desk, doubtful, change):
    response = desk.score().decide(reason=" \r\n", **change)

    assert list(response.context["form"].errors) == ["reason"]
    assert doubtful.versions.count() == 1


def test_a_stale_form_never_overwrites_a_newer_decision(desk, colleague, doubtful):
    stale = desk.score().form() | {"pose_body": "1", "reason": "Late."}
    desk.post("skip")
    Desk(colleague, doubtful).score().decide(pose_body="9", reason="First.")

    response = desk.post("decide", stale)

    assert (response.status_code, "Late." in response.text) == (410, True)
    assert doubtful.version.verdict.dimensions["pose_body"] == 9


def test_a_form_that_a_newer_verdict_overtook_keeps_only_what_was_typed(desk, doubtful):
    stale = desk.score().form() | {"pose_body": "1", "reason": "Stiff."}
    newer = doubtful.version.verdict.rescored({"color_mood": 3})
    verdict_append(review=doubtful, verdict=newer, author=None)

    page = desk.post("decide", stale).context
    assert doubtful.versions.count() == 2
    desk.post("decide", typed(page["form"]) | {"stamp": page["stamp"]})

    assert doubtful.version.verdict.dimensions == newer.dimensions | {"pose_body": 1}


def test_a_series_is_decided_like_one_photo(desk_of, owner, make_photo, start, run):
    photos = [make_photo(owner, seed) for seed in (1, 2)]
    review = run(start(photos=photos, group="joint", photo_notes=True, note=PLEADING))

    desk_of(review).score().decide(pose_body="1", summary="Loose.", note_2="Drop.", reason="So.")

    verdict = review.version.verdict
    assert (verdict.dimensions["pose_body"], verdict.summary) == (1, "Loose.")
    assert verdict.photo_notes[1].comment == "Drop."


def test_a_comparison_is_ranked_by_the_editors_scores(
    desk_of, owner, make_photo, start, run, visit
):
    photos = [make_photo(owner, seed) for seed in (1, 2, 3)]
    review = run(start(photos=photos, group="compare", photo_notes=True, note=PLEADING))

    desk_of(review).score().decide(photo_1="5", photo_2="9", photo_3="5", reason="The second.")

    verdict = review.version.verdict
    assert [(p.rank, p.score) for p in verdict.ranking] == [(1, 9), (2, 5), (3, 5)]
    assert {p.index: p.too_close_to for p in verdict.ranking} == {1: [], 0: [2], 2: [0]}
    assert [note.score for note in verdict.photo_notes] == [5, 9, 5]
    assert "Photo 2 comes first" in visit.get(review.get_absolute_url()).text


def test_a_spot_check_can_change_a_final_verdict(desk_of, start, run):
    review = run(start(depth="quick"))
    queue_add(review=review, reason=Reason.TEACHES)
    assert review.state == "finalized"

    desk_of(review).score().decide(pose_body="2", reason="Stiff.")

    assert (review.version.act.kind, open_item(review)) == ("changed", None)


def test_the_trail_says_who_did_what_when_and_why(desk, doubtful, editor, visit):
    desk.score().decide(pose_body="2", reason="Stiff.")

    trail = desk.client.get(desk.url("trail")).json()

    events = trail["events"]
    assert trail["rubric"] == doubtful.version.verdict.rubric
    assert [e["at"] for e in events] == sorted(e["at"] for e in events)
    assert sum(e["type"] == "turn" and e["who"] == "scripted" for e in events) == len(
        doubtful.version.verdict.transcript
    )
    assert [e["type"] for e in events if e["who"] == editor.email] == [
        "blind_score",
        "verdict",
        "act",
        "state",
    ]
    assert events[0]["who"] == "photographer"
    assert events[-1]["why"] == "Stiff."
    assert editor.email not in visit.get(reverse("review-trail", args=[doubtful.pk])).text


def test_a_decision_outlives_its_editor_but_not_its_owner(desk, doubtful, editor, owner):
    desk.score().decide()

    account_delete(user=editor)
    assert doubtful.versions.get(number=2).act.by.email.endswith("@deleted.invalid")
    account_delete(user=owner)
    assert not doubtful.acts.exists()


def test_the_dashboard_counts_what_happened(desk, doubtful, start):
    jury = doubtful.version
    desk.score().decide()
    queue_add(review=start(), reason=Reason.ASKED)

    page = desk.client.get(reverse("queue-dashboard"))

    ((judge,), (genre,)) = page.context["judges"], page.context["genres"]
    assert (judge.name, judge.turns, judge.failures) == ("scripted", doubtful.entries.count(), 0)
    assert (genre.genre, genre.gap) == ("portrait", pytest.approx(jury.total - 4.3))
    assert ": 2</title>" in page.context["plots"]["Volume"]
    assert "&lt; 1 hour: 1<" in page.context["plots"]["Queue age"]
    assert desk.url("trail") in desk.client.get(reverse("queue-decided")).text


@pytest.mark.parametrize("photos", [1, 2])
def test_the_built_in_judges_prose_quotes_no_score_that_an_editor_moved(photos):
    engine = site.VENUS_ENGINE
    group = "compare" if photos > 1 else None
    verdict = engine.review_sync([jpeg_bytes(seed) for seed in range(photos)], group=group)
    assert re.search(r"\d\.\d\.", verdict.critique)

    after = amended(verdict, scores=dict.fromkeys(scores_of(verdict), 0.1), texts={}, struck=[])

    assert not re.search(r"\d\.\d\.", f"{after.critique} {after.summary}")
    assert "\n\n" in after.critique or group
    assert say(after.critique, "zh-hans") != after.critique
