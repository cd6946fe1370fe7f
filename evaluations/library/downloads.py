"""Files that people take away."""

from collections.abc import AsyncIterator, Callable, Generator
from tempfile import TemporaryFile

from asgiref.sync import sync_to_async
from django.http import HttpResponse, StreamingHttpResponse
from django.utils.http import content_disposition_header

from evaluations.display.labels import reader_language
from uploads.storage.base import CHUNK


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


def stars_response(
    name: str, write: Callable[..., object], **options: str
) -> StreamingHttpResponse:
    """`write` fills a file with the ZIP, which with copies of the JPEGs can run to gigabytes."""
    file = TemporaryFile()  # noqa: SIM115 (the response closes it)
    write(file, language=reader_language(), **options)

    def chunks() -> Generator[bytes, None, None]:
        with file:
            file.seek(0)
            yield from iter(lambda: file.read(CHUNK), b"")

    return zip_response(chunks(), name)


def sheet_response(data: bytes, name: str) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(data, content_type="text/csv; charset=utf-8", headers=headers)
