"""What the screen of one item holds: first for blind scoring, then with the jury's side."""

from dataclasses import dataclass
from typing import Any

from django.forms import BoundField
from django.urls import reverse

from evaluations.display.page import stored_progress
from evaluations.display.plates import Plate
from evaluations.display.report import Report
from evaluations.display.timeline import Moment, timeline
from evaluations.editors.changes import scores_of
from evaluations.editors.forcing import targets_of
from evaluations.editors.forms import DecisionForm
from evaluations.editors.models import Act, QueueItem
from evaluations.editors.selectors import blind_score, genre_of, next_item, stamp_of, turns_of
from evaluations.editors.turn_form import is_editable
from evaluations.editors.views.queue import filtered_queue
from evaluations.web import genre_choices
from venus.flows.standing import standing
from venus.genres import GENRES
from venus.verdict import Verdict

APART = 1.5
_UNREMARKABLE = (Act.Kind.QUEUED, Act.Kind.RECUSED)


@dataclass(frozen=True)
class Row:
    """One target: the editor's blind score, the jury's, and the field for the final one."""

    field: BoundField
    own: float | None
    jury: float | None
    views: list[float]
    """What each juror wanted, where they differed."""

    @property
    def apart(self) -> bool:
        return self.own is not None and self.jury is not None and abs(self.own - self.jury) >= APART


def genre_for(request: Any, item: QueueItem) -> str:
    """Where the jury has not named one yet, the editor does."""
    blind = blind_score(item.review, request.user)
    if blind and not item.review.version:
        return blind.genre
    asked = request.POST.get("genre") or request.GET.get("genre")
    chosen = asked if asked in GENRES and not item.review.version else None
    return chosen or genre_of(item.review) or next(iter(GENRES))


def plates_of(item: QueueItem) -> list[Plate]:
    """With no name and no camera settings."""
    return [
        Plate(
            display_url=reverse("queue-picture", args=[item.pk, number, "display"]),
            full_url=reverse("queue-picture", args=[item.pk, number, "full"]),
            width=photo.width,
            height=photo.height,
        )
        for number, photo in enumerate(item.review.photos, 1)
    ]


def blind_context(request: Any, item: QueueItem) -> dict[str, Any]:
    """Templates get no `Review` from here, so nothing of the jury's can slip into the page."""
    review, user = item.review, request.user
    following = user.is_editor and next_item(user, filtered_queue(request), item)
    return {
        "item_id": item.pk,
        "reasons": item.reasons,
        "own": item.owner_id == user.pk,
        "state": review.state,
        "running": review.is_open,
        "unfinished": not review.is_judged,
        "group": review.group,
        "note": review.note,
        "brief": review.held_to,
        "genre": genre_for(request, item),
        "genres": [] if review.version or genre_of(review) else genre_choices("")[1:],
        "photos": [(plate, []) for plate in plates_of(item)],
        "following_id": following.pk if following else None,
    }


def decision_form(request: Any, item: QueueItem, data: Any) -> DecisionForm:
    review, blind = item.review, blind_score(item.review, request.user)
    return DecisionForm(
        data,
        targets=targets_of(review, genre_for(request, item)),
        verdict=review.verdict,
        own_scores=blind.scores if blind else {},
        forced=not review.is_judged,
    )


def jury_context(request: Any, item: QueueItem, form: DecisionForm) -> dict[str, Any]:
    review, blind = item.review, blind_score(item.review, request.user)
    verdict = review.verdict
    context = blind_context(request, item) | debate_context(item)
    own = blind if blind and blind.genre == context["genre"] else None
    jury = scores_of(verdict) if verdict else standing(turns_of(review))
    context |= {
        "form": form,
        "blind": own,
        "verdict": verdict,
        "decided_before": review.version and review.version.author_id,
        "failure": review.failure_message,
        "grounds": review.grounds,
        "acts": review.acts.exclude(kind__in=_UNREMARKABLE).select_related("by"),
        "rows": [
            Row(
                field=field,
                own=own.scores.get(field.name) if own else None,
                jury=jury.get(field.name),
                views=_views(verdict, field.name) if verdict else [],
            )
            for field in form.score_fields
        ],
    }
    if verdict:
        report = Report(verdict, plates_of(item))
        exhibits = sorted(report.exhibits, key=lambda exhibit: exhibit.number)
        struck = form["struck"].value() or []
        marks = [mark for exhibit in exhibits for mark in exhibit.marks]
        indexes = [str(verdict.findings.index(mark.finding)) for mark in marks]
        context |= {
            "report": report,
            "photos": [(exhibit.plate, exhibit.marks) for exhibit in exhibits],
            "findings": [(m, i, i in struck) for m, i in zip(marks, indexes, strict=True)],
        }
    return context


def debates_of(item: QueueItem) -> list[list[tuple[Moment, bool]]]:
    """Each moment with whether it can be edited. A comparison has two debates."""
    progress, group = stored_progress(item.review), bool(item.review.group)
    return [
        [(moment, bool(moment.speech.turn and is_editable(moment.speech.turn))) for moment in each]
        for order in (False, True)
        if (each := timeline(progress, group=group, reversed=order, plates=plates_of(item)))
    ]


def debate_context(item: QueueItem) -> dict[str, Any]:
    review, debates = item.review, debates_of(item)
    return {
        "item_id": item.pk,
        "debates": debates,
        "running": review.is_open,
        "stamp": stamp_of(review),
        "heard": review.entries.count(),
    }


def _views(verdict: Verdict, target: str) -> list[float]:
    argued = [each for each in verdict.arguments if each.target == target]
    opinions = verdict.panel.opinions if verdict.panel else []
    views = {score for each in argued for score in (each.proposed, each.asked)}
    views |= {opinion.scores[target] for opinion in opinions}
    return sorted(views) if len(views) > 1 else []
