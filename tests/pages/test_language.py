import pytest
from django.test import Client

from evaluations.editors.mail import queue_mail
from evaluations.models import Review
from evaluations.sharing.services import share_start
from tests.evaluations.conftest import finished, model, photo, queued, run, seat, start, visit
from tests.servers import wait_for
from venus.jurors.prompts import CLERICAL_SYSTEM
from venus.statements import Prose
from venus.text import Phrase, dump_text, homonym, joined, load_text, say
from venus_site.accounts.services import link_create

__all__ = ["finished", "model", "photo", "queued", "run", "seat", "start", "visit"]

CHINESE = {"Accept-Language": "zh-CN,zh;q=0.9,en;q=0.8"}


@pytest.mark.parametrize(
    ("accepted", "language"),
    [
        ("zh", "zh-hans"),
        ("zh-CN,zh;q=0.9", "zh-hans"),
        ("zh-TW", "zh-hans"),
        ("zh-HK,en;q=0.5", "zh-hans"),
        ("zh-Hant-TW", "zh-hans"),
        ("en-GB,zh;q=0.5", "en"),
        ("de", "en"),
    ],
)
def test_pages_follow_the_browser(client, db, accepted, language):
    page = client.get("/accounts/login/", headers={"Accept-Language": accepted})

    assert f'<html lang="{language}">' in page.text
    assert ("跳到正文" in page.text) == (language == "zh-hans")


def test_a_choice_outlasts_the_session_and_beats_the_browser(client, db):
    choice = {"language": "en", "next": "/accounts/login/?next=/history/"}

    response = client.post("/language/", choice, headers=CHINESE)

    assert response["Location"] == choice["next"]
    assert response.cookies["django_language"]["max-age"] > 300 * 24 * 3600
    assert "Skip to content" in client.get("/accounts/login/", headers=CHINESE).text


def test_a_visitor_can_switch_a_shared_page(finished):
    address = "http://testserver" + share_start(review=finished, origin="").get_absolute_url()
    visitor = Client(enforce_csrf_checks=True)
    assert 'name="language" value="zh-hans"' in visitor.get(address).text

    page = visitor.post(
        "/language/", {"language": "zh-hans"}, headers={"Referer": address}, follow=True
    )

    assert "下载海报" in page.text


def test_an_editor_gets_mail_in_the_language_that_they_last_used(client, editor, mailoutbox):
    def subject():
        editor.refresh_from_db()
        mailoutbox.clear()
        queue_mail(editor, 2)
        return wait_for(lambda: mailoutbox, "the mail")[0].subject

    client.get(link_create(user=editor), headers=CHINESE)
    assert subject() == "[Venus] 有 2 条新评审等待编辑处理"

    client.post("/language/", {"language": "en"})
    assert subject() == "[Venus] 2 new reviews wait for an editor"


def test_models_write_in_the_language_of_the_page(visit, photo, model, run):
    visit.post("/", {"photos": [photo.pk]}, headers=CHINESE)

    run(Review.objects.get())

    genre, *jurors = sorted(model.requests, key=lambda request: len(request.system))
    assert genre.system == CLERICAL_SYSTEM
    assert {"in Simplified Chinese" in request.system for request in jurors} == {True}


def test_what_the_built_in_judge_stored_is_read_in_either_language(start, run, seat, visit):
    seat(None)
    address = run(start(language="en")).get_absolute_url()

    assert "得分最低的是" in visit.get(address, headers=CHINESE).text
    assert "The lowest score is for" in visit.get(address).text


@pytest.mark.parametrize(
    ("texts", "separator", "chinese"),
    [
        ([Phrase("Shortlisted."), "", Phrase("It was canceled.")], " ", "已入围。已取消。"),
        ([Phrase("Pose"), Phrase("Timing"), Phrase("Macro")], ", ", "姿态与体态、时机精准、微距"),
        ([Phrase("Pose"), "很好"], ": ", "姿态与体态：很好"),
        (["光线平", "背景乱"], "; ", "光线平；背景乱"),
        ([Phrase("Shortlisted."), "Flat light.", "Busy."], " ", "已入围。Flat light. Busy."),
        (["flat light", "busy"], "; ", "flat light; busy"),
        ([Phrase("Pose"), Phrase("Macro")], "\n\n", "姿态与体态\n\n微距"),
    ],
)
def test_texts_are_joined_as_their_language_does_it(texts, separator, chinese):
    stored = dump_text(joined(*texts, separator=separator))
    stored["values"] = dict(reversed(stored["values"].items()))

    assert say(load_text(stored), "zh-hans") == chinese
    assert say(load_text(stored), "en") == separator.join(filter(None, texts))


def test_a_homonym_keeps_its_meaning_when_stored():
    stored = Prose.model_validate(Prose(text=homonym("studio", "Lighting")).stored()).text

    assert (stored, say(stored, "en")) == ("Lighting", "Lighting")
    assert (say(stored, "zh-hans"), say(Phrase("Lighting"), "zh-hans")) == ("布光技术", "光影品质")
