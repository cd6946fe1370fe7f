"""The photos that a folder holds."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

from venus.errors import Refused
from venus.imaging.formats import PHOTO_SUFFIXES
from venus.text import Phrase


def photos_in(folder: Path, *, also: Callable[[str], bool] = lambda name: False) -> list[Path]:
    """In order of name, subfolders included, and with any other file that `also` picks.

    A subfolder that cannot be read stays in the list, so that opening it reports the cause.
    """
    found: list[Path] = []
    closed: list[OSError] = []
    for parent, folders, names in os.walk(folder, onerror=closed.append):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += (Path(parent, name) for name in names if _is_photo(name) or also(name))
    found += (Path(error.filename) for error in closed)
    if not found:
        raise Refused(Phrase("There are no photos in {folder}.", folder=str(folder)))
    return sorted(found)


def photo_paths(arguments: Iterable[Path]) -> list[Path]:
    """Each file as given, and each folder's photos."""
    # `Path.is_dir` raises for a name that is too long.
    return [
        path
        for given in arguments
        for path in (photos_in(given) if os.path.isdir(given) else [given])  # noqa: PTH112
    ]


def _is_photo(name: str) -> bool:
    return not name.startswith(".") and Path(name).suffix.lower() in PHOTO_SUFFIXES
