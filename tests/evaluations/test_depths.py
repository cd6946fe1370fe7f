"""Panels, briefs, closer looks and checked claims, as the site runs and shows them."""

import re

import pytest
from django.urls import reverse

from evaluations import services
from evaluations.display.debate import provisional_scores, steps
from evaluations.display.page import LivePanels
from evaluations.display.report import Report
from evaluations.models import Review
from evaluations.progress import Progress
from evaluations.relay import Relay
from evaluations.signals import briefs_wanted, review_ended
from evaluations.states import State
from tests.evaluations.test_services import tasks
from venus.brief import Brief, Criterion, Rules
from venus.events import PartialResult
from venus.testing import ScriptedProvider
from venus.totals import DECISION_LABELS
from venus.transcript import Slot

BRIEF = Brief(
    criteria=[
        Criterion(name="Strength", weight=2, basis="overall"),
        Criterion(name="Water", weight=1),
    ],
    rules=Rules(min_long_edge=3000),
)


def page_of(visit, review):
    return visit.get(review.get_absolute_url()).text


def rail_of(page):
    rail = re.search(r'<ol id="stages".*?</ol>', page)[0]
    return {label: status for status, label in re.findall(r'<li class="(\w+)"[^>]*>(\w+)', rail)}


@pytest.mark.parametrize("depth", ["quick", "standard", "panel", "auto"])
@pytest.mark.parametrize("group", [None, "joint", "compare"])
def test_every_flow_can_be_watched_event_by_event(
    start, run, visit, photo, owner, make_photo, monkeypatch, depth, group
):
    heard, hear = [], Relay.hear
    monkeypatch.setattr(Relay, "hear", lambda self, event: (heard.append(event), hear(self, event)))
    review = start(
        photos=[photo, make_photo(owner, 1)] if group else [photo], group=group, depth=depth
    )
    watched = Review.objects.get()
    run(review)

    live, progress = LivePanels(watched), Progress()
    for event in heard[:-1]:
        progress.add(event)
        assert "<h3> <small>" not in live.changes(progress)

    assert {step.status for step in steps(watched, progress)} <= {"done", "skipped"}
    if group != "compare":
        assert provisional_scores(watched, progress) == review.version.verdict.dimensions
    assert set(rail_of(page_of(visit, review)).values()) <= {"done", "skipped"}


def test_a_panel_goes_through_its_states_and_keeps_each_opinion(start, run, visit):
    review = start(depth="panel")
    waiting = ["Genre", "Match", "Reviews", "Tally", "Debate", "Decision", "Report"]
    assert list(rail_of(page_of(visit, review))) == waiting

    page, verdict = page_of(visit, run(review)), review.version.verdict

    states = ["matched", "reviewing", "aggregating", "deciding", "finalized"]
    assert [change.state for change in review.changes.all()][2:] == states
    assert DECISION_LABELS[verdict.decision] in page
    for opinion in verdict.panel.opinions:
        assert f"Reviewer {opinion.letter} scores" in page
    assert page.count('<li class="card">') == len(verdict.panel.opinions)


def test_only_a_divided_panel_has_dissent(start, run):
    verdict = run(start(depth="panel")).version.verdict
    first, second = verdict.panel.opinions
    opinions = [first, second.model_copy(update={"decision": "reject"})]
    divided = verdict.panel.model_copy(update={"opinions": opinions})

    def dissent(verdict):
        return [voice.dissents for voice in Report(verdict, []).opinions]

    assert dissent(verdict.model_copy(update={"panel": divided})) == [False, True]
    assert dissent(verdict.rescored(dict.fromkeys(verdict.dimensions, 10))) == [False, False]


def test_reviewers_who_score_side_by_side_move_one_bar_to_their_mean():
    progress = Progress(
        PartialResult(
            slot=Slot(stage="proposal", seat="reviewer", part=part), attempt=1, scores={"x": score}
        )
        for part, score in {"a": 4, "b": 7, "reversed-a": 10}.items()
    )

    assert provisional_scores(Review(), progress) == {"x": 5.5}


