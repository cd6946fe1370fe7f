"""Makes entries of the files and the sheet, and says which of them are in, and why not."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple
from uuid import UUID

from django.db import transaction
from django.db.models import Q

from contests.importing import check_count, thumbnail
from contests.models import UNJUDGED, Contest, Duel, Entry, File, Phase, Score, Status
from contests.record import contest_lock_open
from uploads.models import Photo
from uploads.services import photo_picture
from venus.brief import Rules
from venus.flows.briefing import broken_rules
from venus.sheets import FileIndex, fold
from venus.text import Phrase, joined

_DERIVED = [
    "position",
    "line",
    "title",
    "entrant",
    "category",
    "photo_id",
    "status",
    "reason",
    "twin_id",
]


class Handed(NamedTuple):
    """What registering needs to know of a file."""

    photo: UUID | None
    problem: str
    broken: str
    group: int | None
    width: int
    size: int
    taken: str | None


def contest_register(*, contest: Contest) -> None:
    """Safe to repeat. Verdicts, scores and rulings stay with a file until its photo changes."""
    # The slow parts come first, so that the database is not held for them.
    _group_copies(contest)
    _check_rules(contest)
    with transaction.atomic():
        contest_lock_open(contest)
        facts = ["photo__width", "photo__size", "photo__metadata__capture_time"]
        rows = contest.files.values_list("path", "photo", "problem", "broken", "group", *facts)
        files = {path: Handed(*rest) for path, *rest in rows}
        stored = list(contest.entries.order_by("position"))
        before = {entry.pk: _derived(entry) for entry in stored}
        entries = _entries(contest, files, stored)
        check_count(len(entries))
        present = [(entry, files[entry.file]) for entry in entries if entry.photo_id]
        _apply_rules(present)
        _find_duplicates(present)
        _limit_entrants(entries, contest.brief.rules.entries_per_entrant)
        _flag_matches(present)
        _store(entries, before)

        contest.registered = not contest.files.filter(group=None, photo__isnull=False).exists()
        if contest.phase == Phase.SCREENED and any(e.status == Status.PENDING for e in entries):
            contest.phase = Phase.PAUSED
            contest.notice = Phrase("There are new entries to judge.")
        contest.save(update_fields=["registered", "phase", "notice"])


def name_key(name: str) -> str:
    """The same for the spellings of one entrant or category."""
    return fold(name).rstrip(".")


def _group_copies(contest: Contest) -> None:
    from venus.imaging.duplicates import copy_groups

    readable = contest.files.exclude(photo=None)
    if not readable.filter(group=None).exists():
        return
    files = list(readable.order_by("pk").only("contest", "photo", "sketch", "group"))
    sketches = {file.photo_id: bytes(file.sketch) for file in files}
    photos = list(sketches)
    found = copy_groups(list(sketches.values()), lambda index: thumbnail(Photo(pk=photos[index])))
    groups = dict(zip(photos, found, strict=True))
    with transaction.atomic():
        for file in files:
            if file.group != (group := groups[file.photo_id]):
                File.objects.filter(pk=file.pk, photo=file.photo_id).update(group=group)


def _check_rules(contest: Contest) -> None:
    brief = contest.brief
    unchecked = contest.files.exclude(photo=None).exclude(checked_under=brief.version)
    if brief.rules == Rules(entries_per_entrant=brief.rules.entries_per_entrant):
        unchecked.update(broken="", checked_under=brief.version)
    for pk in unchecked.values_list("pk", flat=True):
        for file in File.objects.filter(pk=pk).exclude(photo=None).select_related("photo"):
            assert file.photo
            broken = list(broken_rules(brief.rules, photo_picture(file.photo)))
            File.objects.filter(pk=pk, photo=file.photo).update(
                broken=joined(*broken) if broken else "", checked_under=brief.version
            )


def _entries(contest: Contest, files: dict[str, Handed], stored: list[Entry]) -> list[Entry]:
    """One for each row, in the sheet's order, then one for each file that no row names."""
    earlier = defaultdict(list)
    for entry in stored:
        earlier[entry.file].append(entry)
    listed = list(_listed(contest, files))
    entrants = _spellings(cells["entrant"] for _, cells, _ in listed)
    categories = _spellings(cells["category"] for _, cells, _ in listed)
    entries = []
    for position, (path, cells, absence) in enumerate(listed):
        entrant = entrants[name_key(cells["entrant"])]
        photo = None if absence else files[path].photo
        if same := earlier[path]:
            entry = same.pop(next((n for n, e in enumerate(same) if e.entrant == entrant), 0))
            if entry.photo_id != photo:
                _start_over(entry)
        else:
            entry = Entry(contest=contest, file=path)
        entry.position, entry.line, entry.title = position, cells["line"], cells["title"]
        entry.entrant, entry.category = entrant, categories[name_key(cells["category"])]
        entry.photo_id, entry.twin_id = photo, None
        if absence:
            _mark(entry, Status.MISSING, absence)
        elif photo is None or entry.failure:
            _mark(entry, Status.UNREADABLE, entry.failure or files[path].problem)
        else:
            _mark(entry, Status.JUDGED if entry.confidence is not None else Status.PENDING, "")
        entries.append(entry)
    return entries


