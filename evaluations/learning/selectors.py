from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from evaluations.compiled import compiled
from evaluations.learning.models import Example, House, Lesson, Rating
from uploads.models import embedding_vector
from venus.learning import Evidence, Rated, Taste, teaching
from venus.learning.evidence import Reading
from venus.learning.fitting import consensus
from venus.learning.habits import RECENT_PHOTOS, Habit, habits_in
from venus.learning.lessons import Point
from venus.learning.memory import Memory

MOST_RATINGS = 2000
"""A fit takes the latest."""
MOST_CANDIDATES = 600
MOST_LESSONS = 1000


def live_taste(batch: str) -> Taste | None:
    return next((house.live.taste for house in _house(batch) if house.live), None)


@compiled
def _house(batch: str) -> QuerySet[House]:
    return House.objects.filter(batch=batch).select_related("live")


def house_scores(batch: str) -> dict[UUID, float]:
    """By review, under the contest's live taste. Empty while it has none."""
    scored = Example.objects.filter(house__batch=batch).values_list("pk", "house_score")
    return {review_id: score for review_id, score in scored if score is not None}


def evidence_of(examples: QuerySet[Example]) -> Iterator[tuple[UUID, Evidence]]:
    rows = examples.values_list("pk", "reading", "photo__embedding")
    for review_id, reading, embedding in rows.iterator():
        yield review_id, _evidence(reading, embedding)


def rated_photos(batch: str, *, earlier_than: datetime | None = None) -> list[Rated]:
    """One for each photo, however often it was reviewed or rated."""
    latest = Rating.objects.filter(house__batch=batch).order_by("-at", "-pk")[:MOST_RATINGS]
    ratings, evidence, last = defaultdict(list), {}, {}
    for sha256, reading, embedding, score, blind, at in latest.values_list(
        *("example__photo__sha256", "example__reading", "example__photo__embedding"),
        *("score", "blind", "at"),
    ):
        ratings[sha256].append((score, blind))
        if sha256 not in evidence:
            evidence[sha256], last[sha256] = _evidence(reading, embedding), at
    return [
        Rated(
            evidence[sha256],
            *consensus(ratings[sha256]),
            earlier=earlier_than is not None and last[sha256] <= earlier_than,
        )
        for sha256 in sorted(ratings)
    ]


def most_instructive(batch: str, count: int, among: QuerySet[Example] | None = None) -> list[UUID]:
    """The unrated reviews whose scores would teach the taste most, best first."""
    rated = Rating.objects.filter(house__batch=batch).values("example__photo")
    unrated = (Example.objects.all() if among is None else among).filter(house__batch=batch)
    # Ids are random, so the first few hundred are a fair sample.
    sample = dict(evidence_of(unrated.exclude(photo__in=rated).order_by("pk")[:MOST_CANDIDATES]))
    known = [rated.evidence for rated in rated_photos(batch)]
    ids = list(sample)
    return [ids[n] for n in teaching.most_instructive(known, list(sample.values()), count)]


def latest_lessons(lessons: QuerySet[Lesson]) -> QuerySet[Lesson]:
    with_photos = lessons.select_related("photo").defer("photo__measurements", "photo__metadata")
    return with_photos.order_by("-pinned", "-weighed_at", "-pk")[:MOST_LESSONS]


def memories_of(lessons: Iterable[Lesson]) -> dict[Lesson, Memory]:
    """One whose photo has no embedding is like nothing, and is left out."""
    return {
        lesson: Memory(point_of(lesson), lesson.text, embedding, lesson.weight_now, lesson.pinned)
        for lesson in lessons
        if (embedding := embedding_vector(lesson.photo.embedding)) is not None
    }


def point_of(lesson: Lesson) -> Point:
    return Point(lesson.genre, lesson.topic, lesson.direction)  # type: ignore[arg-type]


def recent_traits(owner_id: int) -> dict[UUID, list[str]]:
    """By review, newest first. A photo counts once, and a contest's entries not at all."""
    by_photo: dict[UUID, tuple[UUID, list[str]]] = {}
    for photo_id, review_id, traits in _latest_traits(owner_id):
        by_photo.setdefault(photo_id, (review_id, traits))
    return dict(list(by_photo.values())[:RECENT_PHOTOS])


@compiled
def _latest_traits(owner_id: int) -> QuerySet[Example, Any]:
    own = Example.objects.filter(review__owner=owner_id, review__batch="")
    latest = own.order_by("-review__created_at").values_list("photo_id", "pk", "traits")
    return latest[: 3 * RECENT_PHOTOS]


def habits_of(owner_id: int) -> list[Habit]:
    return habits_in(list(recent_traits(owner_id).values()))


def _evidence(reading: object, embedding: bytes | memoryview | None) -> Evidence:
    return Evidence(Reading.model_validate(reading), embedding_vector(embedding))
