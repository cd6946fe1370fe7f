"""All that is one user's, as a ZIP that is written while it is read."""

import json
from collections.abc import Generator, Iterable, Iterator
from io import RawIOBase
from itertools import chain
from typing import Any, TypeVar
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import Model, QuerySet
from django.utils import timezone

from contests import exports
from contests.models import Contest, Score
from evaluations.editors.models import Act, BlindScore
from evaluations.learning.models import Lesson, Rating
from evaluations.library.exports import selection_sheet
from evaluations.library.selectors import cards_of
from evaluations.models import Review, Spending
from evaluations.selectors import reviews_owned_by
from evaluations.sharing.models import Share
from uploads.models import Photo
from uploads.storage import Missing, storage
from venus.record import Record
from venus.text import Phrase, load_text, say
from venus_site.accounts.models import User

M = TypeVar("M", bound=Model)
File = tuple[str, Iterable[bytes]]

_AT_ONCE = 100
_CONTENTS = [
    Phrase("account.json: your account, and what your reviews cost each day."),
    Phrase("reviews.csv: a row for each review in your History."),
    Phrase("reviews/: each review, with its verdicts, transcript and shared link."),
    Phrase("photos/: each photo as you uploaded it, with what was measured in it."),
    Phrase("contests/: each contest that you organize, with its entries, scores and record."),
    Phrase("editing.json: the scores and decisions that you gave as an editor."),
]


class _Outlet(RawIOBase):
    """It cannot seek, so `ZipFile` never goes back to what has been sent."""

    def __init__(self) -> None:
        self._held = bytearray()

    def write(self, data: Any) -> int:
        self._held += data
        return len(data)

    def drain(self) -> bytes:
        data, self._held = bytes(self._held), bytearray()
        return data


def account_zip(user: User, *, origin: str, language: str) -> Generator[bytes, None, None]:
    outlet, now = _Outlet(), timezone.now().timetuple()[:6]
    with ZipFile(outlet, "w") as archive:
        for name, chunks in _Export(user, origin, language).files():
            member = ZipInfo(name, now)
            is_text = name.endswith((".json", ".csv", ".txt"))
            member.compress_type = ZIP_DEFLATED if is_text else ZIP_STORED
            member.external_attr = 0o644 << 16
            with archive.open(member, "w") as file:
                for chunk in chunks:
                    file.write(chunk)
                    yield outlet.drain()
    yield outlet.drain()


