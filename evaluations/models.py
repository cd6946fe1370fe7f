import uuid
from functools import cached_property
from typing import Any

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from evaluations.compiled import compiled
from evaluations.states import JUDGED, OPEN, STOPPED, State
from uploads.models import Photo
from venus.brief import Brief
from venus.statements import Fix
from venus.text import load_text
from venus.transcript import Incident, Turn
from venus.verdict import Verdict


class Reviews(models.Manager["Review"]):
    def awaiting_fixes(self) -> models.QuerySet["Review"]:
        """Edits are tried for a jury's verdict on one photo, but not in culling or contests."""
        untried = self.filter(fixes__isnull=True, group="", batch="").exclude(depth="quick")
        return untried.filter(versions__isnull=False, versions__author=None)


class Review(models.Model):
    """One run of a flow over a photo or a group. Only `evaluations.services` changes it."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="reviews", db_index=False
    )
    group = models.CharField(max_length=16, blank=True)
    photo_notes = models.BooleanField(default=False)
    genre = models.CharField(max_length=32, blank=True)
    """As asked for. Blank leaves it to the jury."""
    depth = models.CharField(max_length=16)
    language = models.CharField(max_length=16)
    note = models.TextField(blank=True)
    context = models.JSONField(default=dict, blank=True)
    brief = models.JSONField(null=True, blank=True)
    """A `venus.brief.Brief`: given, or drafted from `brief_words` when the review first runs."""
    brief_words = models.TextField(blank=True)
    batch = models.CharField(max_length=64, blank=True, db_index=True)
    """Names the contest that it is part of. Blank for an ordinary review."""
    request_key = models.CharField(max_length=64, db_index=True)
    """The same for identical requests to the same jury."""

    state = models.CharField(max_length=16, choices=State, default=State.SUBMITTED)
    run = models.PositiveIntegerField(default=1)
    """Goes up each time it is queued again. Whatever an earlier run still reports is ignored."""
    claim = models.UUIDField(null=True, blank=True)
    """Names who took the run up last. A worker that was given up for dead can write no more."""
    failure = models.JSONField(null=True, blank=True)
    version = models.OneToOneField(
        "VerdictVersion", models.SET_NULL, null=True, blank=True, related_name="+"
    )
    """The latest. It stands while an appeal is heard."""
    appealing = models.BooleanField(default=False)
    grounds = models.TextField(blank=True)
    """Of the latest appeal."""
    fixes = models.JSONField(null=True, blank=True)
    """The edits that were tried and helped, as `Fix` data. None until they have been tried."""

    created_at = models.DateTimeField(default=timezone.now)
    queued_at = models.DateTimeField(default=timezone.now)
    changed_at = models.DateTimeField(default=timezone.now)

    objects = Reviews()

    class Meta:
        indexes = [
            models.Index(fields=["owner", "batch", "-created_at"], name="review_history"),
            models.Index(fields=["state", "changed_at"], name="review_waiting"),
        ]

    def __str__(self) -> str:
        return str(self.pk)

    def get_absolute_url(self) -> str:
        return reverse("review", args=[self.pk])

    @cached_property
    def photos(self) -> list[Photo]:
        """In order. `selectors.with_photos` fetches them for many reviews at once."""
        return [frame.photo for frame in self.frames.all()]

    @property
    def held_to(self) -> Brief | None:
        return Brief.model_validate(self.brief) if self.brief else None

    @property
    def verdict(self) -> Verdict | None:
        return self.version.verdict if self.version else None

    @property
    def is_open(self) -> bool:
        return self.state in OPEN

    @property
    def is_judged(self) -> bool:
        return self.state in JUDGED

    @property
    def is_stopped(self) -> bool:
        return self.state in STOPPED

    @property
    def may_appeal(self) -> bool:
        """Once, so that nobody can ask until the score suits, and never over a person's word."""
        version = self.version if self.is_judged and not self.batch else None
        if version is None or version.author_id or self.group == "compare":
            return False
        return version.verdict.appeal is None

    @property
    def awaits_fixes(self) -> bool:
        return bool(_awaiting_fixes(self.pk))

    @property
    def jury_version(self) -> "VerdictVersion | None":
        """The latest that no editor wrote."""
        if self.version is None or self.version.author_id is None:
            return self.version
        return self.versions.filter(author=None).last()

    @cached_property
    def tried_fixes(self) -> list[Fix]:
        return [Fix.model_validate(fix) for fix in self.fixes or []]

    @property
    def failure_message(self) -> str:
        return load_text(self.failure or "")


