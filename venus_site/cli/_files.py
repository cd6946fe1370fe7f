"""The photos that a command's arguments name."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from venus.errors import Refused
from venus.text import Phrase


def photo_paths(arguments: Iterable[Path]) -> list[Path]:
    """Each file as given, and each folder's photos, subfolders included, in order of name.

    A path that cannot be read stays in the list, so that opening it reports the cause.
    """
    paths = []
    for argument in arguments:
        found = sorted(_photos_in(argument)) if argument.is_dir() else [argument]
        if not found:
            raise Refused(Phrase("There are no photos in {folder}.", folder=str(argument)))
        paths += found
    return paths


def _photos_in(folder: Path) -> Iterator[Path]:
    from venus.imaging import PHOTO_SUFFIXES

    for path in folder.iterdir():
        if path.name.startswith("."):
            continue
        if path.is_dir():
            yield from _photos_in(path)
        elif path.suffix.lower() in PHOTO_SUFFIXES:
            yield path
