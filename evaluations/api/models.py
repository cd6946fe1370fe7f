from django.conf import settings
from django.db import models

from evaluations.models import Review

KEY_LENGTH = 255


class IdempotencyKey(models.Model):
    """A client's name for one request. It lasts as long as the review that it led to."""

    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False
    )
    key = models.CharField(max_length=KEY_LENGTH)
    fingerprint = models.CharField(max_length=64)
    review = models.ForeignKey(Review, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["owner", "key"], name="one_use_to_a_key")]

    def __str__(self) -> str:
        return self.key


class Audience(models.Model):
    """The connections that wait for a review which is to stop once they have all gone."""

    review = models.OneToOneField(Review, models.CASCADE, primary_key=True, related_name="+")
    connections = models.PositiveIntegerField(default=1)

    def __str__(self) -> str:
        return f"{self.connections} waiting for {self.review_id}"
