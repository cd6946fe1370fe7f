"""A whole site as one tar file, which can be restored to any database and storage."""

import json
import re
import tarfile
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from io import SEEK_END, BytesIO
from pathlib import Path
from typing import IO, Any, cast

from django.apps import apps
from django.conf import settings
from django.contrib.contenttypes.models import ContentType
from django.core import serializers
from django.core.management import call_command
from django.core.serializers.json import DjangoJSONEncoder
from django.db import connection, transaction
from django.db.migrations.recorder import MigrationRecorder

from evaluations.workers.models import Ticket, Worker
from uploads.models import Photo, Upload
from uploads.spool import spooled
from uploads.storage import Missing, storage
from venus.errors import Refused
from venus.text import Phrase
from venus_site.accounts.models import User
from venus_site.data_folder import keep_secret_key

MANIFEST = "venus-backup.json"
ROWS = "rows.jsonl"
"""Last in the file, so that one that was cut short restores nothing."""
PHOTO_KEY = re.compile(r"photos/[0-9a-f-]{36}/\w+(\.jpg)?")
PASSING = (Upload, Worker, Ticket)


class _Exact(DjangoJSONEncoder):
    def default(self, o: Any) -> Any:
        """Django's own rounds times to the millisecond, which would reorder close events."""
        return o.isoformat() if isinstance(o, datetime) else super().default(o)


def backup_write(path: Path, *, with_photos: bool) -> list[str]:
    """Safe while the site runs. Returns the keys of files that storage did not have."""
    draft, missing = path.with_name(f"{path.name}.partial"), []
    try:
        with tarfile.open(draft, "w") as archive, tempfile.TemporaryFile("w+", -1, "utf-8") as rows:
            with _snapshot():
                serializers.serialize("jsonl", _all_rows(), stream=rows, cls=_Exact)
                photos = Photo.objects.only("pk") if with_photos else Photo.objects.none()
                keys = [key for photo in photos.iterator() for key in photo.keys]
            manifest = {"migrations": _migrations(), "secret_key": settings.SECRET_KEY}
            _add(archive, MANIFEST, BytesIO(json.dumps(manifest).encode()))
            for key in keys:
                try:
                    with spooled(storage().chunks(key)) as copy, copy.path.open("rb") as file:
                        _add(archive, key, file)
                except Missing:
                    missing.append(key)
            rows.flush()
            _add(archive, ROWS, cast(IO[bytes], rows.buffer))
        draft.replace(path)
    except OSError as error:
        reason = str(error.strerror)
        message = Phrase("{path} cannot be written: {reason}.", path=str(path), reason=reason)
        raise Refused(message) from error
    finally:
        draft.unlink(missing_ok=True)
    return missing


def backup_restore(path: Path) -> None:
    """Only into an empty site, so that it can overwrite nothing."""
    if User.objects.exists():
        raise Refused(
            Phrase(
                "This site has accounts already. Restore into a new VENUS_DATA_DIR, or an empty "
                "database at VENUS_DATABASE_URL."
            )
        )
    try:
        with tarfile.open(path) as archive, tempfile.TemporaryDirectory() as folder:
            manifest = json.load(_member(archive, MANIFEST))
            if manifest["migrations"] != _migrations():
                raise Refused(
                    Phrase("Restore this with the version of Venus that made it, then upgrade.")
                )
            archive.extract(ROWS, folder, filter="data")
            for key in filter(PHOTO_KEY.fullmatch, archive.getnames()):
                storage().save(key, _member(archive, key))
            with transaction.atomic():
                # Migrating made these, and the backup has its own, under the ids that it refers to.
                ContentType.objects.all().delete()
                call_command("loaddata", Path(folder, ROWS), verbosity=0)
    except (tarfile.TarError, KeyError, EOFError) as error:
        message = Phrase("{path} is not a whole backup of Venus.", path=str(path))
        raise Refused(message) from error
    keep_secret_key(settings.VENUS.data_dir, manifest["secret_key"])


@contextmanager
def _snapshot() -> Iterator[None]:
    """Sees the database as of one moment, and holds up no writer."""
    begin = {"sqlite": "BEGIN DEFERRED", "postgresql": "BEGIN ISOLATION LEVEL REPEATABLE READ"}
    with connection.cursor() as cursor:
        cursor.execute(begin[connection.vendor])
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _all_rows() -> Iterator[Any]:
    for model in apps.get_models():
        if not model._meta.proxy and model not in PASSING:
            yield from model._base_manager.order_by("pk").iterator()


def _migrations() -> list[str]:
    return sorted(map(".".join, MigrationRecorder(connection).applied_migrations()))


def _add(archive: tarfile.TarFile, name: str, file: IO[bytes]) -> None:
    entry = tarfile.TarInfo(name)
    entry.size, entry.mode, entry.mtime = file.seek(0, SEEK_END), 0o600, int(time.time())
    file.seek(0)
    archive.addfile(entry, file)


def _member(archive: tarfile.TarFile, name: str) -> IO[bytes]:
    file = archive.extractfile(name)
    if file is None:
        raise KeyError(name)
    return file
