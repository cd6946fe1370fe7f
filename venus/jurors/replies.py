"""The JSON that models write. It is terse, since time is output tokens, and evidence comes before
each score, so that the score follows from it. Keys come from the genre registry."""

from functools import cache, lru_cache
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    create_model,
    model_validator,
)
from pydantic.json_schema import GenerateJsonSchema

from venus.genres import GENRES
from venus.jurors.reading import one_line
from venus.region import Fraction, Region
from venus.statements import Decision, Fault, Score, Tool

MAX_CHALLENGES = 3
MAX_FIXES = 8


class Reply(BaseModel):
    """Stray keys beside the asked ones are harmless, and are dropped."""

    model_config = ConfigDict(json_schema_serialization_defaults_required=True)


class Keyed(Reply):
    """An object with one key for each target: an unknown or a missing one is an error."""

    model_config = ConfigDict(extra="forbid")


def _words(most: int) -> AfterValidator:
    def check(text: str) -> str:
        if not 0 < len(line := one_line(text)) <= most:
            raise ValueError(f"write between 1 and {most} characters")
        if not any(character.isalpha() for character in line):
            raise ValueError("write words in place of the placeholder")
        return line

    return AfterValidator(check)


def _key(value: Any) -> Any:
    return value.strip().lower().replace(" ", "_") if isinstance(value, str) else value


def _no_fault(value: Any) -> Any:
    return None if value in ("", "none", "null") else value


def _not_a_boolean(value: Any) -> Any:
    return None if isinstance(value, bool) else value


def _one_of(*keys: str) -> Any:
    return Annotated[Literal[keys], BeforeValidator(_key)]


Number = Annotated[Score, BeforeValidator(_not_a_boolean)]
Line = Annotated[str, _words(500)]
Paragraph = Annotated[str, _words(2000)]


class Row(Reply):
    """Prompts ask for its values alone, as a list, which saves a fifth of a turn's time. A schema
    cannot describe that, so the object is read too."""

    @model_validator(mode="before")
    @classmethod
    def _name_the_values(cls, data: Any) -> Any:
        if not isinstance(data, list) or not data:
            return data
        *values, score = data
        names = [name for name, field in cls.model_fields.items() if field.is_required()][:-1]
        rest = {"box" if isinstance(v, list) else "fault": v for v in values[len(names) :] if v}
        return dict(zip(names, values, strict=False)) | rest | {"score": score}


class Mark(Row):
    seen: Line
    box: list[float] | None = None
    fault: Annotated[Fault | None, BeforeValidator(_no_fault), BeforeValidator(_key)] = None
    score: Number


class LookReply(Reply):
    why: Line
    tool: Annotated[Tool, BeforeValidator(_key)]
    box: list[float] | None = None
    photo: int = 1


def region_of(box: list[float] | None) -> Region:
    """A box that makes no sense points at the whole frame rather than at a wrong part."""
    if box is None or len(box) != 4:
        return Region()
    scale = 1 if max(box) <= 1 else 100
    left, top, right, bottom = (edge / scale for edge in box)
    if not (0 <= left < right <= 1 and 0 <= top < bottom <= 1):
        return Region()
    return Region(x=left, y=top, width=round(right - left, 4), height=round(bottom - top, 4))


class Answer(Row):
    why: Line
    score: Number


class Ruling(Row):
    why: Line
    ruling: Annotated[Decision, BeforeValidator(_key)]
    score: Number


class Note(Row):
    comment: Line
    score: Number


class ProseReply(Reply):
    text: Paragraph


class VerificationReply(Reply):
    absent: list[int]


class EditReply(Reply):
    crop: list[float] | None = None
    rotate: float | None = None
    exposure: float | None = None
    contrast: int | None = None
    temperature: int | None = None


class AdviceReply(Reply):
    fixes: Annotated[list[Line], Field(min_length=1, max_length=MAX_FIXES)]
    edit: EditReply | None = None


@cache
def genre_reply() -> type[Reply]:
    return _model("GenreReply", genre=_one_of(*GENRES), confidence=Fraction)


@cache
def proposal_reply(genre: str, targets: tuple[str, ...], photos: int) -> type[Reply]:
    marks = _keyed(targets, _mark(genre, targets, photos))
    return _model("ProposalReply", marks=marks, subtype=_subtype(genre), lobbied=(bool, False))


