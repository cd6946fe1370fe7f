"""Times History and Progress for one photographer with 10,000 and with 100,000 reviews.

    python -m benchmarks.history

One review is real. The rest are made-up rows, each with its own photo and a random embedding; a
fifth are frames of bursts. Times are of the whole request through Django's test client, on SQLite.
It fails if a page takes more queries at the larger size.
"""

from datetime import timedelta
from typing import Any

import numpy as np

from benchmarks.pages import measure, on_empty_site, real_review

SIZES = (10_000, 100_000)
FILTERS = [
    *("", "page=9999", "q=img_125", "q=harbor+fog", "q=nothing", "genre=portrait", "state=failed"),
    *("least=7", "least=5&most=6", "camera=Camera+3", "lens=Lens+7", "burst=10&sort=best"),
    "since=2024-01-01&until=2024-01-31",
    "q=fog&genre=portrait&least=5&camera=Camera+3&sort=best",
    *(f"sort={key}" for key in ("oldest", "best", "worst", "taken", "name")),
    "sort=best&page=9999",
]


def run() -> bool:
    from django.test import Client

    from evaluations.library.models import Card

    review = real_review()
    client = Client(headers={"host": "localhost"})
    client.force_login(review.owner)
    print(f"{'Page':64}{'Reviews':>9}{'Queries':>9}{'Median ms':>11}{'CPU ms':>8}")
    passed, stored, first = True, 0, {}
    for size in SIZES:
        while stored < size:
            fill(review, range(stored, stored + 2500))
            stored += 2500
        newest = Card.objects.latest("pk")
        pages = {f"/history/?{query}": f"/history/?{query}" for query in FILTERS} | {
            "more like this": f"/history/?like={newest.review_id}",
            "a report, with its search for an earlier photo": f"/reviews/{newest.review_id}/",
            "/progress/": "/progress/",
        }
        for name, url in pages.items():
            queries, wall, cpu = measure(client, url)
            good = queries <= first.setdefault(name, queries)
            passed &= good
            row = f"{name:64}{size:9,}{queries:9}{wall:11.1f}{cpu:8.1f}{'' if good else '  MORE'}"
            print(row, flush=True)
    return passed


def fill(model: Any, numbers: range) -> None:
    from django.db import transaction

    from evaluations.library.likeness import signature_of
    from evaluations.library.models import Card
    from evaluations.models import Frame, Review, VerdictVersion
    from uploads.models import Photo
    from venus.genres import GENRES

    random, genres, owner = np.random.default_rng(numbers.start), list(GENRES), model.owner
    rows = []
    for number in numbers:
        key, name, genre = number + 10, f"img_{number}.jpg", genres[number // 5 % len(genres)]
        total, failed = round(float(random.uniform(3, 9)), 1), number % 100 == 98
        vector = random.standard_normal(768, np.float32)
        photo = Photo(owner=owner, sha256=str(number), name=name, size=1, width=3, height=2)
        photo.metadata, photo.measurements = {}, {}
        photo.embedding = (vector / np.linalg.norm(vector)).tobytes()
        state = "failed" if failed else "finalized"
        review = Review(owner=owner, depth="standard", state=state, version_id=key)
        # No list reads a verdict's text, so only the one whose report is opened has it.
        data = model.version.data if number == numbers[-1] else {}
        summary = {"genre": genre, "total": total, "confidence": 0.7, "degraded": False}
        version = VerdictVersion(pk=key, review=review, number=1, data=data, seconds=9, **summary)
        camera, lens = f"Camera {number // 5 % 7}", f"Lens {number // 5 % 13}"
        scores = {"total": total, **dict.fromkeys(GENRES[genre].dimensions, total)}
        card = Card(
            pk=key,
            review=review,
            owner=owner,
            photo=photo,
            name=name,
            genre=genre,
            total=total,
            camera=camera,
            lens=lens,
            scores=scores,
            state="failed" if failed else "finished",
            taken_at=model.created_at - timedelta(hours=3 * number % 50_021),
            burst=key - number % 25 if number % 25 < 5 else None,
            jury="made up",
            scored_as=genre,
            signature=signature_of(photo),
            words=f"{name} {camera} {lens} {'fog in the harbor' * (number % 9 == 0)}".lower(),
        )
        rows.append((photo, review, version, Frame(review=review, photo=photo, position=0), card))
    with transaction.atomic():
        for table in zip(*rows, strict=True):
            type(table[0]).objects.bulk_create(table)


if __name__ == "__main__":
    on_empty_site(run)
