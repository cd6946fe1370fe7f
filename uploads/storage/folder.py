import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from django.core import signing
from django.urls import reverse

from uploads.storage.base import (
    CHUNK,
    CONTENT_TYPE,
    URL_LIFE,
    Missing,
    Storage,
    Target,
    disk_faults,
)

_SALT = "uploads.put"


def read_ticket(ticket: str) -> tuple[str, int, str]:
    """The key, size and hash that `Folder.target` signed. Raises `BadSignature`."""
    key, size, sha256 = signing.loads(ticket, salt=_SALT, max_age=URL_LIFE)
    return key, size, sha256


@dataclass(frozen=True)
class Folder(Storage):
    root: Path

    def target(self, key: str, *, size: int, sha256: str) -> Target:
        ticket = signing.dumps([key, size, sha256], salt=_SALT)
        return Target(reverse("upload-put", args=[ticket]), {"Content-Type": CONTENT_TYPE})

    def save(self, key: str, file: IO[bytes]) -> None:
        path = self.root / key
        draft = path.with_name(f".{uuid.uuid4()}")
        with disk_faults():
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                with draft.open("wb") as out:
                    shutil.copyfileobj(file, out, CHUNK)
                    out.flush()
                    os.fsync(out.fileno())  # A row must not outlive its file in a power cut.
                draft.replace(path)
            finally:
                draft.unlink(missing_ok=True)

    def chunks(self, key: str) -> Iterator[bytes]:
        with disk_faults():
            try:
                file = (self.root / key).open("rb")
            except FileNotFoundError:
                raise Missing from None
            with file:
                while chunk := file.read(CHUNK):
                    yield chunk

    def remove(self, prefix: str) -> None:
        with disk_faults(), suppress(FileNotFoundError):
            shutil.rmtree(self.root / prefix)
