"""A verdict laid out for `evaluations/_report.html`."""

from dataclasses import dataclass
from functools import cached_property

from evaluations.display.labels import DECISIONS, DEPTHS, ENDINGS, genre_label, photo_label, said
from evaluations.display.plates import Plate, box_of
from evaluations.display.timeline import Moment, timeline
from evaluations.progress import Progress
from venus.flows.panel import SPECIALITY_LABELS
from venus.genres import GENRES
from venus.region import Region
from venus.statements import Finding, GenreCall, PhotoNote
from venus.text import joined
from venus.totals import DECISION_LABELS
from venus.verdict import Argument, Opinion, Place, Verdict

BADGE_PIXELS = 24


@dataclass(frozen=True)
class Dimension:
    key: str
    score: float
    weight: int
    estimate: bool
    proposed: float | None
    """Where the debate moved it from."""


@dataclass(frozen=True)
class Mark:
    """A finding, and where its number goes on the photo."""

    number: int
    finding: Finding
    corner: Region
    """Where the number goes: at its own region's top left, or at that of a near neighbor's."""
    shift: int
    """Pixels to the right, clear of the numbers that share its corner."""

    @property
    def whole_frame(self) -> bool:
        return self.finding.region.width * self.finding.region.height > 0.9

    @property
    def box(self) -> dict[str, str]:
        return box_of(self.finding.region)

    @property
    def badge(self) -> dict[str, str]:
        return {"x": f"{min(self.corner.x, 0.9):.2%}", "y": f"{min(self.corner.y, 0.88):.2%}"}


@dataclass(frozen=True)
class Exhibit:
    """One photo with what the jury said of it."""

    number: int
    plate: Plate
    marks: list[Mark]
    note: PhotoNote | None
    place: Place | None

    @property
    def too_close_to(self) -> str:
        others = self.place.too_close_to if self.place else []
        return said(joined(*(photo_label(index + 1) for index in others), separator=", "))


@dataclass(frozen=True)
class Voice:
    """A Reviewer's opinion, with its words."""

    opinion: Opinion
    speciality: str
    decision: str
    dissents: bool


@dataclass(frozen=True)
class Report:
    verdict: Verdict
    plates: list[Plate]
    provisional: bool = False
    """An editor has yet to decide."""
    decisive: bool = False
    """Give the decision in words even with no panel or brief."""

    @property
    def decision(self) -> str:
        verdict = self.verdict
        wanted = self.decisive or verdict.panel or verdict.brief
        return said(DECISION_LABELS[verdict.decision]) if wanted and verdict.decision else ""

    @property
    def opinions(self) -> list[Voice]:
        panel, decision = self.verdict.panel, self.verdict.decision
        opinions = panel.opinions if panel else []
        # A panel that agreed has no dissent, wherever an appeal or an editor has taken the verdict.
        divided = len({opinion.decision for opinion in opinions}) > 1
        return [
            Voice(
                opinion=opinion,
                speciality=said(SPECIALITY_LABELS[opinion.speciality]),
                decision=said(DECISION_LABELS[opinion.decision]) if opinion.decision else "",
                dissents=divided and opinion.decision != decision,
            )
            for opinion in opinions
        ]

    @property
    def appeal_ending(self) -> str:
        return str(ENDINGS[self.verdict.appeal.ending]) if self.verdict.appeal else ""

    @property
    def genre(self) -> str:
        return genre_label(self.verdict.genre)

    @property
    def subtype(self) -> str:
        return said(GENRES[self.verdict.genre].subtypes[self.verdict.subtype].label)

    @property
    def depth(self) -> str:
        return str(DEPTHS[self.verdict.depth])

    @property
    def other_genres(self) -> list[str]:
        """The jury's second choice first."""
        calls = [t.statement for t in self.verdict.transcript if isinstance(t.statement, GenreCall)]
        runner_up = calls[-1].runner_up if calls else None
        others = [key for key in GENRES if key != self.verdict.genre]
        return sorted(others, key=lambda key: key != runner_up)

    @cached_property
    def dimensions(self) -> list[Dimension]:
        verdict = self.verdict
        proposed = {argument.target: argument.proposed for argument in verdict.arguments[::-1]}
        return [
            Dimension(
                key=key,
                score=(score := verdict.dimensions[key]),
                weight=weight,
                estimate=key in verdict.estimates,
                proposed=proposed[key] if proposed.get(key, score) != score else None,
            )
            for key, weight in GENRES[verdict.genre].weights(verdict.subtype).items()
            if key in verdict.dimensions
        ]

    @cached_property
    def exhibits(self) -> list[Exhibit]:
        """Best first in a comparison, and otherwise in the photographer's order."""
        verdict = self.verdict
        places = {place.index: place for place in verdict.ranking or []}
        exhibits: list[Exhibit] = []
        for index in places or range(len(self.plates)):
            findings = [finding for finding in verdict.findings if finding.photo == index]
            exhibits.append(
                Exhibit(
                    number=index + 1,
                    plate=self.plates[index],
                    marks=_marks(findings, first=1 + sum(len(e.marks) for e in exhibits)),
                    note=verdict.photo_notes[index] if verdict.photo_notes else None,
                    place=places.get(index),
                )
            )
        return exhibits

    @property
    def arguments(self) -> list[tuple[Argument, str]]:
        return [(each, str(DECISIONS[each.decision])) for each in self.verdict.arguments]

    @cached_property
    def faults(self) -> list[str]:
        return list(dict.fromkeys(said(incident.message) for incident in self.verdict.incidents))

    @property
    def confidence_percent(self) -> int:
        return round(self.verdict.confidence * 100)

    @property
    def debates(self) -> list[list[Moment]]:
        """One, and for a comparison a second with the photos reversed."""
        turns = (turn for turn in self.verdict.transcript if turn.slot.stage != "report")
        progress, group = Progress.after(turns), self.verdict.group is not None
        both = (
            timeline(progress, group=group, reversed=order, plates=self.plates)
            for order in (False, True)
        )
        return [moments for moments in both if moments]


def _marks(findings: list[Finding], first: int) -> list[Mark]:
    marks: list[Mark] = []
    for number, finding in enumerate(findings, first):
        here = finding.region
        taken = [mark.corner for mark in marks if not mark.whole_frame]
        near = (c for c in taken if abs(c.x - here.x) < 0.05 and abs(c.y - here.y) < 0.07)
        corner = next(near, here)
        shift = taken.count(corner) * BADGE_PIXELS * (-1 if corner.x > 0.7 else 1)
        marks.append(Mark(number, finding, corner, shift))
    return marks