@compiled
def _awaiting_fixes(review_id: uuid.UUID) -> models.QuerySet[Review, Any]:
    return Review.objects.awaiting_fixes().filter(pk=review_id).values_list("run")[:1]


class Frame(models.Model):
    """A photo's place in a review."""

    review = models.ForeignKey(Review, models.CASCADE, related_name="frames", db_index=False)
    photo = models.ForeignKey(Photo, models.RESTRICT, related_name="frames")
    position = models.PositiveSmallIntegerField()

    class Meta:
        ordering = ["position"]
        constraints = [
            models.UniqueConstraint(fields=["review", "position"], name="one_photo_to_a_position")
        ]

    def __str__(self) -> str:
        return f"{self.review_id} #{self.position + 1}"


class AppendOnly(models.Model):
    """Part of the audit trail: written once, and removed only with its review."""

    at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True
        ordering = ["pk"]

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise TypeError(f"A {self._meta.verbose_name} is never changed. Append another.")
        super().save(*args, **kwargs)


class StateChange(AppendOnly):
    review = models.ForeignKey(Review, models.CASCADE, related_name="changes")
    state = models.CharField(max_length=16, choices=State)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    """None for Venus itself."""
    why = models.JSONField()
    """Text, as `venus.text.dump_text` writes it."""

    def __str__(self) -> str:
        return f"{self.state}: {load_text(self.why)}"


class TranscriptEntry(AppendOnly):
    class Kind(models.TextChoices):
        TURN = "turn"
        INCIDENT = "incident"

    review = models.ForeignKey(Review, models.CASCADE, related_name="entries")
    run = models.PositiveIntegerField()
    kind = models.CharField(max_length=16, choices=Kind)
    data = models.JSONField()

    def __str__(self) -> str:
        return f"{self.kind} {self.record.slot.id}"

    @cached_property
    def record(self) -> Turn | Incident:
        return (Turn if self.kind == self.Kind.TURN else Incident).model_validate(self.data)


class VerdictVersion(AppendOnly):
    review = models.ForeignKey(Review, models.CASCADE, related_name="versions", db_index=False)
    number = models.PositiveIntegerField()
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.RESTRICT, null=True, related_name="+"
    )
    """None for the jury."""
    data = models.JSONField()
    seconds = models.FloatField()
    """Since the review was queued."""

    # Copied from the verdict, so that lists and sums need not read it.
    genre = models.CharField(max_length=32)
    total = models.FloatField(null=True)
    confidence = models.FloatField()
    degraded = models.BooleanField()
    cost = models.FloatField(null=True)

    class Meta(AppendOnly.Meta):
        constraints = [
            models.UniqueConstraint(fields=["review", "number"], name="one_version_to_a_number")
        ]

    def __str__(self) -> str:
        return f"{self.review_id} v{self.number}"

    @cached_property
    def verdict(self) -> Verdict:
        return Verdict.model_validate(self.data)


class Spending(models.Model):
    """What one user's reviews cost on one day (UTC). Deleting a review gives nothing back."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    day = models.DateField()
    cost = models.FloatField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["day", "user"], name="one_sum_to_a_day")]

    def __str__(self) -> str:
        return f"{self.day}: ${self.cost:.4f}"
