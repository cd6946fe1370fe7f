"""Where the scores stand after some turns."""

from collections.abc import Iterable

from venus.statements import (
    Arbitration,
    Defense,
    Minute,
    Objection,
    Position,
    Proposal,
    Revision,
    Statement,
)
from venus.transcript import Turn

REVERSED = "reversed"
"""The `part` of a comparison's second debate, which sees the photos in the opposite order."""


def scores_in(statement: Statement, objection: Objection | Defense | None) -> dict[str, float]:
    """The scores that a statement gives or asks for. Answers and rulings follow `objection`."""
    challenged = [challenge.target for challenge in objection.challenges] if objection else []
    match statement:
        case Proposal() | Position() | Minute():
            return statement.scores
        case Objection() | Defense():
            return {challenge.target: challenge.score for challenge in statement.challenges}
        case Revision():
            return {
                t: answer.score for t, answer in zip(challenged, statement.answers, strict=False)
            }
        case Arbitration():
            return {
                t: ruling.score for t, ruling in zip(challenged, statement.rulings, strict=False)
            }
    return {}


def standing(turns: Iterable[Turn]) -> dict[str, float]:
    """The provisional scores. A challenge moves nothing until it is answered or ruled on."""
    scores: dict[str, float] = {}
    objection = None
    for turn in turns:
        if turn.slot.part.startswith(REVERSED) or isinstance(turn.statement, Position):
            continue
        if isinstance(turn.statement, Objection | Defense):
            objection = turn.statement
        elif isinstance(turn.statement, Proposal):
            scores = dict(turn.statement.scores)
        else:
            scores |= scores_in(turn.statement, objection)
    return scores
