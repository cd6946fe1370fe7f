"""From each way to name a photo, to the stored photo."""

import asyncio
import binascii
import re
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from tempfile import TemporaryFile
from typing import IO, Any
from urllib.parse import unquote
from uuid import UUID

from channels.db import database_sync_to_async
from django.contrib.auth.models import AbstractBaseUser

from evaluations.api.fetch import fetch
from evaluations.api.submission import Source
from uploads.models import Photo
from uploads.services import photo_from_bytes
from venus.errors import Refused
from venus.text import Phrase

# Their own threads: these wait for a decoder, and would starve running reviews of asyncio's.
# Few, since each holds a whole file in memory.
_storers = ThreadPoolExecutor(4, thread_name_prefix="api")

_DATA_URL = re.compile(r"data:[^,]{0,200};base64,", re.IGNORECASE)
_PLAIN_BASE64 = str.maketrans("-_", "+/", "= \t\r\n")


async def photos_from(sources: Sequence[Source], owner: AbstractBaseUser) -> list[Photo]:
    async def numbered(number: int, source: Source) -> Photo:
        try:
            return await _photo_from(source, owner)
        except Refused as error:
            if len(sources) == 1:
                raise
            message = Phrase("Photo {number}: {reason}", number=number, reason=error.message)
            raise Refused(message) from None

    try:
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(numbered(*each)) for each in enumerate(sources, 1)]
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None
    return [task.result() for task in tasks]


async def _photo_from(source: Source, owner: AbstractBaseUser) -> Photo:
    if not isinstance(source, str):
        return await _store(owner, lambda: _whole(source), source.name or "")
    if source[:5].lower() == "data:":
        return await _store(owner, lambda: _decoded(source), "")
    if source[:8].lower().startswith(("http://", "https://")):
        with TemporaryFile() as file:
            await fetch(source, file)
            # The query is left out of the name: it may be a signature.
            return await _store(owner, lambda: _whole(file), unquote(re.split("[?#]", source)[0]))
    photo: Photo = await database_sync_to_async(_stored)(source, owner)
    return photo


async def _store(owner: AbstractBaseUser, read: Callable[[], bytes], name: str) -> Photo:
    def store() -> Photo:
        return photo_from_bytes(owner=owner, data=read(), name=name)

    photo: Photo = await database_sync_to_async(store, thread_sensitive=False, executor=_storers)()
    return photo


def _whole(file: IO[bytes] | Any) -> bytes:
    file.seek(0)
    return file.read()


def _decoded(url: str) -> bytes:
    """Either alphabet, wrapped or not, padded or not."""
    try:
        if head := _DATA_URL.match(url):
            text = url[head.end() :].translate(_PLAIN_BASE64)
            text += "=" * (-len(text) % 4)
            return binascii.a2b_base64(text, strict_mode=True)
    except ValueError:
        pass
    raise Refused(Phrase("A data: URL must be valid base64, as in “data:image/jpeg;base64,…”."))


def _stored(key: str, owner: AbstractBaseUser) -> Photo:
    try:
        return Photo.objects.get(owner_id=owner.pk, pk=UUID(key))
    except (ValueError, Photo.DoesNotExist):
        message = Phrase("This is not a data: URL, an http(s) URL or the id of a photo of yours.")
        raise Refused(message) from None
