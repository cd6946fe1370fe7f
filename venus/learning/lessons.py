"""What a correction teaches. Only an editor's words are ever quoted, never a photographer's."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, get_args

from venus.errors import Refused
from venus.genres import GENRES
from venus.statements import Fault, Finding, Objection, Proposal
from venus.text import Phrase, joined
from venus.verdict import Verdict

MAX_LESSON = 400
NOTABLE = 0.5
"""The least move of a score that counts as a correction."""

Direction = Literal["higher", "lower", "unfounded"]

_MOST_REASON = 240
_FAULTS: dict[str, Phrase] = {
    "soft_focus": Phrase("soft focus"),
    "overexposed": Phrase("overexposure"),
    "underexposed": Phrase("underexposure"),
    "noise": Phrase("noise"),
    "cast": Phrase("a color cast"),
    "tilt": Phrase("a tilt"),
}
_PRIVATE = re.compile(
    r"""\S*@\S+                                 # a mail address or a handle
    | (?:\w+://|www\.)\S+                       # a link
    | \S+\.(?:com|org|net|jpe?g|png|tiff?|hei[cf]|webp|avif|jxl|dng|cr[23]|nef|arw|raf)\b\S*
    | \b(?:IMG|DSC[FN]?|PXL)[_-]?\d+\S*         # a camera's file name
    | [-+]?\d+\.\d{3,}\S* | \d+°\s?\d+['′]\S*   # coordinates
    | \+?\(?\d(?:[ ()-]{0,2}\d){8,}             # a telephone number
    """,
    re.VERBOSE | re.IGNORECASE,
)


@dataclass(frozen=True)
class Point:
    """What a lesson is about: which way a dimension's score was wrong, or a fault not there."""

    genre: str
    topic: str
    direction: Direction


@dataclass(frozen=True)
class Draft:
    point: Point
    text: str


def fault_label(kind: str) -> Phrase:
    return _FAULTS[kind]


def from_correction(
    before: Verdict, after: Verdict, reason: str, *, private: Iterable[str] = ()
) -> list[Draft]:
    """One lesson, about the score that the editor moved most. `private` words are left out."""
    moves = _moves(before, after)
    if not moves:
        return []
    key = max(moves, key=lambda key: abs(moves[key]))
    text = Phrase(
        "An editor moved {dimension} from {old:.1f} to {new:.1f} on a similar photo.",
        dimension=GENRES[after.genre].dimensions[key],
        old=before.dimensions[key],
        new=after.dimensions[key],
    )
    point = Point(after.genre, key, "higher" if moves[key] > 0 else "lower")
    return [Draft(point, joined(text, scrubbed(reason, private)))]


def from_appeal(verdict: Verdict) -> list[Draft]:
    """The arguments stay out of it, as they echo what the photographer wrote."""
    first = {argument.target: argument.proposed for argument in reversed(verdict.arguments)}
    return [
        Draft(
            Point(verdict.genre, key, "higher"),
            Phrase(
                "An appeal raised {dimension} from {old:.1f} to {new:.1f} on a similar photo. "
                "Before marking it down, ask whether what you see was meant.",
                dimension=GENRES[verdict.genre].dimensions[key],
                old=old,
                new=verdict.dimensions[key],
            ),
        )
        for key, old in first.items()
        if round(verdict.dimensions[key] - old, 1) >= NOTABLE
    ]


def from_contradictions(verdict: Verdict) -> list[Draft]:
    """Faults that a juror claimed, and measurement did not find."""
    kinds = dict.fromkeys(
        claim.kind
        for claim in _claims(verdict)
        if claim.check == "contradicted" and claim.kind in get_args(Fault)
    )
    return [
        Draft(
            Point(verdict.genre, str(kind), "unfounded"),
            Phrase(
                "A juror claimed {fault} in a similar photo, and measurement found none. "
                "Claim it only where it plainly shows.",
                fault=fault_label(str(kind)),
            ),
        )
        for kind in kinds
    ]


def borne_out_by_jury(verdict: Verdict, point: Point) -> bool | None:
    """Of a lesson that the jurors were given. None where this verdict cannot tell."""
    if point.direction != "unfounded":
        return None
    checks = {claim.check for claim in _claims(verdict) if claim.kind == point.topic}
    # If the fault was really there, the lesson was beside the point.
    return None if "confirmed" in checks else "contradicted" not in checks


def borne_out_by_editor(before: Verdict, after: Verdict, point: Point) -> bool | None:
    """It is, unless the editor moved the score back the other way."""
    if point.direction == "unfounded" or not point.genre == before.genre == after.genre:
        return None
    move = _moves(before, after).get(point.topic, 0)
    return move >= 0 if point.direction == "higher" else move <= 0


def check_lesson(text: str, *, shared: bool) -> None:
    if len(text) > MAX_LESSON:
        raise Refused(Phrase("A lesson has at most {most} characters.", most=MAX_LESSON))
    if shared and (found := _PRIVATE.search(text)):
        message = Phrase(
            "“{words}” looks private. Take it out before you share the lesson.", words=found[0]
        )
        raise Refused(message)


def scrubbed(words: str, private: Iterable[str] = ()) -> str:
    """One short line. A person's name has no pattern, so an editor reads it before it is shared."""
    # Cut first, so that a long run of letters cannot make the patterns slow.
    line = " ".join(words.split())[: 2 * _MOST_REASON]
    line = _PRIVATE.sub("…", "".join(filter(str.isprintable, line)))
    for word in sorted(filter(None, private), key=len, reverse=True):
        line = re.sub(rf"(?<!\w){re.escape(word)}(?!\w)", "…", line, flags=re.IGNORECASE)
    return line if len(line) <= _MOST_REASON else f"{line[: _MOST_REASON - 1]}…"


def _moves(before: Verdict, after: Verdict) -> dict[str, float]:
    shared = [key for key in after.dimensions if key in before.dimensions]
    moves = {key: round(after.dimensions[key] - before.dimensions[key], 1) for key in shared}
    return {key: move for key, move in moves.items() if abs(move) >= NOTABLE}


def _claims(verdict: Verdict) -> Iterator[Finding]:
    for turn in verdict.transcript:
        if isinstance(statement := turn.statement, Proposal):
            yield from statement.findings
        elif isinstance(statement, Objection):
            yield from (c.finding for c in (*statement.challenges, *statement.struck))
