import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from uploads.storage.base import disk_faults


@dataclass(frozen=True)
class Spooled:
    """Bytes that only we can change, with the size and hash that we found."""

    path: Path
    size: int
    sha256: str


@contextmanager
def spooled(chunks: Iterable[bytes]) -> Iterator[Spooled]:
    with disk_faults(), TemporaryDirectory(prefix="venus-") as folder:
        path, digest = Path(folder, "original"), hashlib.sha256()
        with path.open("wb") as file:
            for chunk in chunks:
                digest.update(chunk)
                file.write(chunk)
        yield Spooled(path, path.stat().st_size, digest.hexdigest())
