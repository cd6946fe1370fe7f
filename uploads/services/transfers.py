"""An upload's life: begin, sign and PUT each part, finish. Or it is canceled, or swept."""

from collections.abc import Iterator
from datetime import timedelta
from functools import partial
from typing import IO, Any

from django.db import transaction
from django.db.models import Sum
from django.utils import timezone
from django.utils.translation import gettext as _

from uploads.models import Photo, Upload
from uploads.parts import part_sizes
from uploads.services.leftovers import leftovers_sweep, remove_early
from uploads.services.photos import clean_name, forget_files, photo_store
from uploads.services.quota import check_room, lock_account
from uploads.spool import spooled
from uploads.storage import Missing, Target, storage
from uploads.storage.base import CHUNK
from venus.errors import Refused
from venus.imaging.limits import check_bytes

IDLE_LIFE = timedelta(hours=1)
"""An upload that asks for no part in this time is abandoned."""


class Garbled(Refused):
    """What arrived is not what was announced. Sending it again may help."""

    def __init__(self) -> None:
        super().__init__(_("The file did not arrive as it was sent. Try again."))


def upload_begin(*, owner: Any, name: str, size: int, sha256: str = "") -> Photo | Upload:
    """A `Photo` if this owner has that file already. Others' photos are never looked at."""
    check_bytes(size)
    if stored := Photo.objects.filter(owner=owner, sha256=sha256, size=size).first():
        return stored
    with transaction.atomic():
        lock_account(owner)
        on_the_way = Upload.objects.filter(owner=owner).aggregate(size=Sum("size"))["size"]
        check_room(owner, size, on_the_way=on_the_way or 0)
        return Upload.objects.create(
            owner=owner,
            name=clean_name(name),
            size=size,
            sha256=sha256,
            expires_at=timezone.now() + IDLE_LIFE,
        )


def part_sign(*, upload: Upload, number: int, sha256: str = "") -> Target:
    """Parts are signed one at a time, so a short-lived URL suits a slow connection too."""
    sizes = part_sizes(upload.size)
    if number >= len(sizes):
        raise Refused(_("This upload has no such part."))
    if len(sizes) == 1:
        sha256 = upload.sha256 or sha256
    Upload.objects.filter(pk=upload.pk).update(expires_at=timezone.now() + IDLE_LIFE)
    return storage().target(upload.part_key(number), size=sizes[number], sha256=sha256)


def part_receive(*, key: str, size: int, sha256: str, body: IO[bytes]) -> None:
    """What a bucket does with a signed PUT, for sites that have none."""
    with spooled(iter(partial(body.read, CHUNK), b"")) as part:
        if part.size != size or sha256 not in ("", part.sha256):
            raise Garbled
        with part.path.open("rb") as file:
            storage().save(key, file)


def upload_finish(*, upload: Upload) -> Photo:
    """After a `StorageFault` the parts are kept, and finishing can be tried again."""
    try:
        with spooled(_arrived(upload)) as file:
            if file.size != upload.size or upload.sha256 not in ("", file.sha256):
                raise Garbled
            photo = photo_store(owner=upload.owner, file=file, name=upload.name)
    except Refused:
        upload_discard(upload=upload)
        raise
    upload_discard(upload=upload)
    return photo


def upload_discard(*, upload: Upload) -> None:
    remove_early([forget_files(upload)])


def uploads_sweep() -> None:
    """Removes abandoned uploads, and files that could not be removed in their time."""
    abandoned = Upload.objects.filter(expires_at__lte=timezone.now())
    remove_early([forget_files(upload) for upload in abandoned])
    leftovers_sweep()


def _arrived(upload: Upload) -> Iterator[bytes]:
    received = 0
    try:
        for number in range(len(part_sizes(upload.size))):
            for chunk in storage().chunks(upload.part_key(number)):
                received += len(chunk)
                if received > upload.size:  # Not every S3 service enforces a signed length.
                    raise Garbled
                yield chunk
    except Missing:
        raise Garbled from None
