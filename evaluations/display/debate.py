"""Where a debate stands, running or over: its stage rail and its provisional scores."""

from dataclasses import dataclass
from statistics import fmean
from typing import Literal

from evaluations.display.labels import STEP_LABELS
from evaluations.models import Review
from evaluations.progress import Progress, Speech
from venus.case import photo_target
from venus.events import PartialResult
from venus.flows.standing import REVERSED, standing
from venus.genres import GENRES
from venus.statements import Proposal
from venus.transcript import Slot

Status = Literal["waiting", "active", "done", "skipped", "stopped"]

_FLOWS = {
    "quick": {"proposal"},
    "standard": {"proposal", "challenge", "revision", "ruling"},
    "panel": {"match", "reviews", "aggregate", "debate", "decision"},
}


@dataclass(frozen=True)
class Step:
    name: str
    status: Status

    @property
    def label(self) -> str:
        return str(STEP_LABELS[self.name])


def steps(review: Review, progress: Progress) -> list[Step]:
    spoken: dict[str, list[Speech]] = {}
    for speech in progress.speeches.values():
        spoken.setdefault(_step_of(speech.slot), []).append(speech)

    def status(name: str, later: list[str]) -> Status:
        if name not in spoken:
            passed = review.is_judged or any(other in spoken for other in later)
            return "skipped" if passed else "waiting"
        if all(speech.completed for speech in spoken[name]):
            return "done"
        return "active" if review.is_open else "stopped"

    expected = _expected_steps(review, set(spoken))
    names = [name for name in STEP_LABELS if name in expected or name in spoken]
    return [Step(name, status(name, names[index + 1 :])) for index, name in enumerate(names)]


def _step_of(slot: Slot) -> str:
    return "reviews" if (slot.stage, slot.seat) == ("proposal", "reviewer") else slot.stage


def _expected_steps(review: Review, spoken: set[str]) -> set[str]:
    if review.appealing:
        return {"appeal", "report"}
    # `auto` shows each deeper flow as it begins, and an editor may have asked for another depth.
    begun = [flow for flow in _FLOWS.values() if spoken & flow - {"proposal"}]
    flows = begun or [_FLOWS.get(review.depth, _FLOWS["quick"])]
    return {"report"}.union(*flows, () if review.genre else {"genre"})


def provisional_scores(review: Review, progress: Progress) -> dict[str, float | None]:
    """By target, with None for those not yet scored. Empty until the targets are known."""
    speeches = [s for s in progress.speeches.values() if not s.slot.part.startswith(REVERSED)]
    appealed = review.version.verdict.dimensions if review.appealing and review.version else {}
    scores = appealed | standing(speech.turn for speech in speeches if speech.turn)
    for speech in speeches:
        if speech.partial and not speech.completed and _moves_scores(speech.slot):
            scores |= speech.partial.scores
    if not any(speech.slot.stage == "aggregate" for speech in speeches):
        scores |= _mean_of([speech for speech in speeches if _step_of(speech.slot) == "reviews"])

    genres = [s.started.genre for s in speeches if s.started and s.started.genre]
    genre = genres[-1] if genres else review.genre
    if review.group == "compare":
        targets = [photo_target(index) for index in range(len(review.photos))]
    else:
        targets = list(appealed or (GENRES[genre].dimensions if genre else scores))
    return {target: scores.get(target) for target in targets}


def _moves_scores(slot: Slot) -> bool:
    """What a Critic or a Defender asks for moves nothing until it is answered."""
    stages = ("proposal", "revision", "ruling", "appeal")
    return slot.stage in stages and slot.seat not in ("defender", "reviewer")


def _mean_of(reviews: list[Speech]) -> dict[str, float]:
    """Of Reviewers who are still scoring side by side."""
    given: dict[str, dict[str, float]] = {}
    for speech in reviews:
        said = speech.turn.statement if speech.turn else speech.partial
        for target, score in (
            said.scores.items() if isinstance(said, Proposal | PartialResult) else ()
        ):
            given.setdefault(target, {})[speech.slot.part] = score
    return {target: round(fmean(scores.values()), 1) for target, scores in given.items()}
