"""TIFF's directories of tags, in which EXIF and most RAW files are written too.

Pillow's reader drops all that follows one broken tag, and rejects the headers of some RAW files.
"""

import math
import struct
from collections.abc import Iterator

_CODES = dict(
    zip((1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 16, 18), "BBHIIbBhiifdIQQ", strict=True)
)
_RATIONALS = (5, 10)
_BIG_TIFF = 43
_SUB_DIRECTORIES = 330
_MOST_TAGS = 1000
_MOST_DIRECTORIES = 64


class Directory:
    """Each tag is read alone, when asked for. One that is absent or broken has an empty value."""

    def __init__(self, data: bytes = b"", offset: int | None = None) -> None:
        """The directory at `offset` of a TIFF structure, or else its first."""
        self._data = data
        self._order = "<" if data[:2] == b"II" else ">"
        self._entries: dict[int, tuple[int, int, int]] = {}
        self._next = 0
        self.cut_off = False
        """Whether the directory lies past the end of the data."""
        if data[:2] in (b"II", b"MM"):
            try:
                self._read(offset)
            except (struct.error, OverflowError):
                self.cut_off = True

    def _read(self, offset: int | None) -> None:
        big = self._unpack("H", 2) == (_BIG_TIFF,)
        counter, pointer, width = ("Q", "Q", 8) if big else ("H", "I", 4)
        position = self._unpack(pointer, width)[0] if offset is None else offset
        (count,) = self._unpack(counter, position)
        position += struct.calcsize(counter)
        for _ in range(min(count, _MOST_TAGS)):
            tag, kind, items, elsewhere = self._unpack(f"HH2{pointer}", position)
            position += 4 + 2 * width
            if kind in _CODES:
                size = items * struct.calcsize(_CODES[kind]) * (2 if kind in _RATIONALS else 1)
                start = elsewhere if size > width else position - width
                self._entries.setdefault(tag, (kind, start, size))
        (self._next,) = self._unpack(pointer, position)

    def _unpack(self, layout: str, position: int) -> tuple[int, ...]:
        return struct.unpack_from(self._order + layout, self._data, position)

    def __contains__(self, tag: int) -> bool:
        return tag in self._entries

    def raw(self, tag: int) -> bytes:
        _, start, size = self._entries.get(tag, (0, 0, 0))
        return self._data[start : start + size] if start + size <= len(self._data) else b""

    def numbers(self, tag: int, most: int = 4) -> tuple[float, ...]:
        """The tag's first values. A zero denominator gives NaN."""
        kind, start, size = self._entries.get(tag, (1, 0, 0))
        if kind == 2 or start + size > len(self._data):
            return ()
        count = min(size // struct.calcsize(_CODES[kind]), most * (2 if kind in _RATIONALS else 1))
        values = self._unpack(f"{count}{_CODES[kind]}", start)
        if kind not in _RATIONALS:
            return values
        pairs = zip(values[::2], values[1::2], strict=True)
        return tuple(above / below if below else math.nan for above, below in pairs)

    def integers(self, tag: int, most: int = 4) -> list[int]:
        return [value for value in self.numbers(tag, most) if isinstance(value, int)]

    def integer(self, tag: int, default: int = 0) -> int:
        return next(iter(self.integers(tag)), default)

    def child(self, tag: int) -> "Directory":
        offset = self.integer(tag)
        return Directory(self._data, offset) if offset > 0 else Directory()

    def walk(self) -> Iterator["Directory"]:
        """This directory and those of the file's other images: pages, previews, sensor data."""
        found, seen = [self], {0}
        for directory in found:
            yield directory
            for offset in (*directory.integers(_SUB_DIRECTORIES, 16), directory._next):
                if offset not in seen and len(seen) < _MOST_DIRECTORIES:
                    seen.add(offset)
                    found.append(Directory(self._data, offset))
