"""All times here are the database's, so that machines need not agree on the clock."""

from django.db import models


class Worker(models.Model):
    """A process that works the queue. Its id is its executor id in DBOS."""

    id = models.UUIDField(primary_key=True)
    beat_at = models.DateTimeField()

    def __str__(self) -> str:
        return str(self.pk)


class Ticket(models.Model):
    """A model call that holds one of an endpoint's places, or waits for one."""

    id = models.UUIDField(primary_key=True)
    holder = models.UUIDField()
    """The process. It need not be a worker: `venus contest` calls models too."""
    endpoint = models.TextField()
    batch = models.BooleanField()
    place = models.PositiveIntegerField(null=True)
    drawn_at = models.DateTimeField()
    renewed_at = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["endpoint", "place"], name="one_call_to_a_place")
        ]

    def __str__(self) -> str:
        return f"{self.endpoint} #{self.place}"
