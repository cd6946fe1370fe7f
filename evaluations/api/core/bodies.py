"""Core's request bodies. A key is left out or valid, never null, and unknown keys are ignored."""

from typing import Annotated, Any, Literal, Required

from pydantic import Field, TypeAdapter
from typing_extensions import TypedDict

from evaluations.api.submission import GenreKey, Submission
from evaluations.api.wire import validated
from venus.case import MAX_GROUP, MAX_NOTE, Group

StreamMode = Literal["values", "updates"]


class Exif(TypedDict, total=False):
    shutterSpeed: str | None
    iso: int | float | None
    fNumber: int | float | None
    focalLength: int | float | None
    cameraModel: str | None
    lensModel: str | None
    dateTimeOriginal: str | None
    flash: str | None


class Context(TypedDict, total=False):
    exif: Exif
    userNotes: Annotated[str, Field(max_length=MAX_NOTE)]
    custom: dict[str, Any]


class Evaluate(TypedDict, total=False):
    imageUrl: Required[str]
    genre: GenreKey
    context: Context
    mode: StreamMode


class EvaluateGroup(TypedDict, total=False):
    imageUrls: Required[Annotated[list[str], Field(min_length=2, max_length=MAX_GROUP)]]
    mode: Required[Group]
    genre: GenreKey
    context: Context
    includePerImage: bool
    streamMode: StreamMode


_SINGLE, _GROUP = TypeAdapter(Evaluate), TypeAdapter(EvaluateGroup)
_SUBMISSION = TypeAdapter(Submission)


def single(data: Any) -> tuple[Submission, StreamMode]:
    body = validated(_SINGLE, data, strict=True)
    return _submission(body, photos=[body["imageUrl"]]), body.get("mode", "values")


def group(data: Any) -> tuple[Submission, StreamMode]:
    body = validated(_GROUP, data, strict=True)
    submission = _submission(
        body,
        photos=body["imageUrls"],
        group=body["mode"],
        photo_notes=body.get("includePerImage", False),
    )
    return submission, body.get("streamMode", "values")


def context_of(submission: Submission) -> dict[str, Any]:
    """Core's `context` again, for the result."""
    return submission.context | ({"userNotes": submission.note} if submission.note else {})


def _submission(body: Evaluate | EvaluateGroup, **fields: Any) -> Submission:
    context = dict(body.get("context", {}))
    note = context.pop("userNotes", "")
    fields |= {"genre": body.get("genre"), "note": note, "context": context}
    return validated(_SUBMISSION, fields)
