"""The photos that a command's arguments name."""

import os
from collections.abc import Iterable
from pathlib import Path

from venus.errors import Refused
from venus.text import Phrase


def photo_paths(arguments: Iterable[Path]) -> list[Path]:
    """Each file as given, and each folder's photos, subfolders included, in order of name.

    A path that cannot be read stays in the list, so that opening it reports the cause.
    """
    paths = []
    for argument in arguments:
        found = _photos_in(argument) if os.path.isdir(argument) else [argument]  # noqa: PTH112
        if not found:
            raise Refused(Phrase("There are no photos in {folder}.", folder=str(argument)))
        paths += found
    return paths


def _photos_in(folder: Path) -> list[Path]:
    from venus.imaging import PHOTO_SUFFIXES

    found = []
    closed: list[OSError] = []
    for parent, folders, files in os.walk(folder, onerror=closed.append):
        folders[:] = [name for name in folders if not name.startswith(".")]
        paths = (Path(parent, name) for name in files if not name.startswith("."))
        found += [path for path in paths if path.suffix.lower() in PHOTO_SUFFIXES]
    return sorted(found + [Path(error.filename) for error in closed])
