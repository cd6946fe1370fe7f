"""What an organizer takes away: the ranking, the feedback links, the record and the stars."""

from collections.abc import Iterator
from functools import partial
from itertools import starmap
from typing import IO

from django.urls import reverse

from contests.models import Contest, Entry, Status
from contests.ranking import Standing, standings, with_entries
from uploads.models import Photo
from uploads.storage import storage
from venus.sheets import write_sheet
from venus.text import Phrase, say
from venus.xmp import REJECTED, Label, Program, Rated, Stars, write_zip

RANKED_COLUMNS = [
    "rank",
    "file",
    "title",
    "entrant",
    "category",
    "total",
    "decision",
    "confidence",
    "needs_editor",
    "status",
    "reason",
]
_STARS = {"accept": 4, "minor_revision": 3, "major_revision": 2, "reject": REJECTED}


def ranked_sheet(contest: Contest, *, language: str = "en") -> bytes:
    def cells(standing: Standing, entry: Entry) -> list[object]:
        marks = [entry.total, entry.decision, entry.confidence]
        return [
            standing.rank,
            *(entry.file, entry.title, entry.entrant, entry.category),
            *(marks if standing.rank else [None] * len(marks)),
            "true" if standing.needs_editor else "false",
            entry.status,
            say(standing.reason(entry), language),
        ]

    return write_sheet(RANKED_COLUMNS, starmap(cells, with_entries(standings(contest))))


def links_sheet(contest: Contest, origin: str) -> bytes:
    """For a mail merge."""
    rows = (
        [e.entrant, e.title, e.file, origin + reverse("contest-feedback", args=[e.token])]
        for e in contest.entries.order_by("entrant", "position")
    )
    return write_sheet(["entrant", "title", "file", "link"], rows)


def record_sheet(contest: Contest, *, language: str = "en") -> bytes:
    rows = (
        [act.at.isoformat(timespec="seconds"), str(act.by or "Venus"), say(act.what, language)]
        for act in contest.acts.select_related("by").order_by("pk")
    )
    return write_sheet(["when", "who", "what"], rows)


def stars_zip(
    contest: Contest,
    out: IO[bytes],
    *,
    program: Program,
    raw_suffix: str = "",
    language: str = "en",
) -> list[Phrase]:
    """Returns what had to be left out."""
    return write_zip(
        out, _rated(contest), program=program, raw_suffix=raw_suffix, language=language
    )


def _rated(contest: Contest) -> Iterator[Rated]:
    for standing, entry in with_entries(standings(contest)):
        if entry.status == Status.JUDGED and entry.decision and entry.photo_id:
            label: Label | None = "Green" if standing.shortlisted else None
            stars = Stars(
                rating=5 if standing.shortlisted else _STARS[entry.decision],
                label="Yellow" if standing.needs_editor else label,
                picked=standing.shortlisted,
            )
            original = partial(storage().read, Photo(pk=entry.photo_id).original_key)
            yield Rated(entry.file, stars, original)
