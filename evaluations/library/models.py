from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from evaluations.models import Review
from uploads.models import NAME_LENGTH, Photo
from venus.imaging.metadata import LONGEST_TEXT


class Card(models.Model):
    """A review as History lists it. Copied into one narrow row, so that no filter needs a join."""

    class State(models.TextChoices):
        RUNNING = "running", _("In progress")
        PROVISIONAL = "provisional", _("Waiting for an editor")
        FINISHED = "finished", _("Finished")
        FAILED = "failed", _("Failed")
        CANCELED = "canceled", _("Canceled")

    review = models.OneToOneField(Review, models.CASCADE, related_name="card")
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False
    )
    photo = models.ForeignKey(Photo, models.CASCADE, null=True, related_name="+")
    """None for a group."""
    state = models.CharField(max_length=16, choices=State)
    genre = models.CharField(max_length=32, blank=True)
    total = models.FloatField(null=True)
    technical = models.FloatField(default=0)

    name = models.CharField(max_length=NAME_LENGTH)
    """Folded, for sorting."""
    camera = models.CharField(max_length=2 * LONGEST_TEXT + 1, blank=True)
    lens = models.CharField(max_length=LONGEST_TEXT, blank=True)
    taken_at = models.DateTimeField()
    """By the camera's clock or, with none, when the review was asked for."""

    burst = models.BigIntegerField(null=True)
    """Shared by the frames of one burst."""
    earlier = models.ForeignKey("self", models.SET_NULL, null=True, related_name="retakes")
    """What this is a retake or a new edit of."""
    unrelated = models.BooleanField(default=False)
    """The photographer said that it is no retake."""

    jury = models.CharField(max_length=16, blank=True)
    """Equal where `scores` can be compared. Blank where they belong in no trend."""
    scores = models.JSONField(default=dict)
    """The jury's own, before any appeal or editor: "total", and each dimension."""
    scored_as = models.CharField(max_length=32, blank=True)
    """The genre of `scores`, which an editor may have changed since."""
    estimates = models.JSONField(default=list)
    signature = models.BinaryField(null=True)
    """A bit for each number of the photo's embedding."""
    words = models.TextField()
    """All that search looks in, folded."""

    class Meta:
        indexes = [
            models.Index(fields=["owner", "id", "burst"], name="card_order"),
            models.Index(fields=["owner", "total", "id"], name="card_total"),
            models.Index(fields=["owner", "taken_at", "id"], name="card_taken"),
            models.Index(fields=["owner", "name", "id"], name="card_name"),
            models.Index(fields=["owner", "state", "id"], name="card_state"),
            models.Index(fields=["owner", "genre", "id"], name="card_genre"),
            models.Index(fields=["owner", "camera", "id"], name="card_camera"),
            models.Index(fields=["owner", "lens", "id"], name="card_lens"),
            models.Index(fields=["owner", "jury", "id"], name="card_jury"),
            models.Index(fields=["burst", "total", "technical", "photo"], name="card_burst"),
        ]

    def __str__(self) -> str:
        return f"Card of {self.review_id}"
