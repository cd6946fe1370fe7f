"""The small files that Venus keeps beside its database."""

import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from venus.errors import Misconfigured
from venus.text import Phrase
from venus_site.config import Config


def folder_lock(folder: Path) -> FileLock:
    """Lets commands that start together take turns at first-run work."""
    return FileLock(folder / "setup.lock")


def open_data_folder(folder: Path) -> str:
    """Makes the folder on first run, and returns the secret key in it."""
    key = folder / "secret-key"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        # A folder that holds other things is not ours to lock.
        if not any(folder.iterdir()) and folder.stat().st_mode & 0o077:
            folder.chmod(0o700)
        with folder_lock(folder):
            key.touch(mode=0o600)
            if not key.read_text().strip():
                key.write_text(secrets.token_urlsafe(48))
            return key.read_text().strip()
    except OSError as error:
        message = Phrase(
            "Venus cannot keep its data in {folder}: {reason}. Set VENUS_DATA_DIR to another.",
            folder=str(folder),
            reason=str(error.strerror),
        )
        raise Misconfigured(message) from error


def keep_secret_key(folder: Path, key: str) -> None:
    with folder_lock(folder):
        (folder / "secret-key").write_text(key)


@contextmanager
def queue_held(config: Config) -> Iterator[None]:
    """Without PostgreSQL and Redis, a second process could not tell pages how reviews are going."""
    with ExitStack() as held:
        try:
            if not config.shared:
                held.enter_context(FileLock(config.data_dir / "queue.lock", blocking=False))
        except Timeout:
            message = Phrase(
                "Venus is already running on the data in {folder}. Several processes need "
                "VENUS_DATABASE_URL and VENUS_REDIS_URL; a separate site needs its own "
                "VENUS_DATA_DIR.",
                folder=str(config.data_dir),
            )
            raise Misconfigured(message) from None
        yield


def remember_address(config: Config, address: str) -> None:
    (config.data_dir / "address").write_text(address)


def site_address(config: Config) -> str:
    """Where printed links point: the public URL, or else where the site was last served."""
    if config.public_url:
        return config.public_url
    last = config.data_dir / "address"
    return last.read_text() if last.exists() else "http://127.0.0.1:8000"
