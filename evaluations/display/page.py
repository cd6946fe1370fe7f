"""The owner's page of a review: whole, and as fragments that bring an open one up to date."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from django.template.loader import render_to_string
from django.utils.html import format_html
from django.utils.translation import get_language

from evaluations.display.debate import Step, provisional_scores, steps
from evaluations.display.plates import Plate, owner_plate
from evaluations.display.report import Report
from evaluations.display.timeline import Moment, timeline
from evaluations.models import Review, VerdictVersion
from evaluations.progress import Progress, Speech
from evaluations.selectors import review_turns
from evaluations.states import State
from evaluations.templatetags.reviews import score_data


def stamp(review: Review) -> str:
    """Differs whenever the page needs more than the running debate's fragments."""
    if not review.is_judged:
        return f"{review.run}.{'open' if review.is_open else review.state}"
    tried = "" if review.fixes is None else "-tried"
    return f"{review.run}.{review.state}.{review.version_id}{tried}"


def parts_changed(before: str, now: str) -> list[str]:
    """The templates that bring a page from one stamp to another."""
    if before == now:
        return []
    # Edits arrive while the report is being read, so they leave the rest of it alone.
    if now == f"{before}-tried":
        return ["evaluations/_tried.html"]
    return ["evaluations/_stages.html", "evaluations/_body.html"]


def stored_progress(review: Review) -> Progress:
    if review.is_judged and review.version:
        return Progress.after(review.version.verdict.transcript)
    return Progress.after(review_turns(review))


def page_context(review: Review, progress: Progress) -> dict[str, Any]:
    """For `_stages.html` and `_body.html`."""
    plates = [owner_plate(photo) for photo in review.photos]
    context = {"review": review, "plates": plates, "steps": steps(review, progress)}
    if review.is_judged and review.version:
        return context | _verdict_context(review, review.version, plates)
    return context | {
        "scores": provisional_scores(review, progress),
        "timeline": timeline(progress, group=bool(review.group), plates=plates),
    }


def _verdict_context(
    review: Review, version: VerdictVersion, plates: list[Plate]
) -> dict[str, Any]:
    verdict = version.verdict
    provisional = review.state == State.AWAITING_EDITOR
    by_jury = review.jury_version
    context = {
        "report": Report(verdict, plates, provisional=provisional, decisive=review.depth == "auto"),
        "seconds": by_jury and by_jury.seconds,
        "open_points": brief.open_points if (brief := review.held_to) else [],
    }
    if verdict.appeal and by_jury:
        # The jury's last version is the appeal's, and only its own verdicts can be appealed.
        context["appealed_version"] = by_jury.number - 1
    return context


@dataclass
class _Shown:
    speech: Speech
    completed: bool
    reasoning: str
    text: str

    @classmethod
    def of(cls, speech: Speech) -> "_Shown":
        return cls(speech, bool(speech.completed), speech.reasoning, speech.text)


class LivePanels:
    """Remembers what one page shows of a running debate, and renders only what has changed.

    Growing text is sent as what was added, so the bytes stay linear in the reply. That is safe
    since a socket loses nothing while it lasts, and each new one starts with whole panels.
    """

    def __init__(self, review: Review) -> None:
        self._review = review
        self._plates = [owner_plate(photo) for photo in review.photos]
        self._steps: list[Step] = []
        self._scores: dict[str, float | None] | None = None
        self._speeches: dict[str, _Shown] | None = None

    def changes(self, progress: Progress) -> str:
        return self._rail(progress) + self._bars(progress) + self._timeline(progress)

    def _rail(self, progress: Progress) -> str:
        before, self._steps = self._steps, steps(self._review, progress)
        return "" if before == self._steps else _rail(tuple(self._steps), get_language())

    def _bars(self, progress: Progress) -> str:
        before, self._scores = self._scores, provisional_scores(self._review, progress)
        if before is None or list(before) != list(self._scores):
            return render_to_string("evaluations/_provisional.html", {"scores": self._scores})
        # The number alone, so that the bar beside it stays and can glide.
        return "".join(
            score_data(target, score)
            for target, score in self._scores.items()
            if score != before[target]
        )

    def _timeline(self, progress: Progress) -> str:
        moments = timeline(progress, group=bool(self._review.group), plates=self._plates)
        before = self._speeches
        self._speeches = {moment.speech.slot.id: _Shown.of(moment.speech) for moment in moments}
        if not before or list(before) != list(self._speeches)[: len(before)]:
            if before == self._speeches:
                return ""
            return render_to_string(
                "evaluations/_live_timeline.html", {"timeline": moments, "review": self._review}
            )
        return "".join(
            self._moment(moment, before.get(key), now)
            for moment, (key, now) in zip(moments, self._speeches.items(), strict=True)
        )

    def _moment(self, moment: Moment, before: _Shown | None, now: _Shown) -> str:
        key = now.speech.slot.id
        if before and before.speech is now.speech and before.completed == now.completed:
            return _grown(f"reasoning-{key}", before.reasoning, now.reasoning) + _grown(
                f"text-{key}", before.text, now.text
            )
        item = render_to_string("evaluations/_moment.html", {"moment": moment, "private": True})
        return item if before else f'<ol hx-swap-oob="afterbegin:#timeline">{item}</ol>'


@lru_cache(256)
def _rail(steps: tuple[Step, ...], language: str) -> str:
    """Reviews all pass through the same few. `language` is the one that is active."""
    return render_to_string("evaluations/_stages.html", {"steps": steps})


def _grown(element_id: str, before: str, now: str) -> str:
    if now == before:
        return ""
    swap, text = ("beforeend", now[len(before) :]) if now.startswith(before) else ("innerHTML", now)
    return format_html('<i id="{}" hx-swap-oob="{}">{}</i>', element_id, swap, text)
