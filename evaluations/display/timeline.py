"""A debate's turns, as `evaluations/_moment.html` shows them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from django.utils.translation import gettext as _

from evaluations.display import labels
from evaluations.display.labels import said, target_label
from evaluations.display.plates import Plate, box_of
from evaluations.progress import Progress, Speech
from venus import statements as says
from venus.flows.debate import CORRECTION
from venus.flows.standing import REVERSED
from venus.region import Region


@dataclass(frozen=True, kw_only=True)
class Point:
    label: str = ""
    text: str = ""
    score: float | None = None
    tag: str = ""
    struck: bool = False


@dataclass(frozen=True)
class Moment:
    """A speech in the timeline."""

    speech: Speech
    progress: Progress
    group: bool
    plates: Sequence[Plate]

    @property
    def statement(self) -> says.Statement | None:
        return self.speech.turn.statement if self.speech.turn else None

    @property
    def speaker(self) -> str:
        slot = self.speech.slot
        if slot.stage == "report":
            return str(labels.REPORT_PARTS.get(slot.part, ""))
        act: str = "evaluation" if slot.seat == "evaluator" else slot.stage
        if isinstance(self.statement, says.Look):
            act = "look"
        elif (slot.stage, slot.seat) == ("decision", "critic"):
            act = "verification"
        elif slot.step == CORRECTION:
            act = "correction"
        letter = slot.part.rpartition("-")[2].upper()
        juror = str(labels.JURORS.get(slot.seat, "")) % {"letter": letter}
        return str(labels.ACTS.get(act, "")) % {"juror": juror}

    @property
    def silent(self) -> bool:
        """It is over, and left nothing that the timeline shows."""
        return bool(self.speech.completed) and not (self.scores or self.points)

    @property
    def scores(self) -> dict[str, float]:
        scoring = says.Proposal | says.Position | says.Minute
        return self.statement.scores if isinstance(self.statement, scoring) else {}

    @property
    def looked_at(self) -> tuple[Plate, dict[str, str]] | None:
        """The photo and the box, where a juror used a tool on a part of it."""
        look = self.statement
        if not isinstance(look, says.Look) or not self.plates or look.region == Region():
            return None
        return self.plates[look.photo], box_of(look.region)

    @cached_property
    def points(self) -> list[Point]:
        match statement := self.statement:
            case says.GenreCall(genre=genre):
                return [Point(text=labels.genre_label(genre))]
            case says.Look(tool=tool, reason=reason, result=result):
                asked = Point(label=str(labels.TOOLS[tool]), text=said(reason))
                return [asked, Point(text=said(result))]
            case says.Proposal():
                return list(self._claims(statement))
            case says.Objection() | says.Defense():
                return list(self._challenges(statement)) or [Point(text=_("Nothing to challenge."))]
            case says.Revision(answers=answers):
                return [
                    Point(label=label, text=said(answer.reason), score=answer.score)
                    for label, answer in zip(self._challenged(), answers, strict=False)
                ]
            case says.Arbitration(rulings=rulings):
                return [
                    Point(
                        label=label,
                        text=said(ruling.reason),
                        score=ruling.score,
                        tag=str(labels.DECISIONS[ruling.decision]),
                    )
                    for label, ruling in zip(self._challenged(), rulings, strict=False)
                ] or [Point(text=_("The scores stand."))]
            case says.Verification(absent=absent):
                return [
                    _point(target_label(finding.dimension), finding, struck=True)
                    for finding in absent
                ] or [Point(text=_("All that the Reviewers describe is in the frame."))]
            case says.Weighing(marks=marks):
                return [
                    Point(
                        label=_("Criterion %(number)d") % {"number": index + 1},
                        text=said(mark.reason),
                        score=mark.score,
                    )
                    for index, mark in marks.items()
                ]
            case says.Position(reason=text) | says.Minute(text=text) | says.Prose(text=text):
                return [Point(text=said(text))]
            case says.Advice(fixes=fixes):
                return [Point(text=said(fix.text)) for fix in fixes]
        return []

    def _claims(self, proposal: says.Proposal) -> Iterator[Point]:
        """A correction repeats the claims that stood, and only its new ones are of interest."""
        earlier = [f for s in self._before() if isinstance(s, says.Proposal) for f in s.findings]
        for finding in proposal.findings:
            if finding not in earlier:
                label = target_label(finding.dimension)
                if self.group:
                    label = f"{labels.photo_label(finding.photo + 1)} · {label}"
                yield _point(label, finding)
        if proposal.lobbied:
            yield Point(
                tag=_("Flagged"),
                text=_("Writing in the frame, the note or the metadata addresses the jury."),
            )

    def _challenges(self, case: says.Objection | says.Defense) -> Iterator[Point]:
        for challenge in case.challenges:
            yield _point(target_label(challenge.target), challenge.finding, challenge.score)
        for challenge in case.struck:
            yield _point(target_label(challenge.target), challenge.finding, struck=True)
        if isinstance(case, says.Objection):
            absent = _("What the Proposer describes is not in that part of the frame.")
            for target in case.absent:
                yield Point(label=target_label(target), tag=_("Dropped"), text=absent)
        elif case.accepts:
            yield Point(text=_("The scores are fair as they stand."))

    def _challenged(self) -> list[str]:
        cases = [s for s in self._before() if isinstance(s, says.Objection | says.Defense)]
        return [target_label(c.target) for case in cases[-1:] for c in case.challenges]

    def _before(self) -> Iterator[says.Statement]:
        """What was said earlier in this round and part."""
        own = self.speech.slot
        for speech in self.progress.speeches.values():
            if speech is self.speech:
                return
            if speech.turn and (speech.slot.part, speech.slot.round) == (own.part, own.round):
                yield speech.turn.statement


def _point(
    label: str, finding: says.Finding, score: float | None = None, *, struck: bool = False
) -> Point:
    tags = {"confirmed": _("Measured"), "contradicted": _("Dropped: measurement disagrees")}
    contradicted = finding.check == "contradicted"
    tag = _("Dropped") if struck and not contradicted else tags.get(finding.check, "")
    text = said(finding.text)
    return Point(label=label, text=text, score=score, tag=tag, struck=struck or contradicted)


def timeline(
    progress: Progress, *, group: bool, reversed: bool = False, plates: Sequence[Plate] = ()
) -> list[Moment]:
    """One debate: a comparison has a second, with the photos in `reversed` order."""
    speeches = [
        speech
        for speech in progress.speeches.values()
        if speech.slot.part.startswith(REVERSED) == reversed
        and not isinstance(speech.turn and speech.turn.statement, says.Draft | says.Completeness)
    ]
    # To save time the Proposer may begin, or even finish, before the genre is confirmed.
    speeches.sort(key=lambda speech: speech.slot.stage not in ("register", "genre"))
    return [
        Moment(speech, progress, group, plates[:: -1 if reversed else 1]) for speech in speeches
    ]
