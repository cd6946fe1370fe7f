"""Files that people take away."""

from collections.abc import AsyncIterator, Generator
from typing import IO

from asgiref.sync import sync_to_async
from django.conf import settings
from django.http import HttpRequest, StreamingHttpResponse
from django.utils.http import content_disposition_header

from uploads.storage.base import CHUNK


def site_origin(request: HttpRequest) -> str:
    """What goes before a path, in a link that is read elsewhere."""
    return settings.VENUS.public_url or request.build_absolute_uri("/").rstrip("/")


def zip_response(chunks: Generator[bytes, None, None], name: str) -> StreamingHttpResponse:
    """`chunks` may use the database. Given it directly, Django would read it whole first."""

    async def body() -> AsyncIterator[bytes]:
        try:
            while (chunk := await sync_to_async(lambda: next(chunks, None))()) is not None:
                yield chunk
        finally:
            await sync_to_async(chunks.close)()

    headers = {
        "Content-Disposition": content_disposition_header(True, name),
        "Cache-Control": "private, no-store",
    }
    return StreamingHttpResponse(body(), content_type="application/zip", headers=headers)


def file_chunks(file: IO[bytes]) -> Generator[bytes, None, None]:
    """From its start. It is closed at the end."""
    with file:
        file.seek(0)
        while chunk := file.read(CHUNK):
            yield chunk
