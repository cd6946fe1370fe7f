"""Removing files so that neither a crash nor a bucket that is down strands them."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import timedelta

from django.utils import timezone

from uploads.models import Leftover
from uploads.storage import URL_LIFE, StorageFault, storage

WRITERS_DONE = URL_LIFE + timedelta(hours=1)
"""By then a signed URL has expired, and a write that began in time has ended."""


def leftover_note(prefix: str) -> Leftover:
    """The sweep will remove the files under `prefix`, unless this note is deleted first."""
    return Leftover.objects.create(prefix=prefix, due_at=timezone.now() + WRITERS_DONE)


def remove_early(prefixes: Iterable[str]) -> None:
    """Removes noted files now if it can. The notes stay, for what may still be written."""
    with suppress(StorageFault):
        for prefix in prefixes:
            storage().remove(prefix)


def leftovers_sweep() -> None:
    with suppress(StorageFault):
        for leftover in Leftover.objects.filter(due_at__lte=timezone.now()):
            storage().remove(leftover.prefix)
            leftover.delete()
