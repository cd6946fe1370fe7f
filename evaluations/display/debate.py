"""A debate, running or over: its stage rail, provisional scores and timeline."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from django.utils.translation import gettext as _

from evaluations.display.labels import (
    DECISIONS,
    REPORT_PARTS,
    SPEAKERS,
    STAGE_LABELS,
    genre_label,
    photo_label,
    said,
    target_label,
)
from evaluations.models import Review
from evaluations.progress import STAGES, Progress, Speech
from venus.case import photo_target
from venus.flows.standing import REVERSED, standing
from venus.genres import GENRES
from venus.statements import (
    Advice,
    Arbitration,
    Finding,
    GenreCall,
    Objection,
    Proposal,
    Prose,
    Revision,
)

Status = Literal["waiting", "active", "done", "skipped", "stopped"]


@dataclass(frozen=True)
class Step:
    stage: str
    status: Status

    @property
    def label(self) -> str:
        return str(STAGE_LABELS[self.stage])


def steps(review: Review, progress: Progress) -> list[Step]:
    left_out = {"challenge", "revision", "ruling"} if review.depth == "quick" else set()
    if review.genre:
        left_out.add("genre")
    spoken: dict[str, list[Speech]] = {}
    for speech in progress.speeches.values():
        spoken.setdefault(speech.slot.stage, []).append(speech)

    def status(stage: str, later: tuple[str, ...]) -> Status:
        if stage not in spoken:
            passed = review.is_judged or any(other in spoken for other in later)
            return "skipped" if passed else "waiting"
        if all(speech.completed for speech in spoken[stage]):
            return "done"
        return "active" if review.is_open else "stopped"

    return [
        Step(stage, status(stage, STAGES[index + 1 :]))
        for index, stage in enumerate(STAGES)
        if stage in spoken or stage not in left_out
    ]


def provisional_scores(review: Review, progress: Progress) -> dict[str, float | None]:
    """By target, with None for those not yet scored. Empty until the targets are known."""
    speeches = [speech for speech in progress.speeches.values() if speech.slot.part != REVERSED]
    proposal = next((speech for speech in speeches if speech.slot.stage == "proposal"), None)
    scores = dict(standing(speech.turn for speech in speeches if speech.turn))
    for speech in speeches:
        # What the Critic asks for moves nothing until it is answered.
        if speech.partial and not speech.completed and speech.slot.stage != "challenge":
            scores |= speech.partial.scores

    genre = (proposal and proposal.started and proposal.started.genre) or review.genre
    if review.group == "compare":
        targets = [photo_target(index) for index in range(len(review.photos))]
    else:
        targets = list(GENRES[genre].dimensions if genre else scores)
    return {target: scores.get(target) for target in targets}


@dataclass(frozen=True, kw_only=True)
class Point:
    label: str = ""
    text: str = ""
    score: float | None = None
    decision: str = ""


@dataclass(frozen=True)
class Moment:
    """A speech in the timeline."""

    speech: Speech
    progress: Progress
    group: bool

    @property
    def speaker(self) -> str:
        slot = self.speech.slot
        return str(SPEAKERS.get(slot.stage) or REPORT_PARTS.get(slot.part, ""))

    @property
    def silent(self) -> bool:
        """It is over, and left nothing that the timeline shows."""
        return bool(self.speech.completed) and not (self.scores or self.points)

    @property
    def scores(self) -> dict[str, float]:
        statement = self.speech.turn and self.speech.turn.statement
        return statement.scores if isinstance(statement, Proposal) else {}

    @cached_property
    def points(self) -> list[Point]:
        match self.speech.turn and self.speech.turn.statement:
            case GenreCall(genre=genre):
                return [Point(text=genre_label(genre))]
            case Proposal(findings=findings):
                return [
                    Point(label=self._about(finding), text=said(finding.text))
                    for finding in findings
                ]
            case Objection(challenges=challenges):
                return [
                    Point(label=target_label(c.target), text=said(c.finding.text), score=c.score)
                    for c in challenges
                ] or [Point(text=_("Nothing to challenge."))]
            case Revision(answers=answers):
                return [
                    Point(label=label, text=said(answer.reason), score=answer.score)
                    for label, answer in zip(self._challenged(), answers, strict=False)
                ]
            case Arbitration(rulings=rulings):
                return [
                    Point(
                        label=label,
                        text=said(ruling.reason),
                        score=ruling.score,
                        decision=str(DECISIONS[ruling.decision]),
                    )
                    for label, ruling in zip(self._challenged(), rulings, strict=False)
                ] or [Point(text=_("The scores stand."))]
            case Prose(text=text):
                return [Point(text=said(text))]
            case Advice(fixes=fixes):
                return [Point(text=said(fix.text)) for fix in fixes]
        return []

    def _about(self, finding: Finding) -> str:
        dimension = target_label(finding.dimension)
        return f"{photo_label(finding.photo + 1)} · {dimension}" if self.group else dimension

    def _challenged(self) -> list[str]:
        for speech in reversed(self.progress.speeches.values()):
            statement = speech.turn and speech.turn.statement
            if isinstance(statement, Objection) and speech.slot.part == self.speech.slot.part:
                return [target_label(challenge.target) for challenge in statement.challenges]
        return []


def timeline(progress: Progress, *, group: bool, reversed: bool = False) -> list[Moment]:
    """One debate: a comparison has a second, with the photos in `reversed` order."""
    speeches = [s for s in progress.speeches.values() if (s.slot.part == REVERSED) == reversed]
    # To save time the Proposer may begin, or even finish, before the genre is confirmed.
    speeches.sort(key=lambda speech: speech.slot.stage != "genre")
    return [Moment(speech, progress, group) for speech in speeches]
