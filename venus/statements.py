"""What a juror or a person can say in a turn.

The jury argues over *targets*: the genre's dimension keys, or, in a comparison, the photos
(`photo_1`, `photo_2`, ...). So single photos, series and comparisons share one debate.
"""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from venus.brief import Brief
from venus.edit import Edit
from venus.record import Record
from venus.region import Fraction, Region
from venus.text import Text

Score = Annotated[float, Field(ge=0, le=10), AfterValidator(lambda score: round(score, 1))]
Fault = Literal["soft_focus", "overexposed", "underexposed", "noise", "cast", "tilt"]
Check = Literal["confirmed", "contradicted", "judgement"]
Tool = Literal["crop", "histogram", "sharpness", "noise", "lines", "color", "exif"]
Decision = Literal["upheld", "partly_upheld", "rejected"]


class Finding(Record):
    """One claim about a photo.

    `kind` is set only where it asserts a measurable fault or quotes a camera `setting`.
    """

    dimension: str
    text: Text
    region: Region = Region()
    kind: Fault | Literal["setting"] | None = None
    check: Check = "judgement"
    photo: int = 0
    """The photo's index, in a group."""


class GenreCall(Record):
    type: Literal["genre"] = "genre"
    genre: str
    confidence: Fraction
    runner_up: str | None = None


class Proposal(Record):
    type: Literal["proposal"] = "proposal"
    subtype: str
    scores: dict[str, Score]
    """One for each target."""
    findings: list[Finding]
    estimates: list[str] = []
    """Targets that this juror can only guess at."""
    lobbied: bool = False
    """Writing in the frame, the note or the metadata addresses the jury."""


class Challenge(Record):
    target: str
    finding: Finding
    score: Score
    """What the Critic would give instead."""


class Objection(Record):
    type: Literal["objection"] = "objection"
    challenges: list[Challenge]
    struck: list[Challenge] = []
    """Challenges that measurement contradicted. They are kept, and go no further."""
    subtype: str | None = None
    """Set where the Critic disputes the Proposer's."""
    absent: list[str] = []
    """Targets where the Proposer describes something that is not in its region."""


class Defense(Record):
    type: Literal["defense"] = "defense"
    accepts: bool
    """The Defender finds the scores fair as they stand."""
    challenges: list[Challenge]
    struck: list[Challenge] = []
    """Challenges that measurement contradicted, or that only repeat an earlier one."""


class Look(Record):
    """A juror's use of a tool, in place of its answer."""

    type: Literal["look"] = "look"
    reason: Text
    tool: Tool
    region: Region = Region()
    photo: int = 0
    result: Text = ""


class Answer(Record):
    reason: Text
    score: Score


class Revision(Record):
    type: Literal["revision"] = "revision"
    answers: list[Answer]
    """One for each challenge, in order."""


class Ruling(Record):
    reason: Text
    decision: Decision
    score: Score


class Arbitration(Record):
    type: Literal["arbitration"] = "arbitration"
    subtype: str
    rulings: list[Ruling]
    """One for each challenge, in order. A target that nobody challenged keeps its score."""


class Prose(Record):
    type: Literal["prose"] = "prose"
    text: Text


class Fix(Record):
    """Advice for the next shoot or, with `edit`, one that was applied and found to help."""

    text: Text
    edit: Edit | None = None
    before: Score | None = None
    after: Score | None = None
    """The built-in judge's totals, without and with the edit."""


class Advice(Record):
    type: Literal["advice"] = "advice"
    fixes: list[Fix]
    edit: Edit | None = None
    """To be tried before it is offered."""


class PhotoNote(Record):
    score: Score
    comment: Text


class PhotoNotes(Record):
    type: Literal["photo_notes"] = "photo_notes"
    notes: list[PhotoNote]
    """One for each photo, in order."""


class Position(Record):
    """A Reviewer's answer to the rest of the panel."""

    type: Literal["position"] = "position"
    reason: Text
    scores: dict[str, Score]
    """Only those that it changes."""


class Verification(Record):
    type: Literal["verification"] = "verification"
    absent: list[Finding]
    """Claims that describe something which is not in their region."""


class Weighing(Record):
    type: Literal["weighing"] = "weighing"
    marks: dict[int, Answer]
    """By the index of the brief's criterion."""
    breaches: list[int]
    """Indexes of its implied constraints."""


class Draft(Record):
    type: Literal["draft"] = "draft"
    brief: Brief


class Completeness(Record):
    type: Literal["completeness"] = "completeness"
    gaps: list[Text]
    score: Fraction


class Minute(Record):
    """What code did between jurors' turns."""

    type: Literal["minute"] = "minute"
    text: Text
    scores: dict[str, Score] = {}


Statement = (
    GenreCall
    | Proposal
    | Objection
    | Revision
    | Arbitration
    | Prose
    | Advice
    | PhotoNotes
    | Defense
    | Look
    | Position
    | Verification
    | Weighing
    | Draft
    | Completeness
    | Minute
)
