"""The scripted model proves the plumbing here, not any critique."""

import asyncio

import pytest
from asgiref.sync import async_to_sync

from contests import estimate, judging, services
from contests.conductor import conduct
from contests.models import Contest, Phase
from contests.selectors import tally
from evaluations.database import in_database
from evaluations.models import Review
from evaluations.states import OPEN
from evaluations.workers.models import Ticket
from tests.contests.conftest import judge, ranking, small_jpeg
from uploads.models import Photo
from uploads.storage import storage
from venus.brief import Brief
from venus.errors import Misconfigured, Refused
from venus.providers import ModelFault
from venus.testing import ScriptedProvider, scripted_reply
from venus.usage import Usage
from venus_site.accounts.services import account_delete


class Priced(ScriptedProvider):
    """A cent a call. Its calls wait while `open` is clear."""

    def __init__(self, **options):
        super().__init__(**options)
        self.open, self.called = asyncio.Event(), asyncio.Event()
        self.open.set()

    def cost_of(self, input_tokens, output_tokens):
        return 0.001

    async def stream(self, request):
        self.called.set()
        await self.open.wait()
        async for chunk in super().stream(request):
            yield Usage(calls=1, cost=0.01) if isinstance(chunk, Usage) else chunk


def reviews(contest):
    return Review.objects.filter(batch=contest.batch, group="")


def test_entries_are_ranked_within_their_categories(make_contest):
    rows = [f"{n}.jpg,{['Land', 'People', 'land '][n % 3]}" for n in range(6)]
    contest = judge(make_contest(6, "\n".join(["file,category", *rows])))

    found = list(ranking(contest).values())
    assert contest.phase == Phase.SCREENED
    assert [(row["category"], row["rank"]) for row in found] == [
        *(("Land", rank) for rank in "1234"),
        *(("People", rank) for rank in "12"),
    ]
    totals = [float(row["total"]) for row in found[:4]]
    assert totals == sorted(totals, reverse=True)
    verdict = reviews(contest).first().version.verdict
    assert (verdict.depth, verdict.brief.version) == ("panel", contest.brief.version)


def test_no_request_names_the_entrant_the_title_or_the_file(make_contest, seat):
    model = seat(ScriptedProvider())
    sheet = "file,title,entrant\n" + "\n".join(f"{n}.jpg,Quince {n},Zelda {n}" for n in range(4))

    contest = judge(make_contest(4, sheet))

    assert contest.duels.exclude(review=None).count() == 1
    sent = repr(model.requests)
    assert "Task:" in sent
    assert not any(word in sent for word in ("Quince", "Zelda", ".jpg"))


def test_only_a_changed_brief_has_entries_judged_again(make_contest, seat, owner):
    model = seat(ScriptedProvider())
    contest = judge(make_contest(2))
    first, calls = contest.brief, len(model.requests)

    judge(contest)
    assert len(model.requests) == calls
    services.brief_set(contest=contest, brief=Brief.form_for("Fog"), freeze=True, by=owner)
    assert tally(contest).judged == 0
    assert reviews(judge(contest)).count() == 4
    services.brief_set(contest=contest, brief=first, freeze=True, by=owner)
    assert reviews(judge(contest)).count() == 4


def test_a_degraded_entry_is_judged_again_and_then_left_unranked(make_contest, seat):
    def reply(prompt):
        if down:
            raise ModelFault("refusal", "It declined.")
        return scripted_reply(prompt)

    seat(ScriptedProvider(reply=reply))
    down = True
    contest = judge(make_contest(1))

    row = ranking(contest)["0.jpg"]
    assert reviews(contest).count() == 2
    assert (row["rank"], row["total"], row["needs_editor"]) == ("", "", "true")
    assert "unranked" in row["reason"]

    down = False
    assert ranking(judge(contest))["0.jpg"]["rank"] == "1"


def test_a_wrong_key_pauses_the_contest_and_blames_no_entry(make_contest, seat):
    def reply(prompt):
        raise Misconfigured("The key is wrong.")

    seat(ScriptedProvider(reply=reply))

    contest = judge(make_contest(2))

    assert (contest.phase, tally(contest).admitted) == (Phase.PAUSED, 2)
    assert "The key is wrong." in contest.notice


def test_one_entry_that_cannot_be_judged_stops_no_other(make_contest, settings):
    contest = make_contest(3)
    lost = contest.entries.get(file="1.jpg").photo
    (settings.PHOTO_FOLDER / lost.derivative_key("model")).unlink()

    judge(contest)

    assert contest.phase == Phase.SCREENED
    assert (tally(contest).judged, ranking(contest)["1.jpg"]["status"]) == (2, "unreadable")


