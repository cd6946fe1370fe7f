"""From an original to what jurors and pages need."""

from dataclasses import dataclass
from pathlib import Path

from asgiref.sync import async_to_sync
from django.conf import settings

from venus.imaging import THUMB_EDGE, Picture, encode_jpeg, open_photo, prepare
from venus.imaging.threads import decoders


@dataclass(frozen=True)
class Prepared:
    picture: Picture
    media_type: str
    derivatives: dict[str, bytes]


def prepared(original: Path) -> Prepared:
    """Raises `UnreadablePhoto`. The caller's thread waits for a decoder."""
    result = decoders().submit(_prepare, original).result()
    judge = settings.VENUS_ENGINE.builtin
    if judge.loaded:
        async_to_sync(judge.embed)(result.picture)
    return result


def full_size_copy(original: Path) -> bytes:
    return decoders().submit(lambda: encode_jpeg(open_photo(original).image(), 92)).result()


def _prepare(original: Path) -> Prepared:
    file = open_photo(original)
    picture = prepare(file)
    image = file.display()
    thumb = image.copy()
    thumb.thumbnail((THUMB_EDGE, THUMB_EDGE))
    derivatives = {
        "model": picture.jpeg,
        "display": encode_jpeg(image),
        "thumb": encode_jpeg(thumb),
    }
    return Prepared(picture, file.media_type, derivatives)
