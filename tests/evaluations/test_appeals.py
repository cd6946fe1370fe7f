import pytest
from django.urls import reverse

from evaluations import services
from evaluations.states import State
from tests.evaluations.test_services import tasks
from venus.errors import Misconfigured, Refused
from venus.testing import ScriptedProvider

GROUNDS = "The loose <edge> is deliberate."


def appeal(visit, review, grounds=GROUNDS):
    url = reverse("review-appeal", args=[review.pk])
    return visit.post(url, {"grounds": grounds}, follow=True).text


def page_of(visit, review):
    return visit.get(review.get_absolute_url()).text


def test_an_appeal_adds_a_version_and_both_can_be_read(visit, finished, run, model):
    first, asked = finished.version.verdict, len(model.requests)

    live = appeal(visit, finished)
    appeal(visit, finished)
    page = page_of(visit, run(finished))

    assert "The appeal is being heard" in live
    assert f'value="{first.dimensions["pose_body"]}"' in live
    second = finished.version.verdict
    assert (finished.run, finished.version.number, finished.appealing) == (2, 2, False)
    assert tasks(model)[asked : asked + 2] == ["defense", "reassessment"]
    assert second.total > first.total
    for text in (f"{first.total} · {first.grade}", f"{second.total} · {second.grade}"):
        assert text in page
    assert "loose &lt;edge&gt;" in page
    earlier = reverse("review-version", args=[finished.pk, 1])
    assert earlier in page
    assert f"<b>{first.total}</b>" in visit.get(earlier).text


def test_a_verdict_is_appealed_only_once(visit, finished, run):
    appeal(visit, finished)
    run(finished)

    assert "appealed once" in appeal(visit, finished)
    assert 'id="appeal-form"' not in page_of(visit, finished)


def test_an_editors_decision_cannot_be_appealed(finished, owner, editor):
    services.verdict_append(review=finished, verdict=finished.version.verdict, author=editor)

    with pytest.raises(Refused, match="editor"):
        services.review_appeal(review=finished, by=owner, grounds=GROUNDS)


@pytest.mark.parametrize(
    ("grounds", "message"), [(" ", "Say what you intended"), ("Look" * 600, "at most 2,000")]
)
def test_bad_grounds_are_handed_back(visit, finished, grounds, message):
    page = appeal(visit, finished, grounds)

    assert message in page
    assert f">{grounds}</textarea>" in page
    assert finished.changes.last().state == State.FINALIZED


def test_after_a_failed_appeal_the_verdict_stands_and_it_can_be_sent_again(
    visit, finished, seat, run
):
    model = seat(ScriptedProvider({"reassessment": [Misconfigured("The key is wrong.")]}))
    appeal(visit, finished)

    page = page_of(visit, run(finished))

    assert (finished.state, finished.version.number) == (State.FINALIZED, 1)
    assert "The appeal was not heard. The key is wrong." in page
    assert "is deliberate.</textarea>" in page
    appeal(visit, finished)
    assert run(finished).version.verdict.appeal
    assert tasks(model).count("defense") == 1


@pytest.mark.parametrize("before", [State.FINALIZED, State.AWAITING_EDITOR])
def test_a_canceled_appeal_leaves_things_as_they_were(finished, owner, run, before):
    if finished.state != before:
        services.review_move(review=finished, to=before, by=owner, why="Asked.")
    services.review_appeal(review=finished, by=owner, grounds=GROUNDS)

    services.review_cancel(review=finished, by=owner)

    assert (run(finished).state, finished.version.number) == (before, 1)
    assert finished.may_appeal


def test_with_no_model_an_appeal_goes_to_an_editor(start, seat, run, visit, editor):
    seat(None)
    review = run(start())
    appeal(visit, review)

    page = page_of(visit, run(review))

    assert review.state == State.AWAITING_EDITOR
    assert "No language model was there" in page
    assert 'class="total provisional"' in page
