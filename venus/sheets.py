"""CSV files as spreadsheets save them and people type them."""

import csv
import io
import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from charset_normalizer import from_bytes

from venus.errors import Refused
from venus.text import Phrase

MAX_SHEET_BYTES = 32 * 2**20

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252", "gb18030"]
_DELIMITERS = ",;\t|"
_HEADER_WITHIN = 50
_OTHER_HEADINGS = {
    "file": ("filename", "files", "filepath", "path", "image", "photo"),
    "entrant": ("entrantname", "photographer", "author"),
    "score": ("scores", "rating"),
}
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?")


@dataclass(frozen=True)
class Row:
    line: int
    cells: dict[str, str]

    def __getitem__(self, column: str) -> str:
        """Trimmed, and empty where the sheet has no such column."""
        return self.cells.get(column, "")

    def number(self, column: str) -> float:
        """For numbers below a thousand, such as scores: a comma is a decimal comma."""
        text = fold(self[column]).removeprefix("'").replace("−", "-")
        if not _NUMBER.fullmatch(text):
            message = Phrase(
                "Line {line}: “{value}” in the column “{column}” is not a number.",
                line=self.line,
                value=self[column],
                column=column,
            )
            raise Refused(message)
        return float(text.replace(",", "."))


def read_text(source: Path | bytes) -> str:
    """What a person saved, whichever program they saved it with."""
    if isinstance(source, Path):
        try:
            with source.open("rb") as file:
                return read_text(file.read(MAX_SHEET_BYTES + 1))
        except OSError as error:
            message = Phrase(
                "{path} cannot be read: {cause}.", path=str(source), cause=str(error.strerror)
            )
            raise Refused(message) from error
    if len(source) > MAX_SHEET_BYTES:
        raise Refused(Phrase("A text file has at most {most} MB.", most=MAX_SHEET_BYTES // 2**20))
    text = from_bytes(source, cp_isolation=_ENCODINGS, threshold=1).best()
    if text is None or "\0" in str(text):
        raise Refused(
            Phrase("This is not a text file. Save a workbook as CSV, and a document as plain text.")
        )
    plain = re.sub(r"[\u200b\ufeff\x1a]", "", unicodedata.normalize("NFC", str(text)))
    return re.sub(r"\r\n?", "\n", plain).replace("\xa0", " ")


def read_sheet(
    source: Path | bytes, *, required: Sequence[str], optional: Sequence[str] = ()
) -> list[Row]:
    """The rows under the header, without the empty ones. Columns are named in lower case."""
    text = read_text(source)
    delimiter, header_line, header = _find_header(text, required, optional)
    places = _places(header, [*required, *optional])
    for column, found in places.items():
        if len(found) > 1:
            message = Phrase(
                "Line {line} has more than one column that could be “{column}”: {names}. "
                "Rename or remove all but one.",
                line=header_line,
                column=column,
                names=", ".join(header[index] for index in found),
            )
            raise Refused(message)
    rows = []
    for line, cells in _records(text, delimiter, after=header_line):
        if any(cells[len(header) :]):
            message = Phrase(
                "Line {line} has more cells than the header. "
                "Put quotation marks around a cell that contains “{delimiter}”.",
                line=line,
                delimiter=delimiter,
            )
            raise Refused(message)
        named = {column: cells[index] for column, [index] in places.items() if index < len(cells)}
        if any(named.values()) and cells != header and cells != ["```"]:
            rows.append(Row(line, named))
    return rows


def write_sheet(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """UTF-8. Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(header)
    for row in rows:
        writer.writerow(
            f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row
        )
    # Excel needs the mark to read accents, but it trips up scripts: so only where it is needed.
    text = out.getvalue()
    return text.encode("utf-8" if text.isascii() else "utf-8-sig", "backslashreplace")


def fold(text: str) -> str:
    """The same for texts that differ only in letter case, spacing or Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


class FileIndex:
    """Finds the files that a cell means, among relative paths written with `/`."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._whole: dict[tuple[str, ...], list[str]] = defaultdict(list)
        self._ends: dict[tuple[str, ...], list[str]] = defaultdict(list)
        self._stems: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for path in paths:
            parts = _parts(fold(path))
            self._whole[parts].append(path)
            for start in range(len(parts)):
                self._ends[parts[start:]].append(path)
                self._stems[*parts[start:-1], parts[-1].rpartition(".")[0]].append(path)

    def find(self, cell: str) -> list[str]:
        """The closest matches: none, one, or several if the cell is ambiguous."""
        parts = _parts(fold(cell))
        longer = (self._whole.get(parts[start:]) for start in range(1, len(parts)))
        tiers = [self._whole.get(parts), self._ends.get(parts), *longer, self._stems.get(parts)]
        found = next(filter(None, tiers), [])
        return [path for path in found if _parts(path) == _parts(cell)] or found


class FolderIndex:
    """Finds the files that a cell means, on disk: relative to `folder`, or absolute."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._listings: dict[Path, FileIndex] = {}

    def find(self, cell: str) -> list[Path]:
        """None, one, or several if the cell is ambiguous."""
        if os.path.isfile(self._folder / cell):  # noqa: PTH113 (False for a name that is too long)
            return [self._folder / cell]
        parts = _parts(cell)
        # A path from another machine still ends in one that is good here.
        for start in range(len(parts)) if re.match(r"\"?([/\\]|\w:)", cell) else [0]:
            found = [self._folder]
            for part in parts[start:]:
                found = [path for folder in found for path in self._within(folder, part)]
            if files := [path for path in found if path.is_file()]:
                return files
        return []

    def _within(self, folder: Path, name: str) -> list[Path]:
        if name == "..":
            return [folder / name]
        if folder not in self._listings:
            self._listings[folder] = FileIndex([])
            with suppress(OSError):
                self._listings[folder] = FileIndex(sorted(path.name for path in folder.iterdir()))
        return [folder / found for found in self._listings[folder].find(name)]


def _parts(path: str) -> tuple[str, ...]:
    return tuple(part for part in re.split(r"[/\\]", path.strip('"')) if part not in ("", "."))


def _find_header(
    text: str, required: Sequence[str], optional: Sequence[str]
) -> tuple[str, int, list[str]]:
    """Of the first lines, the one that names the most columns: a title may name one by chance."""
    candidates = []
    for number, line in zip(range(1, _HEADER_WITHIN), io.StringIO(text, newline=""), strict=False):
        for delimiter in _DELIMITERS:
            cells = next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True))
            header = [_clean(cell) for cell in cells]
            places = _places(header, [*required, *optional])
            if all(column in places for column in required):
                candidates.append((len(places), (delimiter, number, header)))
    if not candidates:
        message = Phrase(
            "The sheet needs a header row that names these columns: {columns}.",
            columns=", ".join(required),
        )
        raise Refused(message)
    return max(candidates, key=lambda candidate: candidate[0])[1]


def _places(header: Sequence[str], columns: Sequence[str]) -> dict[str, list[int]]:
    names = [re.sub(r"\(.*\)|[\W_]", "", fold(cell)) for cell in header]
    places = {
        column: [index for index, name in enumerate(names) if name == column.replace("_", "")]
        or [index for index, name in enumerate(names) if name in _OTHER_HEADINGS.get(column, ())]
        for column in columns
    }
    return {column: found for column, found in places.items() if found}


def _records(text: str, delimiter: str, *, after: int) -> Iterator[tuple[int, list[str]]]:
    lines = io.StringIO(text, newline="").readlines()[after:]
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = after + 1
    try:
        for cells in reader:
            yield line, [_clean(cell) for cell in cells]
            line = after + reader.line_num + 1
    except csv.Error as error:
        message = Phrase(
            "Line {line} has a quotation mark that does not close its cell. "
            "Put quotation marks around the whole cell, and double those inside it.",
            line=line,
        )
        raise Refused(message) from error


def _clean(cell: str) -> str:
    cell = cell.strip()
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell
