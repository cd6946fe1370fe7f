"""Which of a photographer's photos look alike."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evaluations.library.models import Card
from uploads.models import Photo, embedding_vector

# Cosines of two embeddings. Different photos of one kind of subject often pass 0.9.
SIMILAR = 0.88
_PLAINLY_THE_SAME = 0.96
_SAME_LAYOUT = 0.9
_SHORTLIST = 20
"""Signatures name this many suspects for each photo wanted, and embeddings then rank them."""


def signature_of(photo: Photo) -> bytes | None:
    return np.packbits(_vector(photo.embedding) > 0).tobytes() if photo.embedding else None


def most_alike(card: Card, among: Iterable[tuple[int, Any]], count: int) -> list[tuple[int, float]]:
    """Ids of cards with their likeness, closest first: one for each photo other than its own.

    `among` holds ids with their signatures.
    """
    if not (card.signature and card.photo and card.photo.embedding):
        return []
    rows = [row for row in among if row[1]]
    if not rows:
        return []
    ids, signatures = zip(*rows, strict=True)
    bits = np.frombuffer(b"".join(signatures), np.uint8).reshape(len(ids), -1)
    apart = np.bitwise_count(bits ^ np.frombuffer(card.signature, np.uint8)).sum(axis=1)
    suspects = Card.objects.filter(pk__in=[ids[n] for n in apart.argsort()[: _SHORTLIST * count]])
    wanted = _vector(card.photo.embedding)
    latest = {
        photo_id: (pk, float(_vector(embedding) @ wanted))
        for pk, photo_id, embedding in suspects.order_by("pk").values_list(
            "pk", "photo", "photo__embedding"
        )
        if photo_id != card.photo_id
    }
    return sorted(latest.values(), key=lambda found: -found[1])[:count]


def same_scene(one: Photo, other: Photo) -> bool:
    """Beyond doubt to the image model, or similar and with light and dark in the same places."""
    likeness = _likeness(one, other)
    return likeness >= _PLAINLY_THE_SAME or (likeness >= SIMILAR and _same_layout(one, other))


def could_follow(one: Photo, other: Photo) -> bool:
    """Alike enough for frames that were taken a moment apart."""
    return _likeness(one, other) >= SIMILAR or _same_layout(one, other)


def _likeness(one: Photo, other: Photo) -> float:
    known = one.embedding and other.embedding
    return float(_vector(one.embedding) @ _vector(other.embedding)) if known else 0


def _same_layout(*photos: Photo) -> bool:
    one, other = (_layout(photo.measurements["tones"]["brightness"]) for photo in photos)
    return bool(one @ other >= _SAME_LAYOUT)


def _vector(embedding: bytes | memoryview | None) -> NDArray[np.float32]:
    vector = embedding_vector(embedding)
    assert vector is not None
    return vector


def _layout(brightness: Sequence[int]) -> NDArray[np.float64]:
    centered = np.asarray(brightness, np.float64) - np.mean(brightness)
    return centered / (float(np.linalg.norm(centered)) or 1)