def test_the_cap_is_kept_and_raising_it_goes_on(make_contest, seat, owner):
    seat(Priced())
    contest = make_contest(3)
    each = judge(make_contest(1)).spent
    services.contest_configure(contest=contest, by=owner, cap=each * 2.5)

    judge(contest)

    assert (contest.phase, tally(contest).judged) == (Phase.PAUSED, 2)
    assert contest.spent == pytest.approx(each * 2)
    assert estimate.estimate(contest).cost == pytest.approx(each)
    services.contest_configure(contest=contest, by=owner, cap=None)
    assert tally(judge(contest)).judged == 3


def test_a_cap_on_a_model_of_unknown_price_spends_nothing(make_contest, seat, owner):
    model, contest = seat(ScriptedProvider()), make_contest(1)
    services.contest_configure(contest=contest, by=owner, cap=5)

    assert "price is unknown" in judge(contest).notice
    assert model.requests == []


@pytest.mark.parametrize(
    ("stop", "phase", "judged"),
    [(services.contest_pause, Phase.PAUSED, 2), (services.contest_cancel, Phase.CANCELED, 0)],
)
def test_pausing_finishes_the_window_and_canceling_drops_it(
    make_contest, seat, owner, monkeypatch, stop, phase, judged
):
    monkeypatch.setattr(estimate, "AT_ONCE_ON_MODELS", 2)
    model, contest = seat(Priced()), make_contest(3)
    model.open.clear()

    async def meanwhile():
        await model.called.wait()
        await in_database(lambda: stop(contest=Contest.objects.get(), by=owner))
        model.open.set()

    judge(contest, meanwhile)

    assert (contest.phase, tally(contest).judged) == (phase, judged)
    assert not reviews(contest).filter(state__in=OPEN).exists()
    assert tally(judge(contest)).judged == reviews(contest).count() == 3


def test_a_contest_that_another_process_holds_is_left_alone(make_contest, owner):
    contest = make_contest(1)
    services.contest_start(contest=contest, by=owner)
    assert judging.Judging(contest, "another").claim()

    assert not async_to_sync(conduct)(contest, holder="test")
    assert not reviews(contest).exists()


def test_a_restart_with_another_jury_asks_before_judging_again(make_contest, seat, owner):
    contest = make_contest(1)
    services.contest_start(contest=contest, by=owner)
    model = seat(ScriptedProvider())

    async_to_sync(conduct)(contest, holder="test")

    assert "The jury has changed" in contest.notice
    assert model.requests == []


def test_the_same_brief_given_again_keeps_edits_and_another_replaces_them(
    make_contest, seat, owner
):
    model, contest = seat(ScriptedProvider()), make_contest(1)
    services.brief_adopt(contest=contest, given="Water.", by=owner)
    edited = contest.brief.model_copy(update={"implied": ["No drones."]})
    services.brief_set(contest=contest, brief=edited, freeze=True, by=owner)

    services.brief_adopt(contest=contest, given="Water.", by=owner)
    assert (contest.brief, len(model.requests)) == (edited, 1)

    services.brief_adopt(contest=contest, given="", by=owner)
    assert contest.brief == Brief.form_for("")


def test_judging_needs_a_frozen_brief(make_contest, owner):
    contest = make_contest(1)
    services.brief_set(contest=contest, brief=Brief.form_for("Fog"), freeze=False, by=owner)

    with pytest.raises(Refused, match="Freeze the brief"):
        services.contest_start(contest=contest, by=owner)


def test_deleting_a_contest_keeps_the_photos_that_were_there_before(
    make_contest, make_photo, owner
):
    earlier = make_photo(owner, 7)

    files = {"old.jpg": storage().read(earlier.original_key), "new.jpg": small_jpeg(1)}
    contest = judge(make_contest(files))

    services.contest_delete(contest=contest)

    assert (list(Photo.objects.all()), Review.objects.count()) == ([earlier], 0)


def test_an_organizer_can_delete_their_account(make_contest, owner):
    judge(make_contest(4))

    account_delete(user=owner)

    assert (Contest.objects.count(), Photo.objects.count()) == (0, 0)


def test_models_write_the_feedback_in_the_contests_language(make_contest, seat):
    model, contest = seat(ScriptedProvider()), make_contest(1)
    Contest.objects.update(language="zh-hans")

    judge(contest)

    assert "Simplified Chinese" in model.requests[-1].system


def test_drafting_a_brief_takes_a_place_at_the_endpoint(transactional_db, owner, seat):
    placed = []

    class Limited(ScriptedProvider):
        concurrency = 5

        async def stream(self, request):
            placed.append(await in_database(Ticket.objects.exclude(place=None).count))
            async for chunk in super().stream(request):
                yield chunk

    seat(Limited())

    services.brief_draft(words="Water.", by=owner)

    assert placed == [1]
