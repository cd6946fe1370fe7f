"""A lesson's life: learned, merged, weighed, edited and dropped."""

from collections.abc import Callable, Iterable

from django.db import transaction
from django.utils import timezone

from evaluations.learning.models import Example, Lesson, Use
from evaluations.learning.selectors import latest_lessons, memories_of, point_of
from evaluations.models import Review
from venus.learning.lessons import Draft, Point, check_lesson
from venus.learning.memory import DROPPED_BELOW, MOST_WEIGHT, are_twins, reweighed
from venus.text import say


def lessons_add(*, example: Example, source: Lesson.Source, drafts: Iterable[Draft]) -> None:
    for draft in drafts:
        lesson = Lesson.objects.create(
            review_id=example.pk,
            photo_id=example.photo_id,
            source=source,
            genre=draft.point.genre,
            topic=draft.point.topic,
            direction=draft.point.direction,
            text=say(draft.text, example.review.language),
        )
        _merge(lesson)


@transaction.atomic
def lesson_update(
    *,
    lesson: Lesson,
    text: str | None = None,
    approved: bool | None = None,
    pinned: bool | None = None,
) -> None:
    """An editor's changes. Sharing a lesson may merge it with a shared twin."""
    for stored in Lesson.objects.select_for_update().filter(pk=lesson.pk):
        newly_shared = approved and not stored.approved
        _reweigh(stored, stored.weight_now)
        stored.text = stored.text if text is None else " ".join(text.split())
        stored.approved = stored.approved if approved is None else approved
        stored.pinned = stored.pinned if pinned is None else pinned
        check_lesson(stored.text, shared=stored.approved)
        stored.save()
        if newly_shared:
            _merge(stored)


def lessons_weigh(*, review: Review, borne_out: Callable[[Point], bool | None]) -> None:
    """Those that the review used. Each use counts once."""
    for use in Use.objects.filter(review=review, borne_out=None).select_related("lesson"):
        lesson = use.lesson
        use.borne_out = borne_out(point_of(lesson))
        if use.borne_out is None:
            continue
        use.save(update_fields=["borne_out"])
        if use.borne_out or not lesson.pinned:
            _reweigh(lesson, reweighed(lesson.weight_now, borne_out=use.borne_out))
            lesson.save(update_fields=["weight", "weighed_at"])
        if lesson.weight < DROPPED_BELOW and not lesson.pinned:
            lesson.delete()


def lessons_drop_faded() -> None:
    fading = Lesson.objects.filter(pinned=False)
    for lesson in fading.only("pinned", "weight", "weighed_at"):
        if lesson.weight_now < DROPPED_BELOW:
            fading.filter(pk=lesson.pk, weighed_at=lesson.weighed_at).delete()


def _reweigh(lesson: Lesson, weight: float) -> None:
    lesson.weight, lesson.weighed_at = weight, timezone.now()


def _merge(lesson: Lesson) -> None:
    """Only with lessons that have the same readers, so a merge never shares anything."""
    peers = Lesson.objects.filter(approved=lesson.approved, topic=lesson.topic)
    if not lesson.approved:
        peers = peers.filter(review__owner_id=lesson.review.owner_id)
    memories = memories_of(latest_lessons(peers))
    if lesson not in memories:
        return
    twins = [other for other, memory in memories.items() if are_twins(memory, memories[lesson])]
    kept = next((twin for twin in twins if twin.pinned), lesson)
    merged = [twin for twin in twins if twin != kept and not twin.pinned]
    if merged:
        _reweigh(kept, min(sum(twin.weight_now for twin in [kept, *merged]), MOST_WEIGHT))
        kept.save(update_fields=["weight", "weighed_at"])
        Lesson.objects.filter(pk__in=[twin.pk for twin in merged]).delete()
