"""What `venus doctor` looks at. Each check tries the real thing, and says what to change."""

import difflib
import hashlib
import os
import shutil
import uuid
from collections.abc import Iterator
from dataclasses import dataclass
from io import BytesIO

import httpx2
import redis
from django.conf import settings
from django.core import mail
from django.db import DatabaseError, connection
from dotenv import dotenv_values

from uploads.storage import Bucket, StorageFault, Target
from uploads.templatetags.uploads import byte_size
from venus.imaging import MAX_BYTES
from venus.jurors.builtin import weights
from venus_site.config import Config, variable
from venus_site.data_folder import site_address
from venus_site.jury import seats_checked
from venus_site.monitoring import redis_ping
from venus_site.startup import database_ping

TIMEOUT = 5


@dataclass(frozen=True)
class Result:
    subject: str
    ok: bool
    text: str


def checkup() -> Iterator[Result]:
    config = settings.VENUS
    yield from _names()
    yield _data_folder(config)
    yield _database(config)
    if config.redis_url:
        yield _redis()
    if settings.PHOTO_BUCKET:
        yield from check_bucket(settings.PHOTO_BUCKET, origin=site_address(config))
    if config.mail_url:
        yield _mail()
    yield _weights(config)
    for (judge, problem), seats in seats_checked(settings.VENUS_ENGINE).items():
        text = f"{judge}: {problem}" if problem else judge
        yield Result(f"Seats {', '.join(seats)}", not problem, text)


def _names() -> Iterator[Result]:
    """A mistyped name is otherwise silent: the default just applies."""
    known = [variable(field) for field in Config.model_fields]
    given = {name.upper() for name in [*os.environ, *dotenv_values(".env", encoding="utf-8-sig")]}
    unknown = sorted(name for name in given.difference(known) if name.startswith("VENUS_"))
    for name in unknown:
        nearest = difflib.get_close_matches(name, known, n=1, cutoff=0)[0]
        yield Result("Settings", False, f"{name} is not a setting. The nearest is {nearest}.")
    if not unknown:
        yield Result("Settings", True, "all valid")


def _data_folder(config: Config) -> Result:
    free = shutil.disk_usage(config.data_dir).free
    # An upload is on the disk three times before its parts are removed.
    return Result("Data folder", free > 3 * MAX_BYTES, f"{config.data_dir}, {byte_size(free)} free")


def _database(config: Config) -> Result:
    try:
        database_ping()
        connection.introspection.table_names()
    except DatabaseError as error:
        name = variable("database_url" if config.database_url else "data_dir")
        return Result("Database", False, f"Check {name}. {' '.join(str(error).split())}")
    return Result("Database", True, connection.display_name)


def _redis() -> Result:
    try:
        redis_ping()
    except redis.RedisError as error:
        return Result("Redis", False, f"Check VENUS_REDIS_URL. {error}")
    return Result("Redis", True, "answers")


def _mail() -> Result:
    try:
        with mail.get_connection():
            return Result("Mail", True, "the server lets us in")
    except OSError as error:
        return Result("Mail", False, f"Check VENUS_MAIL_URL. {error}")


def _weights(config: Config) -> Result:
    folder = config.weights or weights.cache_folder()
    if weights.present(folder):
        try:
            weights.obtain(folder, download=False, on_progress=None)
        except weights.NoWeights as error:
            return Result("Weights", False, f"Check VENUS_WEIGHTS: {error}.")
        return Result("Weights", True, f"intact, in {folder}")
    if config.download_weights:
        return Result("Weights", True, f"to be downloaded to {folder} on first use")
    return Result("Weights", True, "none, and no download: judging on measurements alone")


def check_bucket(bucket: Bucket, *, origin: str) -> Iterator[Result]:
    """Uploads a few bytes as a page at `origin` would, and tries to read them as a stranger."""
    prefix, probe = f"incoming/doctor-{uuid.uuid4()}/", b"venus doctor"
    key = f"{prefix}probe"
    try:
        bucket.remove(prefix)  # Lists the bucket, which shows a wrong name or key most clearly.
        target = bucket.target(key, size=len(probe), sha256=hashlib.sha256(probe).hexdigest())
        with httpx2.Client(timeout=TIMEOUT, headers={"Connection": "close"}) as browser:
            try:
                sent = browser.put(target.url, headers=target.headers, content=probe)
                if sent.is_error or bucket.read(key) != probe:
                    text = f"A signed upload got status {sent.status_code}: {sent.text[:300]}"
                    yield Result("Bucket", False, text)
                    return
                yield Result("Bucket", True, f"{bucket.name} takes a signed upload")
                yield _cors(browser, target, origin)
                yield _privacy(browser, bucket)
            finally:
                bucket.remove(prefix)
    except StorageFault as fault:
        yield Result("Bucket", False, f"Check VENUS_S3_*. {fault.__cause__ or fault.message}")
    except httpx2.HTTPError as error:
        yield Result("Bucket", False, f"Check VENUS_S3_PUBLIC_URL. {error}")


def _cors(browser: httpx2.Client, target: Target, origin: str) -> Result:
    if origin.startswith("https:") and target.url.startswith("http:"):
        text = "Browsers do not upload from https to http. Set VENUS_S3_PUBLIC_URL to https."
        return Result("Bucket CORS", False, text)
    names = sorted(name.lower() for name in target.headers)
    question = {
        "Origin": origin,
        "Access-Control-Request-Method": "PUT",
        "Access-Control-Request-Headers": ",".join(names),
    }
    answer = browser.options(target.url, headers=question)

    def allows(what: str, *wanted: str) -> bool:
        allowed = answer.headers.get(f"Access-Control-Allow-{what}", "").replace(",", " ").lower()
        return allowed == "*" or {one.lower() for one in wanted} <= set(allowed.split())

    if allows("Origin", origin) and allows("Methods", "PUT") and allows("Headers", *names):
        return Result("Bucket CORS", True, f"pages at {origin} may upload")
    text = f"Add a rule that allows PUT from {origin} with the headers {', '.join(names)}."
    return Result("Bucket CORS", False, text)


def _privacy(browser: httpx2.Client, bucket: Bucket) -> Result:
    prefix = f"photos/doctor-{uuid.uuid4()}/"  # A policy can open one prefix alone.
    try:
        bucket.save(f"{prefix}original", BytesIO(b"venus doctor"))
        attempts = {
            "read": browser.get(f"{bucket.url}{prefix}original"),
            "list": browser.get(bucket.url),
            # Empty: a service that refuses a body unread may reset the connection.
            "write": browser.put(f"{bucket.url}{prefix}unsigned"),
        }
    finally:
        bucket.remove(prefix)
    if allowed := [act for act, answer in attempts.items() if answer.is_success]:
        text = f"Anyone can {', '.join(allowed)} its files. Turn off public access."
        return Result("Bucket privacy", False, text)
    return Result("Bucket privacy", True, "unsigned requests are refused")
