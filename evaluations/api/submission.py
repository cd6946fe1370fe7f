import hashlib
import json
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from django.core.files.uploadedfile import UploadedFile
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    PlainValidator,
    WithJsonSchema,
    field_validator,
    model_validator,
)

from venus.case import MAX_GROUP, Depth, Group, check_request
from venus.genres import GENRES

MAX_CONTEXT = 8000
"""Characters of JSON. All of it goes into every prompt."""

if TYPE_CHECKING:
    GenreKey = str
else:
    GenreKey = Literal[*GENRES]


def _source(value: Any) -> Any:
    if not isinstance(value, str | UploadedFile):
        raise ValueError("Give a photo's id, a data: URL or an http(s) URL")
    return value


Source = Annotated[str | UploadedFile, PlainValidator(_source), WithJsonSchema({"type": "string"})]


class Submission(BaseModel):
    """A request for a review."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", revalidate_instances="always", use_attribute_docstrings=True
    )

    photos: Annotated[list[Source], Field(min_length=1, max_length=MAX_GROUP)]
    """Each is the id of a stored photo, a `data:` URL or an http(s) URL."""
    group: Group | None = None
    """Needed for more than one photo."""
    photo_notes: bool = False
    """In a group, also score and comment on each photo."""
    genre: GenreKey | None = None
    """Left out, the jury decides."""
    depth: Depth = "standard"
    note: str = ""
    """What the photographer was after."""
    context: dict[str, Any] = {}
    """More data for the jury, which takes it as unverified."""
    fresh: bool = False
    """Asks the jury again, even if the same request has a verdict."""

    @field_validator("context")
    @classmethod
    def _small(cls, context: dict[str, Any]) -> dict[str, Any]:
        text = json.dumps(context, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
        if len(text) > MAX_CONTEXT:
            raise ValueError(f"It has at most {MAX_CONTEXT:,} characters as JSON")
        return context

    @field_validator("note", "context")
    @classmethod
    def _storable(cls, value: Any) -> Any:
        if "\\u0000" in json.dumps(value).replace("\\\\", ""):
            raise ValueError("Text cannot hold the character U+0000")
        return value

    @model_validator(mode="after")
    def _possible(self) -> Self:
        """Before any photo is fetched or decoded."""
        note = self.note.replace("\r\n", "\n").strip()
        check_request(
            photos=len(self.photos), genre=None, group=self.group, note=note, language="en"
        )
        return self

    def fingerprint(self, language: str) -> str:
        """It blocks, as it reads the files. How the request was spelled makes no difference."""
        asked = [[_digest(source) for source in self.photos], self.options, language]
        return hashlib.sha256(json.dumps(asked, sort_keys=True).encode()).hexdigest()

    @property
    def options(self) -> dict[str, Any]:
        """For `review_start`."""
        return {name: value for name, value in self if name != "photos"}


def _digest(source: Source) -> str:
    digest = hashlib.sha256()
    for chunk in [source.encode()] if isinstance(source, str) else source.chunks():
        digest.update(chunk)
    return digest.hexdigest()
