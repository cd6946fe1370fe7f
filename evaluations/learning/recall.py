"""What the jury remembers when it takes up a review."""

from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet

from evaluations.compiled import compiled
from evaluations.learning.models import Lesson, Use
from evaluations.learning.selectors import habits_of, latest_lessons, live_taste, memories_of
from evaluations.models import Review
from evaluations.selectors import review_entries
from venus import case
from venus.imaging import Picture
from venus.jurors.builtin.debate import name_genre
from venus.learning.memory import recall


def recall_for(review: Review, pictures: Sequence[Picture]) -> dict[str, Any]:
    """The fields of `Case` that come from earlier reviews."""
    taste = live_taste(review.batch)
    if review.batch:
        # A contest holds all its entries to one scale, whenever each is judged.
        return {"taste": taste}
    # The built-in judge reads no lessons.
    lessons = _lessons(review, pictures) if settings.VENUS_ENGINE.uses_models else []
    return {
        "taste": taste,
        "lessons": tuple(case.Lesson(id=str(lesson.pk), text=lesson.text) for lesson in lessons),
        "habits": tuple(habit.text for habit in habits_of(review.owner_id)),
    }


def _allowed(owner_id: int) -> QuerySet[Lesson]:
    return Lesson.objects.filter(Q(approved=True) | Q(review__owner=owner_id))


@compiled
def _latest_allowed(owner_id: int) -> QuerySet[Lesson]:
    return latest_lessons(_allowed(owner_id))


def _lessons(review: Review, pictures: Sequence[Picture]) -> list[Lesson]:
    # A review that goes on from stored turns keeps the lessons that those turns were given.
    if review_entries(review.pk):
        return list(_allowed(review.owner_id).filter(uses__review=review).order_by("uses__pk"))
    memories = memories_of(_latest_allowed(review.owner_id))
    embeddings = [picture.embedding for picture in pictures if picture.embedding is not None]
    if not (memories and embeddings):
        return []
    genre = review.genre or name_genre(pictures).genre
    known = list(memories)
    lessons = [known[index] for index in recall(list(memories.values()), embeddings, genre)]
    with transaction.atomic():
        # An editor may have deleted one meanwhile.
        kept = set(Lesson.objects.filter(pk__in=[x.pk for x in lessons]).select_for_update())
        lessons = [lesson for lesson in lessons if lesson in kept]
        Use.objects.filter(review=review).delete()
        Use.objects.bulk_create(Use(lesson=lesson, review=review) for lesson in lessons)
    return lessons
