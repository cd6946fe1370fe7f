"""The states of a review, and the only changes between them."""

from django.db import models
from django.utils.translation import gettext_lazy as _


class State(models.TextChoices):
    SUBMITTED = "submitted", _("Waiting its turn")
    REGISTERED = "registered", _("Started")
    MATCHED = "matched", _("Jurors chosen")
    REVIEWING = "reviewing", _("Being scored")
    AGGREGATING = "aggregating", _("Comparing scores")
    DEBATING = "debating", _("In debate")
    DECIDING = "deciding", _("Being decided")
    PAUSED = "paused", _("Paused by an editor")
    AWAITING_EDITOR = "awaiting_editor", _("Waiting for an editor")
    FINALIZED = "finalized", _("Finished")
    CANCELLED = "cancelled", _("Canceled")
    FAILED = "failed", _("Failed")


WORKING = (
    State.REGISTERED,
    State.MATCHED,
    State.REVIEWING,
    State.AGGREGATING,
    State.DEBATING,
    State.DECIDING,
)
"""In order. A flow may skip some, and goes back only to call on more jurors."""
OPEN = (State.SUBMITTED, *WORKING)
UNFINISHED = (*OPEN, State.PAUSED)
JUDGED = (State.AWAITING_EDITOR, State.FINALIZED)
STOPPED = (State.CANCELLED, State.FAILED)

CHANGES: dict[str, set[State]] = {
    State.SUBMITTED: {State.REGISTERED, State.PAUSED, *JUDGED, *STOPPED},
    **{
        state: {*WORKING[index + 1 :], State.MATCHED, State.PAUSED, *JUDGED, *STOPPED} - {state}
        for index, state in enumerate(WORKING)
    },
    State.PAUSED: {State.SUBMITTED, *JUDGED, *STOPPED},
    State.AWAITING_EDITOR: {State.FINALIZED, State.SUBMITTED},
    State.FINALIZED: {State.AWAITING_EDITOR, State.SUBMITTED},
    State.CANCELLED: {State.SUBMITTED},
    State.FAILED: {State.SUBMITTED, State.FINALIZED},
}

STATE_OF_STAGE = {
    "match": State.MATCHED,
    "proposal": State.REVIEWING,
    "challenge": State.DEBATING,
    "revision": State.DEBATING,
    "aggregate": State.AGGREGATING,
    "debate": State.DEBATING,
    "appeal": State.DEBATING,
    "decision": State.DECIDING,
    "ruling": State.DECIDING,
    "report": State.DECIDING,
}
