"""The owner's page of a review: whole, and as fragments that bring an open one up to date."""

from dataclasses import dataclass
from typing import Any

from django.template.loader import render_to_string
from django.utils.html import format_html

from evaluations.display.debate import Moment, provisional_scores, steps, timeline
from evaluations.display.plates import owner_plate
from evaluations.display.report import Report
from evaluations.models import Review
from evaluations.progress import Progress, Speech
from evaluations.selectors import review_turns
from evaluations.states import OPEN
from evaluations.templatetags.reviews import score_data


def stamp(state: str, run: int, version_id: int | None) -> str:
    """Differs whenever the page needs more than the running debate's fragments."""
    return f"{run}.{'open' if state in OPEN else state}.{version_id or 0}"


def stored_progress(review: Review) -> Progress:
    if review.is_judged and review.version:
        return Progress.after(review.version.verdict.transcript)
    return Progress.after(review_turns(review))


def page_context(review: Review, progress: Progress) -> dict[str, Any]:
    """For `_stages.html` and `_body.html`."""
    plates = [owner_plate(photo) for photo in review.photos]
    context = {"review": review, "plates": plates, "steps": steps(review, progress)}
    if review.is_judged and review.version:
        return context | {"report": Report(review.version.verdict, plates)}
    return context | {
        "scores": provisional_scores(review, progress),
        "timeline": timeline(progress, group=bool(review.group)),
    }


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
        self._steps: object = None
        self._scores: dict[str, float | None] | None = None
        self._speeches: dict[str, _Shown] | None = None

    def changes(self, progress: Progress) -> str:
        return self._rail(progress) + self._bars(progress) + self._timeline(progress)

    def _rail(self, progress: Progress) -> str:
        before, self._steps = self._steps, steps(self._review, progress)
        if before == self._steps:
            return ""
        return render_to_string("evaluations/_stages.html", {"steps": self._steps})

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
        moments = timeline(progress, group=bool(self._review.group))
        before = self._speeches
        self._speeches = {moment.speech.slot.id: _Shown.of(moment.speech) for moment in moments}
        if not before or list(before) != list(self._speeches)[: len(before)]:
            if before == self._speeches:
                return ""
            return render_to_string("evaluations/_live_timeline.html", {"timeline": moments})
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


def _grown(element_id: str, before: str, now: str) -> str:
    if now == before:
        return ""
    swap, text = ("beforeend", now[len(before) :]) if now.startswith(before) else ("innerHTML", now)
    return format_html('<i id="{}" hx-swap-oob="{}">{}</i>', element_id, swap, text)
