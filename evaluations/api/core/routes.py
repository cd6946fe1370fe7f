from collections.abc import AsyncGenerator, AsyncIterator, Callable
from contextlib import aclosing
from typing import Any

from channels.db import database_sync_to_async
from django.http import HttpResponse, HttpResponseBase
from django.urls import reverse
from ninja import Router

from evaluations.api.core import bodies
from evaluations.api.core.roles import Json
from evaluations.api.core.translation import Translation, event
from evaluations.api.errors import problem_of, why_stopped
from evaluations.api.intake import Admitted, admit
from evaluations.api.openapi import answers, reference, submits
from evaluations.api.selectors import has_ended, review_now, was_debated
from evaluations.api.submission import Submission
from evaluations.api.wire import (
    NDJSON,
    SSE,
    Request,
    encoded,
    json_response,
    read_json,
    stream_response,
)
from evaluations.progress import Progress
from evaluations.relay import watch
from venus.errors import VenusError
from venus.genres import GENRES
from venus.text import Phrase, say

router = Router(tags=["Venus Core"])

JSON = "application/json"
_FRAMES = {SSE: b"data: %s\n\n", NDJSON: b"%s\n"}

Reader = Callable[[Any], tuple[Submission, bodies.StreamMode]]


@router.get("/metadata", summary="Genres, subtypes and dimensions", openapi_extra=answers(JSON))
def metadata(request: Request) -> HttpResponse:
    language = request.LANGUAGE_CODE
    genres = {}
    for genre in GENRES.values():
        labels = {key: say(label, language) for key, label in genre.dimensions.items()}
        genres[genre.key] = {
            "label": say(genre.label, language),
            "dimensionLabels": list(labels.values()),
            "subtypes": [
                {"value": key, "label": say(subtype.label, language)}
                for key, subtype in genre.subtypes.items()
            ],
            "dimensions": [{"key": key, "label": label} for key, label in labels.items()],
        }
    return json_response(request, genres)


async def _evaluate(request: Request, read: Reader, media_type: str) -> HttpResponseBase:
    submission, mode = await database_sync_to_async(lambda: read(read_json(request)))()
    admitted = await admit(request, submission, core=True)
    events = _events(admitted, "values" if media_type == JSON else mode)
    response: HttpResponseBase
    if media_type == JSON:
        try:
            *_, last = [each async for each in events]
        finally:
            await database_sync_to_async(admitted.leave)()
        response = json_response(request, last["data"])
    else:
        response = stream_response(_Stream(admitted, events, _FRAMES[media_type]), media_type)
    response["Venus-Review-Id"] = str(admitted.review.pk)
    return response


async def _events(admitted: Admitted, mode: bodies.StreamMode) -> AsyncGenerator[Json]:
    """Up to the result. If there is to be none, it raises."""
    translation = Translation(admitted.submission, mode, admitted.request.LANGUAGE_CODE)
    progress = Progress()
    async with aclosing(watch(admitted.review.pk)) as news:
        async for batch in news:
            if batch:
                progress = Progress() if batch.whole else progress
                for heard in batch.events:
                    progress.add(heard)
            else:
                review = await database_sync_to_async(review_now)(admitted.review)
                if has_ended(review):
                    break
            for each in translation.advance(progress):
                yield each
    if not (review and review.is_judged and review.version):
        raise why_stopped(review)
    if not was_debated(review.version.verdict):
        message = Phrase(
            "An editor ended the debate and gave a verdict. Read it at {path}.",
            path=reverse("api:review", args=[review.pk]),
        )
        raise VenusError(message)
    for each in translation.conclude(review.version, reused=admitted.reused):
        yield each


class _Stream:
    """Django calls `close`, off the event loop, however the response ends."""

    def __init__(self, admitted: Admitted, events: AsyncGenerator[Json], frame: bytes) -> None:
        self.close = admitted.leave
        self._events, self._frame = events, frame
        self._language = admitted.request.LANGUAGE_CODE

    async def __aiter__(self) -> AsyncIterator[bytes]:
        try:
            async with aclosing(self._events):
                async for each in self._events:
                    yield self._frame % encoded(each, self._language)
        except Exception as error:
            yield self._frame % encoded(event("error", error=problem_of(error)), self._language)


def _add(path: str, read: Reader, body: Json, media_type: str, summary: str) -> None:
    async def view(request: Request) -> HttpResponseBase:
        return await _evaluate(request, read, media_type)

    name = path.strip("/").replace("/", "_")
    extra = submits({JSON: body}, media_type)
    router.post(path, operation_id=name, url_name=name, summary=summary, openapi_extra=extra)(view)


_URLS = ["https://example.org/first.jpg", "https://example.org/second.jpg"]
for _path, _read, _shape, _example, _what in (
    ("/evaluate", bodies.single, bodies.Evaluate, {"imageUrl": _URLS[0]}, "a photo"),
    (
        "/evaluate/group",
        bodies.group,
        bodies.EvaluateGroup,
        {"imageUrls": _URLS, "mode": "compare"},
        "a series or a comparison",
    ),
):
    _body = {"schema": reference(_shape), "example": _example}
    _add(_path, _read, _body, JSON, f"Review {_what}, and wait for the result")
    _add(f"{_path}/stream", _read, _body, SSE, f"Review {_what}, as server-sent events")
    _add(f"{_path}/stream/jsonl", _read, _body, NDJSON, f"Review {_what}, one event to a line")