@lru_cache(512)
def correction_reply(genre: str, targets: tuple[str, ...], photos: int) -> type[Reply]:
    return _model("CorrectionReply", marks=_keyed(targets, _mark(genre, targets, photos)))


@cache
def objection_reply(genre: str, targets: tuple[str, ...], photos: int) -> type[Reply]:
    return _model(
        "ObjectionReply",
        challenges=_challenges(genre, targets, photos),
        absent=(list[_one_of(*targets)], []),  # type: ignore[misc]
        subtype=(_subtype(genre) | None, None),
    )


@cache
def defense_reply(genre: str, targets: tuple[str, ...], photos: int) -> type[Reply]:
    return _model("DefenseReply", challenges=_challenges(genre, targets, photos), accepts=bool)


@lru_cache(512)
def revision_reply(challenged: tuple[str, ...]) -> type[Reply]:
    return _model("RevisionReply", answers=_keyed(challenged, Answer))


@lru_cache(512)
def arbitration_reply(genre: str, challenged: tuple[str, ...]) -> type[Reply]:
    rulings = _keyed(challenged, Ruling)
    return _model("ArbitrationReply", rulings=rulings, subtype=(_subtype(genre) | None, None))


@lru_cache(512)
def position_reply(targets: tuple[str, ...]) -> type[Reply]:
    return _model("PositionReply", why=Line, scores=_keyed(targets, Number))


@lru_cache(512)
def weighing_reply(criteria: tuple[str, ...]) -> type[Reply]:
    return _model("WeighingReply", marks=_keyed(criteria, Answer), breaches=(list[int], []))


@cache
def notes_reply(photos: tuple[str, ...]) -> type[Reply]:
    return _model("NotesReply", photos=_keyed(photos, Note))


@lru_cache(512)
def look_or(shape: type[Reply], photos: int) -> type[Reply]:
    """A schema's root must be one object, so the two choices are its keys."""
    look = _model("Look", LookReply, photo=(Annotated[int, Field(ge=1, le=photos)], 1))
    return _model("Step", _Step, look=(look | None, None), answer=(shape | None, None))


class _Step(Reply):
    @model_validator(mode="before")
    @classmethod
    def _answer_unless_a_look(cls, data: dict[str, Any]) -> dict[str, Any]:
        return data if data.get("look") or data.get("answer") else {"answer": data}


@lru_cache(512)
def schema_of(shape: type[Reply]) -> dict[str, Any]:
    """In the strict form that endpoints ask for: every key required, no others, no defaults."""
    return shape.model_json_schema(mode="serialization", schema_generator=_StrictSchema)


class _StrictSchema(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def default_schema(self, schema: Any) -> dict[str, Any]:
        return self.generate_inner(schema["schema"])

    def model_schema(self, schema: Any) -> dict[str, Any]:
        return super().model_schema(schema) | {"additionalProperties": False}


def _model(name: str, base: type[Reply] = Reply, /, **fields: Any) -> type[Reply]:
    return create_model(name, __base__=base, **fields)


def _keyed(targets: tuple[str, ...], value: Any) -> type[Reply]:
    return _model("ByTarget", Keyed, **dict.fromkeys(targets, value))


def _subtype(genre: str) -> Any:
    return _one_of(*GENRES[genre].subtypes)


def _mark(genre: str, targets: tuple[str, ...], photos: int, **fields: Any) -> type[Reply]:
    """In a group, a mark also names whichever of dimension and photo its target does not."""
    dimensions = tuple(GENRES[genre].dimensions)
    if targets[0] not in dimensions:
        fields["dimension"] = _one_of(*dimensions)
    elif photos > 1:
        fields["photo"] = Annotated[int, Field(ge=1, le=photos)]
    if not fields:
        return Mark
    # Constrained decoding follows the order of the keys, and these must come before the score.
    return create_model("GroupMark", __base__=(Mark, _model("Lead", **fields)))


def _challenges(genre: str, targets: tuple[str, ...], photos: int) -> Any:
    challenge = _mark(genre, targets, photos, target=_one_of(*targets))
    return Annotated[
        list[challenge],  # type: ignore[valid-type]
        Field(max_length=len(targets)),
        AfterValidator(_each_target_once),
    ]


def _each_target_once(challenges: list[Any]) -> list[Any]:
    if len({challenge.target for challenge in challenges}) < len(challenges):
        raise ValueError("challenge each target at most once")
    return challenges
