from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, Protocol, get_args

from venus.brief import MAX_BRIEF, Brief
from venus.errors import Refused
from venus.genres import GENRES
from venus.imaging import Picture
from venus.imaging.tools import Tools
from venus.record import Record
from venus.statements import Finding
from venus.text import LANGUAGES, Phrase

if TYPE_CHECKING:
    from venus.verdict import Verdict

Depth = Literal["quick", "standard", "panel", "auto"]
Group = Literal["joint", "compare"]

MAX_GROUP = 10
MAX_NOTE = 2000


def check_request(
    *,
    photos: int,
    genre: str | None,
    group: str | None,
    note: str,
    language: str,
    depth: str = "standard",
) -> None:
    """Refuses what no jury could take, before any photo is read."""
    if genre is not None and genre not in GENRES:
        raise _not_one_of(genre, GENRES)
    if group is not None and group not in get_args(Group):
        raise _not_one_of(group, get_args(Group))
    if depth not in get_args(Depth):
        raise _not_one_of(depth, get_args(Depth))
    if group is None and photos != 1:
        raise Refused(
            Phrase("Choose one photo, or say whether these are a series or a comparison.")
        )
    if group is not None and not 2 <= photos <= MAX_GROUP:
        message = Phrase(
            "A group has 2 to {most} photos, not {count}.", most=MAX_GROUP, count=photos
        )
        raise Refused(message)
    if len(note) > MAX_NOTE:
        raise Refused(Phrase("A note has at most {most:,} characters.", most=MAX_NOTE))
    if language not in LANGUAGES:
        raise _not_one_of(language, LANGUAGES)


def check_brief(*, words: str, group: str | None = None) -> None:
    if group == "compare":
        raise Refused(Phrase("A comparison takes no brief. Review each photo against it."))
    if len(words) > MAX_BRIEF:
        raise Refused(Phrase("A brief has at most {most:,} characters.", most=MAX_BRIEF))


def check_appeal(*, group: str | None, grounds: str) -> None:
    if group == "compare":
        raise Refused(Phrase("A comparison has no total to appeal against. Ask an editor instead."))
    if not grounds.strip():
        raise Refused(Phrase("Say what you intended, or what the jury missed."))
    if len(grounds) > MAX_NOTE:
        raise Refused(Phrase("An appeal has at most {most:,} characters.", most=MAX_NOTE))


def _not_one_of(value: str, options: Iterable[str]) -> Refused:
    return Refused(
        Phrase("“{value}” is not one of: {options}.", value=str(value), options=", ".join(options))
    )


class Lesson(Record):
    id: str
    text: str


class Taste(Protocol):
    def house_score(self, picture: Picture, verdict: "Verdict") -> float | None: ...


@dataclass(frozen=True, kw_only=True)
class Case:
    """What is put before the jury."""

    pictures: tuple[Picture, ...]
    genre: str | None = None
    depth: Depth = "standard"
    group: Group | None = None
    photo_notes: bool = False
    """In a group, also score and comment on each photo."""
    backward: bool = False
    """The photos are in the reverse of the photographer's order."""
    note: str = ""
    context: dict[str, object] = field(default_factory=dict)
    """More JSON data from the caller. Like the note, models get it as untrusted."""
    remarks: tuple[str, ...] = ()
    """Why an editor sent the review back. Each makes every turn a new one."""
    language: str = "en"
    brief: Brief | None = None
    lessons: tuple[Lesson, ...] = ()
    """Corrections of earlier verdicts on similar photos, for the jurors who score."""
    habits: tuple[str, ...] = ()
    """The photographer's recurring strengths and weaknesses. Only the advice takes them up."""
    taste: Taste | None = None
    tools: Tools = field(default_factory=Tools, compare=False, repr=False)
    exhibits: list[Any] = field(default_factory=list, init=False, compare=False, repr=False)
    """What each call to a model begins with. The first call fills it in."""

    def __post_init__(self) -> None:
        check_request(
            photos=len(self.pictures),
            genre=self.genre,
            group=self.group,
            note=self.note,
            language=self.language,
            depth=self.depth,
        )
        if self.brief:
            check_brief(words=self.brief.words, group=self.group)

    def targets(self, genre: str) -> list[str]:
        """What gets a score: the genre's dimensions or, in a comparison, the photos."""
        if self.group == "compare":
            return [photo_target(index) for index in range(len(self.pictures))]
        return list(GENRES[genre].dimensions)

    def target_of(self, finding: Finding) -> str:
        return photo_target(finding.photo) if self.group == "compare" else finding.dimension


class NoPhoto(Case):
    """For a flow that is about words alone."""

    def __post_init__(self) -> None:
        check_request(photos=1, genre=None, group=None, note="", language=self.language)


def photo_target(index: int) -> str:
    return f"photo_{index + 1}"


def photo_index(target: str) -> int:
    return int(target.removeprefix("photo_")) - 1


def target_name(genre: str, target: str) -> str:
    """A dimension's label or, in a comparison, a photo's."""
    label = GENRES[genre].dimensions.get(target)
    return label or Phrase("Photo {number}", number=photo_index(target) + 1)
