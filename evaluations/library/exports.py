"""A selection, as a sheet and as stars."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO

from django.db.models import QuerySet
from django.urls import reverse

from evaluations.library.models import Card
from evaluations.library.selectors import burst_sizes, on_top
from evaluations.models import Frame
from uploads.storage import storage
from venus.sheets import write_sheet
from venus.text import Phrase
from venus.xmp import Program, Rated, Stars, write_zip

COLUMNS = ["file", "total", "stars", "technical", "genre", "state", "camera", "lens"]
COLUMNS += ["taken", "reviewed", "burst", "note", "link"]
_STEPS = (5, 6, 7, 8)
"""The totals at which a photo earns its second star, its third, and so on."""


def stars_of(total: float) -> int:
    return 1 + bisect_right(_STEPS, total)


def selection_sheet(cards: QuerySet[Card], origin: str) -> bytes:
    """A row for each review. A group's names its files in order."""
    files: dict[object, list[str]] = {}
    frames = Frame.objects.filter(review__in=cards.filter(photo=None).order_by().values("review"))
    for review_id, name in frames.values_list("review", "photo__name"):
        files.setdefault(review_id, []).append(name)
    rows = cards.values_list(
        *("review", "photo__name", "total", "technical", "genre", "state", "camera", "lens"),
        *("taken_at", "review__created_at", "burst", "review__note"),
        named=True,
    )
    return write_sheet(
        COLUMNS,
        (
            [
                row.photo__name or "; ".join(files.get(row.review, [])),
                row.total,
                None if row.total is None else stars_of(row.total),
                row.technical or None,
                *(row.genre, row.state, row.camera, row.lens),
                None if row.taken_at == row.review__created_at else f"{row.taken_at:%F %T}",
                f"{row.review__created_at:%F %T}",
                row.burst,
                row.review__note,
                origin + reverse("review", args=[row.review]),
            ]
            for row in rows.iterator()
        ),
    )


def starred(cards: QuerySet[Card]) -> QuerySet[Card]:
    """Stars are for one photo with a score."""
    return cards.exclude(photo=None).exclude(total=None)


def stars_zip(
    cards: QuerySet[Card], out: IO[bytes], *, program: Program, raw_suffix: str, language: str
) -> list[Phrase]:
    return write_zip(out, _rated(cards), program=program, raw_suffix=raw_suffix, language=language)


def _rated(cards: QuerySet[Card]) -> Iterator[Rated]:
    """A photo goes by its latest review, and the best frame of a burst is a pick."""
    rows = starred(cards).select_related("photo").defer("photo__embedding", "photo__measurements")
    latest = {card.photo_id: card for card in rows.order_by("pk")}
    sizes = burst_sizes(latest.values())
    bursts = Card.objects.filter(burst__in=[burst for burst, size in sizes.items() if size > 1])
    picks = set(on_top(bursts).values_list("photo", flat=True))
    for card in latest.values():
        if card.photo and card.total is not None:
            read: Callable[[], bytes] = partial(storage().read, card.photo.original_key)
            stars = Stars(rating=stars_of(card.total), picked=card.photo_id in picks)
            yield Rated(card.photo.name, stars, read)
