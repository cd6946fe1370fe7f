"""Where each entry stands. Ranks are worked out from what is stored, and never stored themselves.

Within a category the jury's scores give the order. Duels may then swap pairs across the cut.
Last, the entries that editors scored trade places among themselves, in the order of their mean
scores, so that no person's score is ever weighed against a model's.
"""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Avg, Count

from contests.models import IN, Contest, Duel, Entry, Score, Status, disputed
from contests.register import name_key
from evaluations.learning.selectors import house_scores
from venus.text import Phrase, joined

NEAR = 0.3
"""Totals this close say little about which photo is better."""
DUELS = 4
"""At most, in each category."""


class Listed(NamedTuple):
    """What ranking needs of an `Entry`. Whole ones would take most of a large contest's time."""

    pk: UUID
    line: int | None
    file: str
    entrant: str
    category: str
    status: str
    ruling: str
    total: float | None
    technical: float
    house_score: float | None
    doubt: str
    twin: UUID | None


@dataclass(slots=True)
class Standing:
    entry: Listed
    rank: int | None = None
    shortlisted: bool = False
    score: float = 0
    editors_mean: float = 0
    editors_count: int = 0
    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    """What an editor's score would settle."""
    needs_editor: bool = False

    def reason(self, entry: Entry) -> Phrase:
        return joined(*self.notes, entry.reason, *self.doubts)


def standings(contest: Contest) -> list[Standing]:
    """Every entry: the ranked by category and rank, then the others in the sheet's order."""
    everyone = {standing.entry.pk: standing for standing in _unranked(contest)}
    scored = Score.objects.filter(entry__contest=contest, value__isnull=False).values("entry")
    for row in scored.annotate(mean=Avg("value"), count=Count("value")):
        if standing := everyone.get(row["entry"]):
            standing.editors_mean, standing.editors_count = row["mean"], row["count"]
    outcomes = {(duel.upper_id, duel.lower_id): duel.outcome for duel in contest.duels.all()}
    ranked = []
    for order in _jury_order(contest, list(everyone.values())):
        places = _places(contest, len(order))
        _settle_cut(order, places, outcomes)
        _follow_editors(order)
        for rank, standing in enumerate(order, 1):
            standing.rank, standing.shortlisted = rank, rank <= places
            standing.notes.insert(0, _SHORTLISTED if rank <= places else _DECLINED)
        ranked += order
    has_sheet = contest.rows.exists()
    for standing in everyone.values():
        _explain(standing, contest, has_sheet=has_sheet)
    return ranked + [standing for standing in everyone.values() if standing.rank is None]


def duels_wanted(contest: Contest) -> list[tuple[Listed, Listed]]:
    return [
        (order[upper].entry, order[lower].entry)
        for order in _jury_order(contest, _unranked(contest))
        for upper, lower in _pairs(order, _places(contest, len(order)))
    ]


def with_entries(some: Sequence[Standing]) -> list[tuple[Standing, Entry]]:
    entries = Entry.objects.in_bulk([standing.entry.pk for standing in some])
    return [(each, entries[each.entry.pk]) for each in some if each.entry.pk in entries]


def _unranked(contest: Contest) -> list[Standing]:
    rows = contest.entries.order_by("position").values_list(*Listed._fields)
    return [Standing(Listed(*row)) for row in rows]


def _jury_order(contest: Contest, everyone: list[Standing]) -> list[list[Standing]]:
    """For each category, the entries that are on the scale, best first."""
    ranked = [s for s in everyone if s.entry.status == Status.JUDGED and s.entry.total is not None]
    if contest.is_closed:
        learned = [standing.entry.house_score for standing in ranked]
    else:
        live: Mapping[Any, float] = house_scores(contest.batch)
        reviews = dict(contest.entries.values_list("pk", "review")) if live else {}
        learned = [live.get(reviews.get(standing.entry.pk)) for standing in ranked]
    by_taste = None not in learned
    categories = defaultdict(list)
    for standing, house_score in zip(ranked, learned, strict=True):
        standing.score = (house_score if by_taste else standing.entry.total) or 0
        if by_taste:
            note = Phrase("By the editors' taste it scores {score:.1f}.", score=standing.score)
            standing.notes.append(note)
        categories[standing.entry.category].append(standing)
    return [
        sorted(categories[name], key=lambda s: (-s.score, -s.entry.technical, s.entry.file))
        for name in sorted(categories, key=lambda name: (not name, name_key(name)))
    ]


def _places(contest: Contest, entries: int) -> int:
    return contest.shortlist or max(3, math.ceil(entries / 10))


def _pairs(order: list[Standing], places: int) -> list[tuple[int, int]]:
    """The last in against the first out, and outward from there while they are near."""
    steps = range(min(DUELS, places, len(order) - places))
    pairs = [(places - 1 - step, places + step) for step in steps]
    return [(a, b) for a, b in pairs if order[a].score - order[b].score <= NEAR + 1e-9]


def _settle_cut(order: list[Standing], places: int, outcomes: dict[tuple[UUID, UUID], str]) -> None:
    if len(order) <= places:
        return
    pairs = _pairs(order, places)
    paired = {index for pair in pairs for index in pair}
    if order[places - 1].score == order[places].score:
        for index, standing in enumerate(order):
            if standing.score == order[places].score and index not in paired:
                standing.doubts.append(Phrase("It is tied with entries across the cut."))
    for a, b in pairs:
        upper, lower = order[a], order[b]
        outcome = outcomes.get((upper.entry.pk, lower.entry.pk))
        if outcome == Duel.Outcome.LOWER:
            order[a], order[b] = lower, upper
        if outcome in (Duel.Outcome.UPPER, Duel.Outcome.LOWER):
            winner, loser = order[a], order[b]
            winner.notes.append(Phrase("It beat {file} head to head.", file=loser.entry.file))
            loser.notes.append(Phrase("It lost to {file} head to head.", file=winner.entry.file))
            continue
        for one, other in ((upper, lower), (lower, upper)):
            one.doubts.append(
                Phrase("At the cut, it is too close to call against {file}.", file=other.entry.file)
            )


def _follow_editors(order: list[Standing]) -> None:
    places = [index for index, standing in enumerate(order) if standing.editors_count]
    preferred = sorted((order[index] for index in places), key=lambda s: -s.editors_mean)
    for index, standing in zip(places, preferred, strict=True):
        order[index] = standing


def _explain(standing: Standing, contest: Contest, *, has_sheet: bool) -> None:
    entry = standing.entry
    if entry.status == Status.PENDING:
        standing.notes.append(Phrase("It has not been judged yet."))
    if entry.status in IN and has_sheet and entry.line is None:
        standing.notes.append(Phrase("No row of the sheet names it."))
    if entry.ruling == Entry.Ruling.ADMITTED:
        standing.notes.append(Phrase("The organizer admitted it."))
    if entry.status == Status.JUDGED:
        if entry.doubt:
            standing.doubts.append(entry.doubt)
        if standing.editors_count:
            note = Phrase("Editors gave it {mean:.1f}.", mean=standing.editors_mean)
            standing.notes.append(note)
    unsettled = bool(standing.doubts) and standing.editors_count < contest.editors_per_entry
    in_dispute = disputed(status=entry.status, twin=entry.twin, ruling=entry.ruling)
    standing.needs_editor = unsettled or in_dispute


_SHORTLISTED = Phrase("Shortlisted.")
_DECLINED = Phrase("Below the shortlist.")
