"""Answers to the signals of the apps below this one."""

from django.db.models import QuerySet

from contests.models import UNJUDGED, Contest, Entry, Phase, Status
from evaluations.compiled import compiled
from uploads.models import Photo
from venus.brief import Brief
from venus.text import Phrase


def photo_lost(*, photo: Photo, **_: object) -> None:
    """Results that are final keep their ranks."""
    closed = (Phase.FINAL, Phase.RELEASED)
    Contest.objects.filter(files__photo=photo).exclude(phase__in=closed).update(registered=False)
    Entry.objects.filter(photo=photo).exclude(contest__phase__in=closed).update(
        status=Status.MISSING, reason=Phrase("Its photo was deleted."), **UNJUDGED
    )


def frozen_briefs(*, owner_id: int, **_: object) -> list[tuple[str, Brief]]:
    return [(contest.name, contest.brief) for contest in _frozen(owner_id)]


@compiled
def _frozen(owner_id: int) -> QuerySet[Contest]:
    return Contest.objects.filter(organizer=owner_id, frozen=True).order_by("-created_at")