def test_a_look_shows_its_tool_and_region(start, seat, run, visit):
    look = {"look": {"why": "to see the eyes", "tool": "sharpness", "box": [10, 20, 50, 60]}}
    seat(ScriptedProvider({"proposal": [look]}))

    page = page_of(visit, run(start(depth="panel")))

    assert "looks closer" in page
    assert "To see the eyes" in page
    assert '<rect x="10.00%" y="20.00%" width="40.00%" height="40.00%"/>' in page


def test_a_dropped_claim_is_in_the_debate_alone(start, seat, run, visit):
    claim = {"seen": "burnt out", "fault": "overexposed", "box": [0, 0, 100, 100], "score": 2}
    seat(ScriptedProvider({"objection": [{"challenges": [{"target": "pose_body", **claim}]}]}))

    page = page_of(visit, run(start(genre="portrait")))

    report, debate = page.split("<h2>The debate</h2>")
    assert "urnt out" not in report
    assert "<s>Burnt out</s>" in debate
    assert "The Critic corrects a claim" in debate


def test_typed_words_are_drafted_into_a_brief_once(visit, photo, model, run, owner):
    visit.post("/", {"photos": photo.pk, "brief_words": "Water, in <any> form."})
    review = run(Review.objects.get())
    services.review_requeue(review=review, by=owner, why="Again.")
    run(review)

    assert tasks(model).count("draft") == 1
    page = page_of(visit, review)
    assert "Water, in &lt;any&gt; form." in page
    assert all(criterion["name"] in page for criterion in review.brief["criteria"])
    assert review.version.verdict.brief.version == Brief.model_validate(review.brief).version


def test_photos_sent_together_share_one_draft(start, run, owner, make_photo, model):
    first = start(brief_words="Water.")
    second = start(brief_words="Water.", photos=[make_photo(owner, 1)])
    Review.objects.filter(pk=first.pk).update(brief=BRIEF.stored())

    assert run(second).brief == BRIEF.stored()


@pytest.fixture
def saved_brief():
    def offer(owner_id, **_):
        return [("Waters, 2027", BRIEF)]

    briefs_wanted.connect(offer)
    yield
    briefs_wanted.disconnect(offer)


def test_a_saved_brief_shows_broken_rules_and_what_is_left_to_people(
    visit, photo, run, saved_brief
):
    assert "Waters, 2027" in visit.get("/").text

    visit.post("/", {"photos": photo.pk, "brief": BRIEF.version})

    page = page_of(visit, run(Review.objects.get()))
    for text in ("Left to people", "under 3000", DECISION_LABELS["reject"]):
        assert text in page


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ({"group": "compare"}, "A comparison takes no brief"),
        ({"brief": BRIEF.version}, "but not both"),
        ({"brief_words": "Water." * 2000}, "at most 8,000 characters"),
    ],
)
def test_a_brief_that_cannot_be_used_is_handed_back(
    visit, photo, owner, make_photo, saved_brief, bad, message
):
    photos = [photo.pk, make_photo(owner, 1).pk]

    page = visit.post("/", {"photos": photos, "brief_words": "Water."} | bad).text

    assert message in page
    assert re.search(r'name="brief_words"[^>]*>\s*Water', page)
    assert not Review.objects.exists()


def test_another_brief_or_batch_is_another_request(start):
    asked = [{}, {"brief": BRIEF}, {"brief_words": "Water."}, {"batch": "spring"}]

    assert len({start(**each) for each in asked * 2}) == len(asked)


def test_an_entry_is_left_to_its_contest(start, run, queued, visit):
    entry = run(start(batch="spring"))

    assert not queued
    assert str(entry.pk) not in visit.get(reverse("history")).text
    assert f"/reviews/{entry.pk}/delete" not in page_of(visit, entry)
    assert visit.post(reverse("review-delete", args=[entry.pk])).status_code == 404


def test_each_end_of_a_run_is_signaled_once_and_a_pause_is_none(start, run, owner, visit):
    ends = []

    def note(review, **_):
        ends.append(Review.objects.get(pk=review.pk).state)

    review_ended.connect(note)
    review = start()
    services.review_move(review=review, to=State.PAUSED, by=owner, why="A moment.")
    assert "Cancel</button>" in page_of(visit, review)
    services.review_cancel(review=review, by=owner)
    services.review_retry(review=review, by=owner)
    run(run(review))

    assert ends == [State.CANCELLED, State.FINALIZED]
