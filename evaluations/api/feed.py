"""A review's own event stream.

Turns and incidents are sent from the transcript table, numbered by their place in it, so a stream
resumes from any process at any time. What a juror is still saying has no number: it is replaced
by the next `stage` or `turn` event for its slot.
"""

import re
from collections import deque
from collections.abc import AsyncIterator, Iterator
from contextlib import aclosing
from typing import Any

from evaluations.api.errors import invalid, problem_of, why_stopped
from evaluations.api.selectors import has_ended, review_now
from evaluations.api.wire import encoded
from evaluations.database import in_database
from evaluations.models import Review
from evaluations.progress import SlotEvent
from evaluations.relay import watch
from venus.events import StageStarted, TurnCompleted, VerdictReached
from venus.text import Phrase
from venus.transcript import Incident, Slot, Turn

_ID = re.compile(r"([0-9]{1,9})(-end[0-9]{1,9})?")


class Feed:
    """It blocks while it is made."""

    def __init__(self, review: Review, last_id: str, language: str) -> None:
        self._review, self._language = review, language
        entries = [entry.record for entry in review.entries.all()]
        known = _ID.fullmatch(last_id or "0")
        if not known or int(known[1]) > len(entries):
            raise invalid("Last-Event-ID", Phrase("This review sent no such event"))
        self._sent = int(known[1])
        self._over = {_attempt(entry) for entry in entries[: self._sent]}
        self._unsent = deque(entries[self._sent :])
        self.exhausted = has_ended(review) and not self._unsent and last_id == self._end_id(review)

    async def __aiter__(self) -> AsyncIterator[bytes]:
        async with aclosing(watch(self._review.pk)) as news:
            async for batch in news:
                if batch:
                    events = batch.events
                    if any(map(_ended_by, events)):
                        await in_database(self._read_entries)
                    yield b"".join(frame for event in events for frame in self._relay(event))
                    continue
                review = await in_database(self._read)
                # The comment keeps proxies from closing a quiet stream.
                yield b"".join(self._stored()) or b":\n\n"
                if has_ended(review):
                    yield self._ending(review)
                    return

    def _read(self) -> Review | None:
        # The state first: if it has ended, the entries that are read next are all there are.
        review = review_now(self._review)
        self._read_entries()
        return review

    def _read_entries(self) -> None:
        new = self._review.entries.all()[self._sent + len(self._unsent) :]
        self._unsent.extend(entry.record for entry in new)

    def _relay(self, event: SlotEvent) -> Iterator[bytes]:
        if ended := _ended_by(event):
            yield from self._stored(up_to=ended)
        if not isinstance(event, TurnCompleted) and _attempt(event) not in self._over:
            yield self._frame(event.type, event)

    def _stored(self, up_to: Turn | Incident | None = None) -> Iterator[bytes]:
        while self._unsent and not (up_to and _attempt(up_to) in self._over):
            entry = self._unsent.popleft()
            self._over.add(_attempt(entry))
            self._sent += 1
            kind = "turn" if isinstance(entry, Turn) else "incident"
            data = {"type": kind, "slot": entry.slot, "attempt": entry.attempt, kind: entry}
            yield self._frame(kind, data, str(self._sent))

    def _ending(self, review: Review | None) -> bytes:
        last_id = self._end_id(review or self._review)
        if review and review.is_judged and review.version:
            return self._frame("verdict", VerdictReached(verdict=review.version.verdict), last_id)
        failure = {"type": "error", "error": problem_of(why_stopped(review))}
        return self._frame("error", failure, last_id)

    def _end_id(self, review: Review) -> str:
        """A review that is run again ends again."""
        return f"{self._sent}-end{review.run}"

    def _frame(self, name: str, data: Any, event_id: str = "") -> bytes:
        head = f"event: {name}\n" + (f"id: {event_id}\n" if event_id else "")
        return b"%sdata: %s\n\n" % (head.encode(), encoded(data, self._language))


def _attempt(of: SlotEvent | Turn | Incident) -> tuple[Slot, int]:
    return of.slot, of.attempt


def _ended_by(event: SlotEvent) -> Turn | Incident | None:
    """The entry that was stored just before this event."""
    if isinstance(event, TurnCompleted):
        return event.turn
    return event.after if isinstance(event, StageStarted) else None
