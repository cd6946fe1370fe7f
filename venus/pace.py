"""Keeps the cost of showing progress from growing with the number of reviews."""

from collections.abc import Iterator
from contextlib import contextmanager


class Pace:
    """Rounds of some small chore, rationed among all in this process who are at it."""

    def __init__(self, *, rounds_a_second: float) -> None:
        self._rate = rounds_a_second
        self._sharers: set[object] = set()

    @contextmanager
    def shared(self) -> Iterator[None]:
        self._sharers.add(sharer := object())
        try:
            yield
        finally:
            self._sharers.remove(sharer)

    @property
    def pause(self) -> float:
        """Seconds that each should leave between its rounds."""
        return len(self._sharers) / self._rate
