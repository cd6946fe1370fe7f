"""Which workers are alive."""

from datetime import timedelta
from uuid import uuid4

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Now

from evaluations.workers.models import Ticket, Worker

THIS_PROCESS = uuid4()
BEAT_SECONDS = 4
SILENCE = timedelta(seconds=20)
"""A process that has not been heard from for this long is taken for dead."""


def beat() -> None:
    if not Worker.objects.filter(pk=THIS_PROCESS).update(beat_at=Now()):
        Worker.objects.create(pk=THIS_PROCESS, beat_at=Now())


def workers_alive() -> QuerySet[Worker]:
    return Worker.objects.filter(beat_at__gte=Now() - SILENCE)


@transaction.atomic
def workers_forget(workers: QuerySet[Worker]) -> None:
    """Frees their places at the endpoints, and lets others take over their reviews."""
    Ticket.objects.filter(holder__in=workers.values("pk")).delete()
    workers.delete()
