"""Times the queue and share pages with 1,000 and with 100,000 reviews stored.

    python -m benchmarks.pages

All reviews are one photographer's, 15% of them wait in the queue, and 10% are shared. One is a
real review by the built-in judge. The rest are rows without a verdict's text, which no list reads.
Times are of the whole request through Django's test client, on SQLite.
"""

import os
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from datetime import timedelta
from io import BytesIO
from statistics import median
from typing import Any

from PIL import Image

from venus_site.startup import open_site

SIZES = (1_000, 100_000)
LIMIT_MS = 100
REPEATS = 15


def on_empty_site(run: Callable[[], bool]) -> None:
    """Exits with 1 if `run` reports a miss."""
    with tempfile.TemporaryDirectory() as folder:
        for name in [name for name in os.environ if name.startswith("VENUS_")]:
            del os.environ[name]
        os.chdir(folder)  # Away from any .env file.
        os.environ.update(
            VENUS_DATA_DIR=folder, VENUS_WEIGHTS=folder, VENUS_DOWNLOAD_WEIGHTS="false"
        )
        open_site()
        sys.exit(0 if run() else 1)


def run() -> bool:
    from django.test import Client

    from evaluations.editors.models import Reason
    from evaluations.editors.routing import queue_add
    from evaluations.editors.services import blind_score_save
    from evaluations.sharing.services import share_start
    from venus_site.accounts.services import owner_account

    editor, review = owner_account(), real_review()
    item = queue_add(review=review, reason=Reason.ASKED)
    verdict = review.version.verdict
    blind_score_save(item=item, editor=editor, genre=verdict.genre, scores=verdict.dimensions)
    share = share_start(review=review, origin="http://localhost")
    as_editor, as_visitor = (Client(headers={"host": "localhost"}) for _ in range(2))
    as_editor.force_login(editor)
    pages = {
        "queue": (as_editor, "/admin/queue/"),
        "queue, last page": (as_editor, "/admin/queue/?page=9999"),
        "queue, filtered": (as_editor, "/admin/queue/?reason=audit&genre=sports"),
        "decision screen": (as_editor, item.get_absolute_url()),
        "share": (as_visitor, share.get_absolute_url()),
    }

    print(f"{'Page':20}{'Reviews':>9}{'Queries':>9}{'Median ms':>11}{'CPU ms':>8}")
    passed, stored, first = True, 0, {}
    for size in SIZES:
        while stored < size:
            numbers = range(stored, min(stored + 5000, size))
            fill(review, numbers)
            stored = numbers.stop
        for name, (client, url) in pages.items():
            queries, wall, cpu = measure(client, url)
            good = wall < LIMIT_MS and queries <= first.setdefault(name, queries)
            passed &= good
            print(
                f"{name:20}{size:9,}{queries:9}{wall:11.1f}{cpu:8.1f}{'' if good else '  MISSED'}"
            )
    return passed


def real_review() -> Any:
    from asgiref.sync import async_to_sync

    from evaluations.models import Frame, Review
    from evaluations.runner import review_run
    from uploads.services import photo_from_bytes
    from venus_site.accounts.models import User

    owner, jpeg = User.objects.create_user("photographer@example.org"), BytesIO()
    Image.effect_mandelbrot((1800, 1200), (-2, -1, 1, 1), 60).convert("RGB").save(jpeg, "JPEG")
    photo = photo_from_bytes(owner=owner, data=jpeg.getvalue(), name="photo.jpg")
    review = Review.objects.create(owner=owner, depth="standard", language="en")
    Frame.objects.create(review=review, photo=photo, position=0)
    async_to_sync(review_run)(review.pk, review.run)
    return Review.objects.get(pk=review.pk)


def fill(model: Any, numbers: Sequence[int]) -> None:
    from django.db import transaction

    from evaluations.editors.models import QueueItem
    from evaluations.models import Frame, Review, VerdictVersion
    from evaluations.sharing.models import Share
    from venus.genres import GENRES

    genres, reasons = list(GENRES), ("audit", "doubtful", "asked")
    reviews, versions, items, shares = [], [], [], []
    for number in numbers:
        at, genre = model.created_at - timedelta(minutes=number + 1), genres[number // 20 % 8]
        review = Review(
            owner=model.owner,
            depth="standard",
            language="en",
            request_key=str(number),
            state="awaiting_editor" if number % 20 in (1, 2) else "finalized",
            version_id=number + 10,
            created_at=at,
        )
        reviews.append(review)
        summary = {"genre": genre, "total": 6.5, "confidence": 0.7, "degraded": False}
        versions.append(
            VerdictVersion(pk=number + 10, review=review, number=1, data={}, seconds=9, **summary)
        )
        if number % 20 < 3:
            why = reasons[number % 20]
            items.append(
                QueueItem(
                    review=review, owner=model.owner, genre=genre, reason_keys=why, added_at=at
                )
            )
        if number % 10 == 0:
            shares.append(Share(review=review))
    frames = [Frame(review=review, photo=model.photos[0], position=0) for review in reviews]
    with transaction.atomic():
        for rows in (reviews, versions, frames, items, shares):
            type(rows[0]).objects.bulk_create(rows)


def measure(client: Any, url: str) -> tuple[int, float, float]:
    """Queries, and the median milliseconds on the clock and of CPU."""
    from django.db import connection

    assert client.get(url).status_code == 200, url
    queries, wall, cpu = [], [], []

    def counted(execute: Any, sql: str, *rest: Any) -> Any:
        queries.append(sql)
        return execute(sql, *rest)

    for _ in range(REPEATS):
        began = time.perf_counter(), time.process_time()
        with connection.execute_wrapper(counted):
            client.get(url)
        wall.append(time.perf_counter() - began[0])
        cpu.append(time.process_time() - began[1])
    return len(queries) // REPEATS, 1000 * median(wall), 1000 * median(cpu)


if __name__ == "__main__":
    on_empty_site(run)
