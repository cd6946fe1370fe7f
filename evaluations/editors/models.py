from datetime import timedelta

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from evaluations.models import AppendOnly, Review, VerdictVersion
from venus.text import load_text

CLAIM_LIFE = timedelta(minutes=10)


class Reason(models.TextChoices):
    """Why a review is in the queue. Editors see it before they score, so it has no numbers."""

    DOUBTFUL = "doubtful", _("Low confidence")
    SPLIT = "split", _("Lasting disagreement")
    DEGRADED = "degraded", _("Degraded run")
    APPEALED = "appealed", _("Appealed")
    ASKED = "asked", _("Photographer asked")
    SENT_BACK = "sent_back", _("Sent back")
    AUDIT = "audit", _("Random audit")
    TEACHES = "teaches", _("Would teach the jury")


SPOT_CHECKS = {Reason.AUDIT, Reason.TEACHES}
"""Nothing is known to be wrong, so the verdict is final meanwhile."""


class QueueItem(models.Model):
    """One stay of a review in the queue. While it is open, editors may see the photos."""

    review = models.ForeignKey(Review, models.CASCADE, related_name="queue_items")
    reason_keys = models.CharField(max_length=100)
    """Separated by spaces."""
    added_at = models.DateTimeField(default=timezone.now)
    closed_at = models.DateTimeField(null=True, blank=True)
    mailed = models.BooleanField(default=False)
    claimed_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    claimed_until = models.DateTimeField(default=timezone.now)

    # Copied from the review, so that the queue is counted and filtered without a join.
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    genre = models.CharField(max_length=32, blank=True)

    class Meta:
        indexes = [models.Index(fields=["closed_at", "added_at"], name="queue_order")]
        constraints = [
            models.UniqueConstraint(
                fields=["review"], condition=models.Q(closed_at=None), name="one_open_item"
            )
        ]

    def __str__(self) -> str:
        return f"#{self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("queue-item", args=[self.pk])

    @property
    def reasons(self) -> list[Reason]:
        return [Reason(key) for key in self.reason_keys.split()]

    @property
    def holds_verdict(self) -> bool:
        return not SPOT_CHECKS.issuperset(self.reasons)

    @property
    def holder_id(self) -> int | None:
        return self.claimed_by_id if self.claimed_until > timezone.now() else None


class BlindScore(AppendOnly):
    """An editor's scores from before they saw anything of the jury's."""

    review = models.ForeignKey(Review, models.CASCADE, related_name="blind_scores", db_index=False)
    editor = models.ForeignKey(settings.AUTH_USER_MODEL, models.RESTRICT, related_name="+")
    genre = models.CharField(max_length=32)
    scores = models.JSONField()
    """By target: the genre's dimensions or, in a comparison, `photo_1`, `photo_2`, ..."""
    total = models.FloatField(null=True)
    """Weighted as the jury's is. None for a comparison."""
    jury_total = models.FloatField(null=True)
    """None also where the jury had not finished."""

    class Meta(AppendOnly.Meta):
        constraints = [models.UniqueConstraint(fields=["review", "editor"], name="blind_only_once")]

    def __str__(self) -> str:
        return f"Blind scores for {self.review_id}"


class Act(AppendOnly):
    """Something that was done to a review on its way through the queue."""

    class Kind(models.TextChoices):
        QUEUED = "queued", _("Put in the queue")
        RELEASED = "released", _("Taken out of the queue")
        RECUSED = "recused", _("Recused")
        PAUSED = "paused", _("Paused")
        RESUMED = "resumed", _("Run on")
        STRUCK = "struck", _("Finding struck")
        REPLACED = "replaced", _("Turn replaced")
        SENT_BACK = "sent_back", _("Sent back")
        CONFIRMED = "confirmed", _("Confirmed")
        CHANGED = "changed", _("Changed")
        FORCED = "forced", _("Decided before the jury finished")

    review = models.ForeignKey(Review, models.CASCADE, related_name="acts")
    kind = models.CharField(max_length=16, choices=Kind)
    by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.RESTRICT, null=True, related_name="+", db_index=False
    )
    """None for Venus itself."""
    why = models.JSONField()
    """Text, as `venus.text.dump_text` writes it."""
    details = models.JSONField(default=dict)
    version = models.OneToOneField(VerdictVersion, models.CASCADE, null=True, related_name="act")
    """The verdict that a decision made."""
    self_reviewed = models.BooleanField(default=False)

    class Meta(AppendOnly.Meta):
        indexes = [models.Index(fields=["by", "kind"], name="acts_of_an_editor")]

    def __str__(self) -> str:
        return f"{self.kind}: {self.reason}"

    @property
    def reason(self) -> str:
        return load_text(self.why)
