"""What the end of a review, an editor's decision and a rating each teach."""

from functools import partial
from pathlib import PurePath
from typing import Any

from django.db import transaction
from django.utils import timezone

from evaluations.editors.models import Reason
from evaluations.editors.routing import queue_add
from evaluations.editors.selectors import blind_score, editors, open_items
from evaluations.learning.models import Example, House, Lesson, Rating
from evaluations.learning.selectors import evidence_of, most_instructive
from evaluations.learning.services.lessons import lessons_add, lessons_weigh
from evaluations.models import Review, VerdictVersion
from evaluations.states import State
from venus.errors import Refused
from venus.genres import GENRES
from venus.imaging.measurements import Measurements
from venus.learning import lessons
from venus.learning.evidence import Reading
from venus.learning.habits import traits_of
from venus.text import Phrase
from venus.verdict import Verdict

TEACHING_AT_ONCE = 5


@transaction.atomic
def review_learn(*, review: Review) -> None:
    """From each of the jury's verdicts, once."""
    example = _example(review)
    if example is None or review.batch:
        return
    for version in _versions(review):
        if version.author_id or version.number <= example.learned_through:
            continue
        verdict = version.verdict
        if verdict.appeal:
            drafts = lessons.from_appeal(verdict)
            lessons_add(example=example, source=Lesson.Source.APPEAL, drafts=drafts)
        elif not example.learned_through:
            # A later run repeats the turns of the first.
            lessons_weigh(review=review, borne_out=partial(lessons.borne_out_by_jury, verdict))
            drafts = lessons.from_contradictions(verdict)
            lessons_add(example=example, source=Lesson.Source.CONTRADICTION, drafts=drafts)
        example.learned_through, example.traits = version.number, traits_of(verdict)
        example.save(update_fields=["learned_through", "traits"])


@transaction.atomic
def decision_learn(
    *, review: Review, editor: Any, before: Verdict | None, after: Verdict, reason: str
) -> None:
    example = _example(review)
    if example is None:
        return
    blind = blind_score(review, editor)
    if blind and blind.total is not None:
        rating_record(review=review, by=editor, score=blind.total, blind=True)
    else:
        total = GENRES[after.genre].total(after.subtype, after.dimensions)
        rating_record(review=review, by=editor, score=total, blind=False)
    example.traits = traits_of(after)
    example.save(update_fields=["traits"])
    if before and not review.batch:
        lessons_weigh(review=review, borne_out=partial(lessons.borne_out_by_editor, before, after))
        name = example.photo.name
        private = [name, PurePath(name).stem, review.note]
        drafts = lessons.from_correction(before, after, reason, private=private)
        lessons_add(example=example, source=Lesson.Source.CORRECTION, drafts=drafts)


@transaction.atomic
def rating_record(*, review: Review, by: Any, score: float, blind: bool, name: str = "") -> None:
    """In place of the editor's earlier one, unless only that was blind. `name` is the contest's."""
    if not 0 <= score <= 10:
        raise Refused(Phrase("A score is from 0 to 10."))
    example = _example(review)
    if example is None or (not blind and example.ratings.filter(by=by, blind=True).exists()):
        return
    values = {"house_id": example.house_id, "score": score, "blind": blind, "at": timezone.now()}
    Rating.objects.update_or_create(example=example, by=by, defaults=values)
    house = House.objects.filter(pk=example.house_id)
    house.refit_soon()
    if name:
        house.update(name=name[:200])


def rating_withdraw(*, review: Review, by: Any) -> None:
    Rating.objects.filter(example__review=review, by=by).delete()


def teaching_queue(*, by: Any) -> int:
    """Puts the photos that would teach the site's taste most in the editors' queue. How many?"""
    waiting = open_items().filter(reason_keys__contains=Reason.TEACHES).count()
    fresh = Example.objects.filter(review__state=State.FINALIZED, review__queue_items=None)
    if editors().exclude(pk=by.pk).exists():
        fresh = fresh.exclude(review__owner=by)
    picks = most_instructive("", TEACHING_AT_ONCE - waiting, fresh)
    for review in Review.objects.filter(pk__in=picks):
        queue_add(review=review, reason=Reason.TEACHES, by=by)
    return len(picks)


def examples_complete(*, batch: str) -> None:
    """For entries whose process died just after their verdict was stored."""
    for review in Review.objects.filter(batch=batch, example=None, version__isnull=False):
        review_learn(review=review)


def _example(review: Review) -> Example | None:
    """Made on first need, and locked. None for a group, and before there is a verdict."""
    if review.group:
        return None
    same = Example.objects.filter(review=review)
    if example := same.select_for_update().first():
        return example
    if not (versions := _versions(review)):
        return None
    # Locked, so that a version which goes live now does not miss this entry.
    house, _ = House.objects.select_for_update().get_or_create(batch=review.batch)
    [photo] = review.photos
    reading = Reading.of(Measurements.model_validate(photo.measurements), versions[0].verdict)
    example, _ = Example.objects.get_or_create(
        review=review, defaults={"house": house, "photo": photo, "reading": reading.stored()}
    )
    if house.batch and house.live:
        same.update(house_score=house.live.taste.score(dict(evidence_of(same))[review.pk]))
    return example


def _versions(review: Review) -> list[VerdictVersion]:
    """Oldest first. Most reviews have only the one, which has been read already."""
    if review.version and review.version.number == 1:
        return [review.version]
    return list(review.versions.order_by("number"))
