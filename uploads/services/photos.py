from io import BytesIO
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from uploads.models import NAME_LENGTH, Photo, Upload, embedding_bytes, embedding_vector
from uploads.preparing import prepared
from uploads.services.leftovers import leftover_note, remove_early
from uploads.services.quota import check_room, lock_account
from uploads.signals import photo_deleting
from uploads.spool import Spooled, spooled
from uploads.storage import storage
from venus.imaging import Metadata, Picture, open_photo
from venus.imaging.limits import check_bytes


def clean_name(name: str) -> str:
    """The last part of a path, without what a database, a header or a page cannot hold."""
    last = " ".join(name.replace("\\", "/").rpartition("/")[2].split())
    return "".join(filter(str.isprintable, last))[-NAME_LENGTH:] or _("Untitled")


def photo_from_bytes(*, owner: Any, data: bytes, name: str = "") -> Photo:
    """The owner's photo with these bytes, stored now unless it was already."""
    check_bytes(len(data))
    with spooled([data]) as file:
        return photo_store(owner=owner, file=file, name=name)


def photo_store(*, owner: Any, file: Spooled, name: str) -> Photo:
    same = Photo.objects.filter(owner=owner, sha256=file.sha256)
    if stored := same.first():
        return stored
    check_room(owner, file.size)
    ready = prepared(file.path)
    picture = ready.picture
    photo = Photo(
        owner=owner,
        name=clean_name(name),
        sha256=file.sha256,
        size=file.size,
        media_type=ready.media_type,
        width=picture.width,
        height=picture.height,
        metadata=picture.metadata.stored(),
        measurements=picture.measurements.stored(),
        embedding=embedding_bytes(picture.embedding),
    )
    leftover = leftover_note(photo.prefix)
    try:
        with file.path.open("rb") as original:
            storage().save(photo.original_key, original)
        for kind, jpeg in ready.derivatives.items():
            storage().save(photo.derivative_key(kind), BytesIO(jpeg))
        with transaction.atomic():
            lock_account(owner)
            stored = same.first()  # Its twin may have arrived in the meantime.
            if stored is None:
                check_room(owner, file.size)
                photo.save(force_insert=True)
                leftover.delete()
                return photo
    except Exception:
        remove_early([photo.prefix])
        raise
    remove_early([photo.prefix])
    return stored


def photo_picture(photo: Photo) -> Picture:
    """Reads two small files, and decodes nothing."""
    # It loads NumPy, which commands that only sign someone in can do without.
    from venus.imaging.measurements import Measurements

    picture = Picture(
        sha256=photo.sha256,
        width=photo.width,
        height=photo.height,
        metadata=Metadata.model_validate(photo.metadata),
        measurements=Measurements.model_validate(photo.measurements),
        jpeg=storage().read(photo.derivative_key("model")),
        embedding=embedding_vector(photo.embedding),
        original=lambda: open_photo(storage().read(photo.original_key)),
    )
    picture.thumb = storage().read(photo.derivative_key("thumb"))
    return picture


def photo_delete(*, photo: Photo) -> None:
    remove_early([_forget(photo)])


def photos_delete_all(*, owner: Any) -> None:
    """With the owner's unfinished uploads: what must go before an account does."""
    prefixes = [_forget(photo) for photo in Photo.objects.filter(owner=owner)]
    prefixes += [forget_files(upload) for upload in Upload.objects.filter(owner=owner)]
    remove_early(prefixes)


@transaction.atomic
def forget_files(row: Photo | Upload) -> str:
    """Deletes the row, and returns the prefix of the files that it leaves over."""
    prefix = leftover_note(row.prefix).prefix
    type(row).objects.filter(pk=row.pk).delete()
    return prefix


def _forget(photo: Photo) -> str:
    photo_deleting.send(Photo, photo=photo)
    return forget_files(photo)
