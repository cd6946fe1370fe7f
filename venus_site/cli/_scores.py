"""A sheet of people's scores, for `venus bench` and `venus calibrate`."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from venus.errors import Refused, UnreadablePhoto
from venus.imaging import open_photo
from venus.learning.fitting import check_ratings
from venus.sheets import FolderIndex, Row, read_sheet
from venus.text import Phrase
from venus_site.terminal import errors


@dataclass(frozen=True)
class Scored:
    name: str
    path: Path
    sha256: str
    score: float


def read_scores(sheet: Path) -> tuple[list[Scored], bool]:
    """The photos, and whether every file could be read. One that is scored twice gets the mean.

    They come in the order of their hashes, so no result depends on the order of the rows.
    """
    rows = read_sheet(sheet, required=["file", "score"])
    scored = [(row, _score(row)) for row in rows if row["score"]]
    if unscored := [row.line for row in rows if not row["score"]]:
        errors.print(
            f"Rows passed over for having no score: {len(unscored)}, from line {unscored[0]}."
        )

    index, whole = FolderIndex(sheet.parent), True
    photos: dict[str, list[Scored]] = defaultdict(list)
    for row, score in scored:
        try:
            path = _path(row, index)
            sha256 = open_photo(path).sha256()
        except UnreadablePhoto as error:
            name = "".join(filter(str.isprintable, row["file"]))
            errors.print(f"Line {row.line}, “{name}”: {error.message}")
            whole = False
        else:
            photos[sha256].append(Scored(row["file"], path, sha256, score))
    merged = [
        Scored(same[0].name, same[0].path, sha256, fmean(each.score for each in same))
        for sha256, same in sorted(photos.items())
    ]
    check_ratings([photo.score for photo in merged])
    return merged, whole


def _score(row: Row) -> float:
    if not 0 <= (score := row.number("score")) <= 10:
        message = Phrase(
            "Line {line}: the score {score} is not from 0 to 10. Rescale the column, or remove "
            "the row.",
            line=row.line,
            score=row["score"],
        )
        raise Refused(message)
    return score


def _path(row: Row, index: FolderIndex) -> Path:
    match index.find(row["file"]):
        case [path]:
            return path
        case []:
            message = Phrase("There is no such file. Its path starts from the sheet's folder.")
        case several:
            names = ", ".join(path.name for path in several)
            message = Phrase("That could be any of these files: {names}.", names=names)
    raise UnreadablePhoto(message)
