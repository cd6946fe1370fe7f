"""Fills a site with one of everything, and prints how to reach it, as JSON.

All that people and the scripted model write here is Chinese, so that any English on a Chinese
page is ours.
"""

import json
import re

from asgiref.sync import async_to_sync

from tests.site_fixtures import jpeg_bytes
from venus.errors import Misconfigured
from venus.testing import ScriptedProvider, scripted_reply
from venus.text import Phrase
from venus_site.startup import open_site

WORDS = "左侧的柔光塑出了主体的形状，背景里的几条线却穿过了它。"


def chinese_reply(prompt):
    """Keys and other single lowercase words stay as they are."""
    reply = scripted_reply(prompt, serious=True)
    return re.sub(r'"[^"]*"', lambda text: _in_chinese(text[0]), reply)


def _in_chinese(quoted):
    return f'"{WORDS}"' if " " in quoted else '"主题"' if quoted.istitle() else quoted


def seed(picture=jpeg_bytes):
    from django.conf import settings

    from evaluations import services
    from evaluations.editors import routing
    from evaluations.fixes import fixes_try
    from evaluations.learning.models import Lesson
    from evaluations.library.models import Card
    from evaluations.library.retakes import retake_link
    from evaluations.runner import review_run
    from evaluations.sharing.services import share_start
    from uploads.services import photo_from_bytes
    from venus.engine import Engine
    from venus_site.accounts import services as accounts
    from venus_site.accounts.models import User

    services.review_enqueue = lambda *run: None  # The site takes up whatever is left open.
    routing.AUDIT_ONE_IN = 2**128
    builtin = settings.VENUS_ENGINE.builtin
    owner = accounts.owner_account()
    accounts.credentials_set(user=owner, email="1@example.org", password="")
    other, newcomer = (User.objects.create_user(f"{n}@example.org") for n in (2, 3))
    accounts.editor_appoint(user=other)
    mine, theirs = (
        [photo_from_bytes(owner=user, data=picture(n), name=f"{n:04}.jpg") for n in numbers]
        for user, numbers in [(owner, range(4)), (other, range(4, 7))]
    )

    def seat(provider):
        settings.VENUS_ENGINE = Engine(provider, builtin=builtin)

    def ask(*photos, **asked):
        by = photos[0].owner
        return services.review_start(by=by, photos=photos, language="zh-hans", **asked).review

    def run(review):
        review.refresh_from_db()
        async_to_sync(review_run)(review.pk, review.run)
        review.refresh_from_db()
        return review

    seat(None)
    singles = [run(ask(photo, note=WORDS, genre="landscape")) for photo in mine]
    async_to_sync(fixes_try)(singles[0].pk)
    earlier, later = (Card.objects.get(review=review) for review in singles[:2])
    retake_link(card=later, earlier=earlier)
    reviews = {
        "single": singles[0],
        "retake": singles[1],
        "series": run(ask(*mine[:3], group="joint", photo_notes=True)),
        "comparison": run(ask(*mine[:3], group="compare")),
    }
    contests = _contests(owner, picture)
    desk = _desk(owner, [run(ask(photo, note=WORDS)) for photo in theirs])

    seat(ScriptedProvider(reply=chinese_reply))
    reviews["panel"] = run(ask(mine[2], depth="panel"))
    reviews["briefed"] = run(ask(mine[3], brief_words=WORDS))
    reviews["appealed"] = run(ask(mine[1], genre="portrait"))
    services.review_appeal(review=reviews["appealed"], by=owner, grounds=WORDS)
    run(reviews["appealed"])
    reviews["changed"] = run(ask(mine[2], genre="nature"))
    _change(reviews["changed"], other)
    seat(ScriptedProvider({"proposal": [Misconfigured(Phrase("The server's disk is full."))]}))
    reviews["failed"] = run(ask(mine[3], genre="sports"))
    reviews["running"] = ask(mine[0], genre="fine_art")
    reviews["queued"] = ask(*mine[:2], group="joint")

    return {
        "links": {
            "owner": accounts.link_create(user=owner),
            "newcomer": accounts.link_create(user=newcomer),
        },
        "reviews": {name: review.pk for name, review in reviews.items()},
        "shares": {
            name: share_start(review=reviews[name], origin="http://example.org").token
            for name in ("single", "comparison")
        },
        "photo": mine[0].pk,
        "user": other.pk,
        "lesson": Lesson.objects.earliest("pk").pk,
        **contests,
        **desk,
    }


def _desk(editor, reviews):
    """An item that the editor has yet to score, one that they have, and one decided."""
    from evaluations.editors.models import Reason
    from evaluations.editors.routing import queue_add

    _change(reviews[2], editor)
    blind, scored = (queue_add(review=each, reason=Reason.ASKED) for each in reviews[:2])
    _score(scored, editor)
    turns = reviews[1].version.verdict.transcript
    slot = next(turn.slot.id for turn in turns if turn.slot.stage == "proposal")
    return {"items": {"scored": scored.pk, "blind": blind.pk}, "slot": slot}


def _score(item, editor):
    from evaluations.editors.services import blind_score_save

    verdict = item.review.version.verdict
    scores = dict.fromkeys(verdict.dimensions, 4.0)
    blind_score_save(item=item, editor=editor, genre=verdict.genre, scores=scores)
    return scores


def _change(review, editor):
    from evaluations.editors.models import Reason
    from evaluations.editors.routing import queue_add
    from evaluations.editors.selectors import stamp_of
    from evaluations.editors.services import decision_make

    item = queue_add(review=review, reason=Reason.ASKED)
    scores = _score(item, editor)
    decision_make(item=item, editor=editor, stamp=stamp_of(review), scores=scores, reason=WORDS)


def _contests(organizer, picture):
    from contests import services
    from contests.conductor import conduct
    from contests.importing import file_add, read_entries, sheet_set
    from uploads.services import photo_from_bytes

    photos = [
        photo_from_bytes(owner=organizer, data=picture(n), name=f"{n:04}.jpg")
        for n in (10, 11, 12, 13, 13)
    ]
    rows = "".join(f"{n:04}.jpg,晨雾{n},摄影师{n},风光组\n" for n in range(6))

    def screened(name):
        contest = services.contest_create(by=organizer, name=name)
        services.brief_set(contest=contest, brief=contest.brief, freeze=True, by=organizer)
        for n, photo in enumerate(photos):
            file_add(contest=contest, path=f"{n:04}.jpg", photo=photo)
        sheet = read_entries(f"file,title,entrant,category\n{rows}".encode())
        sheet_set(contest=contest, rows=sheet, by=organizer)
        services.contest_start(contest=contest, by=organizer)
        async_to_sync(conduct)(contest, holder="seed")
        contest.refresh_from_db()
        return contest

    contest, released = screened("春季摄影赛"), screened("冬季摄影赛")
    services.contest_finalize(contest=released, by=organizer)
    services.contest_release(contest=released, by=organizer)
    new = services.contest_create(by=organizer, name="夏季摄影赛")
    entry, winner = (each.entries.get(file="0000.jpg") for each in (contest, released))
    return {
        "contests": {"screened": contest.pk, "new": new.pk, "released": released.pk},
        "entry": entry.pk,
        "feedback": {"released": winner.token, "closed": entry.token},
    }


if __name__ == "__main__":
    open_site()
    print(json.dumps(seed(), default=str))
