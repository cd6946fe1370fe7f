"""What a review reports while it runs.

Whatever was shown for a slot is replaced when a new `StageStarted` names that slot, so a retry
never doubles anything.
"""

from collections.abc import Callable
from typing import Any, Literal

from venus.record import Record
from venus.text import Text
from venus.transcript import Incident, Slot, Turn
from venus.verdict import Verdict


class StageStarted(Record):
    type: Literal["stage"] = "stage"
    slot: Slot
    attempt: int
    judge: Text
    genre: str | None
    """The genre that this turn is judged under; None while it is being named."""
    after: Incident | None = None
    """What went wrong with the attempt before."""


class ReasoningAdded(Record):
    type: Literal["reasoning"] = "reasoning"
    slot: Slot
    attempt: int
    text: str
    """Only the new text."""


class PartialResult(Record):
    """The reply so far. Nothing in it is final."""

    type: Literal["partial"] = "partial"
    slot: Slot
    attempt: int
    scores: dict[str, float] = {}
    """Whole scores for known targets."""
    text: str = ""
    """Its words, one point to a line."""


class TurnCompleted(Record):
    """Also sent for a turn that was found in the transcript."""

    type: Literal["turn"] = "turn"
    slot: Slot
    attempt: int
    turn: Turn
    scores: dict[str, float] = {}
    """The scores that this turn gives or asks for, by target."""


class VerdictReached(Record):
    type: Literal["verdict"] = "verdict"
    attempt: int = 1
    verdict: Verdict


class ReviewFailed(Record):
    type: Literal["error"] = "error"
    attempt: int = 1
    message: Text


Event = (
    StageStarted | ReasoningAdded | PartialResult | TurnCompleted | VerdictReached | ReviewFailed
)
Listener = Callable[[Event], Any]
"""Called on the event loop, so it must not block."""