def _listed(contest: Contest, files: dict[str, Handed]) -> Iterator[tuple[str, Any, str]]:
    """A path, its cells, and why there is no such file, if there is none."""
    index, unnamed = FileIndex(sorted(files)), set(files)
    for row in contest.rows.order_by("line").values():
        found = index.find(row["file"])
        if len(found) == 1:
            unnamed.discard(found[0])
            yield found[0], row, ""
        elif found:
            why = Phrase(
                "Line {line} of the sheet could mean any of: {files}. Give the whole path.",
                line=row["line"],
                files=", ".join(found[:5]),
            )
            yield row["file"], row, why
        elif row["file"]:
            why = Phrase(
                "Line {line} of the sheet names a file that is not here.", line=row["line"]
            )
            yield row["file"], row, why
        else:
            yield "", row, Phrase("Line {line} of the sheet names no file.", line=row["line"])
    for path in sorted(unnamed):
        yield path, {"line": None, "title": "", "entrant": "", "category": ""}, ""


def _spellings(names: Iterable[str]) -> dict[str, str]:
    """The commonest spelling of each name."""
    spellings: dict[str, str] = {}
    for name, _ in Counter(" ".join(name.split()) for name in names).most_common():
        spellings.setdefault(name_key(name), name)
    return spellings


def _start_over(entry: Entry) -> None:
    for field, value in (UNJUDGED | {"ruling": ""}).items():
        setattr(entry, field, value)
    entry.save(update_fields=[*UNJUDGED, "ruling"])
    Score.objects.filter(entry=entry).delete()
    Duel.objects.filter(Q(upper=entry) | Q(lower=entry)).delete()


def _apply_rules(present: list[tuple[Entry, Handed]]) -> None:
    for entry, file in present:
        if entry.ruling == Entry.Ruling.EXCLUDED:
            _mark(entry, Status.INELIGIBLE, Phrase("The organizer excluded it."))
        elif file.broken and not entry.ruling:
            _mark(entry, Status.INELIGIBLE, file.broken)


def _find_duplicates(present: list[tuple[Entry, Handed]]) -> None:
    """Of an entrant's copies the fullest stays. A file of no known entrant may be anyone's."""

    def preference(pair: tuple[Entry, Handed]) -> tuple[int, ...]:
        entry, file = pair
        listed = entry.line or 0
        return not entry.entrant, not listed, -file.width, -file.size, listed, len(entry.file)

    kept: dict[int | None, list[tuple[Entry, Handed]]] = defaultdict(list)
    for entry, file in sorted((pair for pair in present if pair[0].is_in), key=preference):
        originals = (
            other
            for other, its in kept[file.group]
            if entry.entrant in ("", other.entrant)
            # Frames from a tripod can look alike in every patch, but the clock tells them apart.
            and (file.taken == its.taken or None in (file.taken, its.taken))
        )
        if file.group is None or entry.ruling or not (original := next(originals, None)):
            kept[file.group].append((entry, file))
            continue
        entry.twin_id = original.pk
        if entry.file == original.file:
            why = Phrase("Line {line} of the sheet has the same file.", line=original.line or 0)
        elif entry.photo_id == original.photo_id:
            why = Phrase("It is the same file as {file}.", file=original.file)
        else:
            why = Phrase("It is {file} resized, cropped or saved again.", file=original.file)
        _mark(entry, Status.DUPLICATE, why)


def _limit_entrants(entries: list[Entry], most: int | None) -> None:
    counts: Counter[str] = Counter()
    for entry in entries:
        if most and entry.entrant and entry.is_in and not entry.ruling:
            counts[entry.entrant] += 1
            if counts[entry.entrant] > most:
                why = Phrase(
                    "It is past the limit of {most} for each entrant, counted down the sheet.",
                    most=most,
                )
                _mark(entry, Status.INELIGIBLE, why)


def _flag_matches(present: list[tuple[Entry, Handed]]) -> None:
    """A match across entrants excludes no one: only a person can say whose photo it is."""
    claims: dict[int | None, dict[str, Entry]] = defaultdict(dict)
    for entry, file in present:
        if entry.entrant and file.group is not None and entry.ruling != Entry.Ruling.EXCLUDED:
            claims[file.group].setdefault(entry.entrant, entry)
    for entry, file in present:
        if entry.is_in and entry.entrant:
            others = (other for name, other in claims[file.group].items() if name != entry.entrant)
            if other := next(others, None):
                entry.twin_id = other.pk
                entry.reason = Phrase(
                    "It matches {file}, entered by {entrant}.",
                    file=other.file,
                    entrant=other.entrant,
                )


def _mark(entry: Entry, status: Status, reason: str) -> None:
    entry.status, entry.reason = status, reason


def _derived(entry: Entry) -> list[object]:
    return [getattr(entry, field) for field in _DERIVED]


def _store(entries: list[Entry], before: dict[UUID, list[object]]) -> None:
    Entry.objects.bulk_create(entry for entry in entries if entry.pk not in before)
    for entry in entries:
        if entry.pk in before and before.pop(entry.pk) != _derived(entry):
            entry.save(update_fields=_DERIVED)
    for gone in before:
        Entry.objects.filter(pk=gone).delete()
