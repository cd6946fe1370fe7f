"""What a juror can be asked. A task holds just the earlier turns that its seat may see."""

from typing import ClassVar, Generic, Literal, TypeVar

from pydantic import Field

from venus.brief import Brief
from venus.record import Record
from venus.statements import (
    Advice,
    Arbitration,
    Completeness,
    Defense,
    Draft,
    Finding,
    GenreCall,
    Look,
    Objection,
    PhotoNotes,
    Position,
    Proposal,
    Prose,
    Revision,
    Statement,
    Verification,
    Weighing,
)
from venus.text import Text
from venus.transcript import Seat, Stage
from venus.verdict import Argument

S = TypeVar("S", bound=Statement)


class Task(Record, Generic[S]):
    """Answered with a statement of type `S`."""

    stage: ClassVar[Stage]
    seat: ClassVar[Seat]
    needs_model: ClassVar[bool] = False
    """The built-in judge cannot stand in."""

    may_look: bool = False
    """A model may answer with a `Look` instead."""
    looks: list[Look] = []
    """This juror's own earlier looks."""


class NameGenre(Task[GenreCall]):
    stage = "genre"
    seat = "genre"

    likeliest: str | None = Field(None, exclude=True)
    """A hint. It is left out of the turn's key, since a resumed run may not have it yet."""


class Propose(Task[Proposal]):
    stage = "proposal"
    seat = "proposer"

    genre: str
    alone: bool = False
    """No debate follows, so this juror also weighs what the Critic would have."""
    speciality: str | None = None
    """Of a panel's Reviewer: a genre, `craft`, `story` or `composition`."""


class Dispute(Task[Objection]):
    stage = "challenge"
    seat = "critic"

    genre: str
    proposal: Proposal


class Revise(Task[Revision]):
    stage = "revision"
    seat = "revision"

    genre: str
    proposal: Proposal
    objection: Objection


class Arbitrate(Task[Arbitration]):
    stage: ClassVar[Stage] = "ruling"
    seat: ClassVar[Seat] = "arbiter"

    genre: str
    proposal: Proposal
    objection: Objection
    revision: Revision | None = None


class CorrectProposal(Task[Proposal]):
    """Only the marks whose claims measurement contradicted are asked for again."""

    stage = "proposal"
    seat = "proposer"
    needs_model = True

    genre: str
    proposal: Proposal


class CorrectObjection(Task[Objection]):
    stage = "challenge"
    seat = "critic"
    needs_model = True

    genre: str
    proposal: Proposal
    objection: Objection


class Defend(Task[Defense]):
    stage = "appeal"
    seat = "defender"
    needs_model = True

    genre: str
    standing: Proposal
    grounds: str
    """The photographer's words."""
    earlier: list[Argument]
    """The last argument over each target, which is all that is kept of earlier rounds."""


class Reassess(Arbitrate):
    """The Evaluator gets the Defender's evidence, never the photographer's insistence."""

    stage = "appeal"
    seat = "evaluator"
    needs_model = True


class Reconsider(Task[Position]):
    stage = "debate"
    seat = "reviewer"

    genre: str
    own: Proposal
    others: list[Proposal]
    heard: list[Text] = []
    """What the others said in the round before."""
    targets: list[str]
    """Those in dispute."""


class Verify(Task[Verification]):
    """A panel's Reviewers cannot check one another, so the Critic does it for them."""

    stage = "decision"
    seat = "critic"
    needs_model = True

    genre: str
    claims: list[Finding]


class Weigh(Task[Weighing]):
    stage = "brief"
    seat = "proposer"
    needs_model = True

    genre: str
    brief: Brief


class DraftBrief(Task[Draft]):
    stage = "brief"
    seat = "generator"
    needs_model = True

    words: str
    earlier: Brief | None


class CheckBrief(Task[Completeness]):
    stage = "brief"
    seat = "evaluator"
    needs_model = True

    brief: Brief


class Outcome(Record):
    """Where the debate ended: all that the report's writers see of it."""

    genre: str
    subtype: str
    scores: dict[str, float]
    findings: list[Finding]
    estimates: list[str] = []
    dropped: list[Finding] = []
    """Claims that failed their check, and that the report must not repeat."""


class Write(Task[Prose]):
    stage = "report"
    seat = "arbiter"

    outcome: Outcome
    topic: Literal["strengths", "weaknesses", "group"]
    """`group`: how a series holds together, or why a comparison came out as it did."""


class Advise(Task[Advice]):
    stage = "report"
    seat = "arbiter"

    outcome: Outcome


class NotePhotos(Task[PhotoNotes]):
    stage = "report"
    seat = "arbiter"

    outcome: Outcome
