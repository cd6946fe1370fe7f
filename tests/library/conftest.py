from io import BytesIO

import numpy as np
import pytest
from asgiref.sync import async_to_sync
from PIL import ExifTags, Image

from evaluations import services
from evaluations.learning.services import review_learn
from evaluations.library.models import Card
from evaluations.states import State
from tests.evaluations.conftest import queued, run, seat, visit
from tests.site_fixtures import jpeg_bytes
from uploads.models import Photo
from uploads.services import photo_from_bytes
from venus.genres import GENRES
from venus.usage import Usage
from venus.verdict import Verdict

__all__ = ["queued", "run", "seat", "visit"]


def shot(scene, *, frame=0, camera="", lens="", taken=""):
    """Frames of one scene differ only in their compression."""
    exif, buffer = Image.Exif(), BytesIO()
    exif[ExifTags.Base.Model] = camera
    details = exif.get_ifd(ExifTags.IFD.Exif)
    details[ExifTags.Base.LensModel] = lens
    details[ExifTags.Base.DateTimeOriginal] = taken
    image = Image.open(BytesIO(jpeg_bytes(scene, (160, 120))))
    image.save(buffer, "JPEG", exif=exif, quality=90 - frame)
    return buffer.getvalue()


def embedding(scene, *, away=0.0):
    """A unit vector for the scene. `away` turns it by about that many radians."""
    base, other = (np.random.default_rng(seed).standard_normal(768) for seed in (scene, 999))
    vector = base * np.cos(away) + other * np.sin(away)
    return (vector / np.linalg.norm(vector)).astype("<f4").tobytes()


def verdict_of(total, genre="landscape", **changes):
    made = {
        "subtype": next(iter(GENRES[genre].subtypes)),
        "dimensions": dict.fromkeys(GENRES[genre].dimensions, total),
        "depth": "standard",
        "judge": "A judge",
        "rubric": "1",
        "technical": 5,
        "critique": "",
        "confidence": 0.9,
        "needs_editor": False,
        "degraded": False,
        "usage": Usage(),
        **{key: [] for key in ("doubts", "findings", "fixes", "arguments", "transcript")},
    }
    return Verdict(genre=genre, total=total, **made | changes)


def conclude(review, verdict):
    services.review_move(review=review, to=State.REGISTERED, by=None, why="Begun.")
    services.verdict_append(review=review, verdict=verdict, author=None)
    services.review_move(review=review, to=State.FINALIZED, by=None, why="Judged.")
    review_learn(review=review)


@pytest.fixture
def add(queued, owner):
    """Stores a photo and its review, and gives the card. With no total, it is still running."""
    scenes = iter(range(100, 1000))

    def add(name, total=None, *, by=owner, scene=None, look=None, note="", verdict=(), **exif):
        data = shot(next(scenes) if scene is None else scene, **exif)
        photo = photo_from_bytes(owner=by, data=data, name=name)
        Photo.objects.filter(pk=photo.pk).update(embedding=look)
        review = services.review_start(by=by, photos=[photo], note=note, fresh=True).review
        if total is not None:
            conclude(review, verdict_of(total, **dict(verdict)))
        return Card.objects.get(review=review)

    return add


@pytest.fixture
def listed(visit):
    """The file names that History shows."""

    def listed(**query):
        tiles = visit.get("/history/", query).context["tiles"]
        return [card.review.photos[0].name for card, _frames in tiles]

    return listed


def downloaded(response):
    async def read():
        return [chunk async for chunk in response.streaming_content]

    return async_to_sync(read)()
