import errno
import logging
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from typing import IO

from django.utils.translation import gettext as _

from venus.errors import VenusError

logger = logging.getLogger("uploads.storage")

URL_LIFE = timedelta(minutes=15)
CHUNK = 1024 * 1024
CONTENT_TYPE = "application/octet-stream"
"""Of every part: what a file is, only its bytes decide."""


class StorageFault(VenusError):
    """The disk or the bucket failed. The cause goes to the log, not to the user."""


class Missing(StorageFault):
    def __init__(self) -> None:
        super().__init__(_("The photo's file is missing from storage. Upload it again."))


@dataclass(frozen=True)
class Target:
    """Where a browser PUTs one part, and with which headers."""

    url: str
    headers: dict[str, str]


class Storage(ABC):
    @abstractmethod
    def target(self, key: str, *, size: int, sha256: str) -> Target:
        """Good for `URL_LIFE`, for that many bytes and, unless `sha256` is empty, those bytes."""

    @abstractmethod
    def save(self, key: str, file: IO[bytes]) -> None:
        """Stores all of the file or none of it."""

    @abstractmethod
    def chunks(self, key: str) -> Iterator[bytes]: ...

    @abstractmethod
    def remove(self, prefix: str) -> None:
        """Removes all files whose keys start with `prefix`, which ends in a slash."""

    def read(self, key: str) -> bytes:
        return b"".join(self.chunks(key))


@contextmanager
def disk_faults() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        logger.error("The disk failed: %s", error)
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            message = _("The server's disk is full. Try again once there is room.")
        else:
            message = _("The server could not use its disk. Try again later.")
        raise StorageFault(message) from error
