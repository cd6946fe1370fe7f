"""Taking in files and the sheet. `register.contest_register` then makes entries of them."""

import hashlib
import os
import stat
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import Any

from django.db import connection, transaction
from PIL import Image

from contests.models import MAX_ENTRIES, Contest, SheetRow
from contests.record import act_record, contest_lock_open
from uploads.models import Photo
from uploads.services import photo_from_bytes, rendition_bytes
from venus.errors import Refused, UnreadablePhoto
from venus.imaging.folders import photos_in
from venus.imaging.limits import check_bytes
from venus.sheets import Row, fold, read_sheet
from venus.text import Phrase

COLUMNS = ("file", "title", "entrant", "category")
READERS = 2


def read_entries(source: Path | bytes) -> list[Row]:
    rows = read_sheet(source, required=COLUMNS[:1], optional=COLUMNS[1:])
    check_count(len(rows))
    return rows


def check_count(count: int) -> None:
    if count > MAX_ENTRIES:
        raise Refused(Phrase("A contest has at most {most:,} entries.", most=MAX_ENTRIES))


@transaction.atomic
def sheet_set(*, contest: Contest, rows: list[Row], by: Any) -> None:
    """In place of the sheet that it had."""
    contest_lock_open(contest)
    cells = [{"line": row.line} | {column: row[column] for column in COLUMNS} for row in rows]
    if cells == list(contest.rows.order_by("line").values("line", *COLUMNS)):
        return
    contest.rows.all().delete()
    SheetRow.objects.bulk_create(SheetRow(contest=contest, **row) for row in cells)
    act_record(contest, by, Phrase("Took in a sheet. Rows: {count:,}.", count=len(rows)))
    _changed(contest)


def file_add(*, contest: Contest, path: str, photo: Photo | None, problem: str = "") -> None:
    """In place of any file at that path. Without a photo, `problem` says why."""
    # Loads NumPy, which pages that only show a contest can do without.
    from venus.imaging.duplicates import sketch

    fields = {"photo": photo, "problem": problem, "group": None, "broken": "", "checked_under": ""}
    drawn = sketch(thumbnail(photo)) if photo else b""
    with transaction.atomic():
        contest_lock_open(contest)
        if contest.files.filter(path=path, photo=photo).exists() and photo:
            return
        _, added = contest.files.update_or_create(path=path, defaults=fields | {"sketch": drawn})
        check_count(contest.files.count() if added else 0)
        _changed(contest)


@transaction.atomic
def files_remove(*, contest: Contest, paths: list[str]) -> None:
    contest_lock_open(contest)
    for path in paths:
        contest.files.filter(path=path).delete()
        _changed(contest)


def thumbnail(photo: Photo) -> Image.Image:
    return Image.open(BytesIO(rendition_bytes(photo, "thumb"))).convert("RGB")


def folder_files(folder: Path, rows: list[Row]) -> dict[str, Path]:
    """By relative path: the photos, any other file that a row names, and closed subfolders."""
    named = {fold(row["file"]).replace("\\", "/").rpartition("/")[2] for row in rows}
    found = photos_in(folder, also=lambda name: fold(name) in named)
    check_count(len(found))
    return {
        os.fsencode(path.relative_to(folder).as_posix()).decode(errors="backslashreplace"): path
        for path in found
    }


def folder_import(*, contest: Contest, files: Mapping[str, Path]) -> Iterator[str]:
    """Makes the contest's files those of a folder, and yields each path once it is done."""
    known = dict(contest.files.values_list("path", "photo__sha256"))
    files_remove(contest=contest, paths=sorted(known.keys() - files.keys()))
    organizer = contest.organizer

    def read(name: str) -> Photo | str | None:
        """The photo, or why there is none. None if it has not changed."""
        try:
            data = _read(files[name])
            if hashlib.sha256(data).hexdigest() == known.get(name):
                return None
            return photo_from_bytes(owner=organizer, data=data, name=name)
        except UnreadablePhoto as error:
            return error.message
        finally:
            connection.close()

    names = iter(files)
    with ThreadPoolExecutor(READERS, thread_name_prefix="import") as readers:
        # In handfuls, so that an interruption need not wait for the whole folder.
        while handful := list(islice(names, 16 * READERS)):
            for name, result in zip(handful, readers.map(read, handful), strict=True):
                if isinstance(result, Photo):
                    file_add(contest=contest, path=name, photo=result)
                elif result:
                    file_add(contest=contest, path=name, photo=None, problem=result)
                yield name


def _read(path: Path) -> bytes:
    try:
        facts = path.stat()
        # Reading a pipe would wait forever.
        if not (stat.S_ISREG(facts.st_mode) or stat.S_ISDIR(facts.st_mode)):
            raise UnreadablePhoto(Phrase("This is not an ordinary file."))
        check_bytes(facts.st_size)
        return path.read_bytes()
    except OSError as error:
        raise UnreadablePhoto(
            Phrase("This file cannot be read: {cause}.", cause=error.strerror or str(error))
        ) from error


def _changed(contest: Contest) -> None:
    if contest.registered:
        contest.registered = False
        contest.save(update_fields=["registered"])