class _Export:
    """It names no other user, but for a contest's editors, whom its organizer chose."""

    def __init__(self, user: User, origin: str, language: str) -> None:
        self._user, self._origin, self._language = user, origin, language
        self._missing: list[str] = []

    def files(self) -> Iterator[File]:
        user = self._user
        yield _json("account.json", self._account())
        yield _json("editing.json", self._editing())
        yield "reviews.csv", [selection_sheet(cards_of(user.pk).order_by("pk"), self._origin)]
        reviews = reviews_owned_by(user.pk).select_related("share", "card__earlier")
        for review in _each(reviews.prefetch_related("changes", "versions", "entries")):
            yield _json(f"reviews/{review.pk}.json", self._review(review))
        for contest in _each(Contest.objects.filter(organizer=user)):
            yield from self._contest(contest)
        for photo in _each(Photo.objects.filter(owner=user)):
            yield from self._photo(photo)
        lines = [say(line, self._language) for line in [*_CONTENTS, *self._missing]]
        yield "README.txt", ["".join(f"{line}\n" for line in lines).encode()]

    def _account(self) -> dict[str, Any]:
        user = self._user
        return _fields(
            user, "email", "date_joined", "last_login", "language", "is_owner", "is_editor"
        ) | {
            "api_tokens": list(user.tokens.values("ending", "created_at")),
            "spending": list(Spending.objects.filter(user=user).values("day", "cost")),
        }

    def _editing(self) -> dict[str, Any]:
        user = self._user
        blind = BlindScore.objects.filter(editor=user)
        scores = Score.objects.filter(by=user)
        return {
            "blind_scores": list(blind.values("review", "at", "genre", "scores", "total")),
            "ratings": list(Rating.objects.filter(by=user).values("example", "at", "score")),
            "decisions": [
                _fields(act, "review_id", "at", "kind") | {"why": self._said(act.why)}
                for act in Act.objects.filter(by=user)
            ],
            "contest_scores": list(
                scores.values("entry__contest__name", "entry", "at", "value", "recused")
            ),
        }

    def _review(self, review: Review) -> dict[str, Any]:
        share: Share | None = getattr(review, "share", None)
        earlier = getattr(getattr(review, "card", None), "earlier", None)
        asked = ("group", "genre", "depth", "language", "note", "context", "brief", "brief_words")
        return _fields(review, "id", "created_at", "state", *asked, "grounds") | {
            "photos": [{"id": photo.pk, "name": photo.name} for photo in review.photos],
            "contest": review.batch or None,
            "retake_of": earlier.review_id if earlier else None,
            "states": [
                _fields(change, "at", "state") | {"why": self._said(change.why)}
                for change in review.changes.all()
            ],
            "verdicts": [
                _fields(version, "number", "at")
                | {"by": "editor" if version.author_id else "jury"}
                | self._dump(version.verdict, exclude={"transcript"})
                for version in review.versions.all()
            ],
            "tried_edits": [self._dump(fix) for fix in review.tried_fixes],
            "transcript": [self._dump(entry.record) for entry in review.entries.all()],
            "lessons": list(Lesson.objects.filter(review=review).values("source", "text")),
            "share": share
            and _fields(share, "title", "words", "camera", "indexed", "expires_at")
            | {"link": self._origin + share.get_absolute_url()},
        }

    def _contest(self, contest: Contest) -> Iterator[File]:
        folder, language = f"contests/{contest.pk}", self._language
        scores = Score.objects.filter(entry__contest=contest)
        entries = contest.entries.order_by("position")
        listed = ("id", "file", "title", "entrant", "category", "status", "photo", "review")
        about = _fields(contest, "name", "created_at", "phase", "shortlist", "cap", "spent") | {
            "brief": self._dump(contest.brief),
            "entries": list(entries.values(*listed)),
            # Until then the organizer may be scoring too, and must not see the others'.
            "scores": list(scores.values("entry", "value", "recused")) if contest.is_closed else [],
        }
        yield _json(f"{folder}/contest.json", about)
        yield f"{folder}/ranking.csv", [exports.ranked_sheet(contest, language=language)]
        yield f"{folder}/record.csv", [exports.record_sheet(contest, language=language)]

    def _photo(self, photo: Photo) -> Iterator[File]:
        folder = f"photos/{photo.pk}"
        kept = ("name", "sha256", "size", "created_at", "metadata", "measurements")
        yield _json(f"{folder}.json", _fields(photo, *kept))
        chunks = storage().chunks(photo.original_key)
        try:
            first = next(chunks)
        except Missing:
            self._missing.append(Phrase("{name} is missing from storage.", name=photo.name))
        else:
            yield f"{folder}/{_file_name(photo.name)}", chain([first], chunks)

    def _dump(self, record: Record, **options: Any) -> dict[str, Any]:
        return record.model_dump(mode="json", context={"language": self._language}, **options)

    def _said(self, stored: Any) -> str:
        return say(load_text(stored), self._language)


def _each(rows: QuerySet[M]) -> Iterator[M]:
    """A few at a time, with no cursor held open for as long as a slow download takes."""
    keys = list(rows.values_list("pk", flat=True))
    for start in range(0, len(keys), _AT_ONCE):
        yield from rows.filter(pk__in=keys[start : start + _AT_ONCE])


def _file_name(name: str) -> str:
    return name if name.strip(".") else "original"


def _fields(row: Model, *names: str) -> dict[str, Any]:
    return {name: getattr(row, name) for name in names}


def _json(name: str, data: object) -> File:
    text = json.dumps(data, cls=DjangoJSONEncoder, ensure_ascii=False, indent=1)
    return name, [text.encode(errors="backslashreplace")]
