"""Our own routes."""

from datetime import UTC, datetime, timedelta
from typing import Annotated, Any
from uuid import UUID

from channels.db import database_sync_to_async
from django.db.models import Q
from django.http import HttpResponse, HttpResponseBase
from ninja import Header, Query, Router
from pydantic import TypeAdapter

from evaluations.api.errors import invalid
from evaluations.api.feed import Feed
from evaluations.api.intake import admit
from evaluations.api.openapi import answers, reference, submits
from evaluations.api.resources import ReviewDetail, ReviewPage, ReviewSummary
from evaluations.api.submission import Submission
from evaluations.api.wire import (
    SSE,
    Request,
    json_response,
    parse_json,
    read_json,
    stream_response,
    validated,
)
from evaluations.models import Review
from evaluations.selectors import review_history
from evaluations.services import review_cancel
from evaluations.web import owned_or_404
from venus.text import Phrase

router = Router(tags=["Reviews"])

_FORM = "multipart/form-data"
_SUBMISSION = TypeAdapter(Submission)
_FIELDS = Submission.model_json_schema()["properties"]
_FILES = {"type": "array", "items": {"type": "string", "format": "binary"}}
_BODIES = {
    _FORM: {
        "schema": {
            "type": "object",
            "required": ["photos"],
            "properties": _FIELDS | {"photos": _FILES},
        }
    },
    "application/json": {
        "schema": reference(Submission),
        "example": {"photos": ["https://example.org/photo.jpg"]},
    },
}
_EPOCH, _TICK = datetime.fromtimestamp(0, UTC), timedelta(microseconds=1)


@router.post(
    "/reviews",
    response={200: ReviewDetail, 202: ReviewDetail},
    summary="Ask for a review",
    openapi_extra=submits(_BODIES),
)
async def submit(request: Request) -> HttpResponse:
    """Answers once the photos are stored: 202 for a new review, 200 for one that exists."""
    admitted = await admit(request, await database_sync_to_async(_submission)(request))
    response: HttpResponse = await database_sync_to_async(read)(request, admitted.review.pk)
    response.status_code = 200 if admitted.reused else 202
    response["Location"] = f"{request.path}/{admitted.review.pk}"
    return response


@router.get("/reviews", response=ReviewPage, summary="List your reviews", openapi_extra=answers())
def history(
    request: Request,
    limit: Annotated[int, Query(ge=1, le=100)] = 20,
    after: Annotated[str | None, Query(pattern=r"^[0-9]{1,17}-[0-9a-f]{32}$")] = None,
) -> HttpResponse:
    """Newest first. Follow `next`: reviews that come or go meanwhile shift nothing."""
    reviews = review_history(request.auth.pk)
    if after:
        ticks, key = after.split("-")
        at = _EPOCH + int(ticks) * _TICK
        reviews = reviews.filter(Q(created_at__lt=at) | Q(pk__lt=key), created_at__lte=at)
    found = list(reviews.order_by("-created_at", "-pk")[: limit + 1])
    page = ReviewPage(results=[ReviewSummary.of(review) for review in found[:limit]], next=None)
    if len(found) > limit:
        last = found[limit - 1]
        after = f"{(last.created_at - _EPOCH) // _TICK}-{last.pk.hex}"
        page.next = f"{request.path}?limit={limit}&after={after}"
    return json_response(request, page)


@router.get(
    "/reviews/{uuid:review_id}",
    response=ReviewDetail,
    url_name="review",
    summary="Read a review",
    openapi_extra=answers(),
)
def read(request: Request, review_id: UUID) -> HttpResponse:
    return json_response(request, ReviewDetail.of(_own(request, review_id)))


@router.post(
    "/reviews/{uuid:review_id}/cancel",
    response=ReviewDetail,
    summary="Cancel a review",
    openapi_extra=answers(),
)
def cancel(request: Request, review_id: UUID) -> HttpResponse:
    """One that has ended is left as it is."""
    review_cancel(review=_own(request, review_id), by=request.auth)
    return read(request, review_id)


@router.get(
    "/reviews/{uuid:review_id}/events", summary="Follow a review", openapi_extra=answers(SSE)
)
async def events(
    request: Request, review_id: UUID, last_id: Annotated[str, Header(alias="Last-Event-ID")] = ""
) -> HttpResponseBase:
    """Server-sent events, up to `verdict` or `error`. After that one's id, the answer is 204."""
    feed = await database_sync_to_async(
        lambda: Feed(_own(request, review_id), last_id, request.LANGUAGE_CODE)
    )()
    return HttpResponse(status=204) if feed.exhausted else stream_response(feed, SSE)


def _own(request: Request, review_id: UUID) -> Review:
    return owned_or_404(request.auth.pk, review_id, entries=False)


def _submission(request: Request) -> Submission:
    data = _form(request) if request.content_type == _FORM else read_json(request)
    return validated(_SUBMISSION, data)


def _form(request: Request) -> dict[str, Any]:
    fields: dict[str, Any] = {name: value for name, value in request.POST.items() if value}
    files = request.FILES.getlist("photos")
    # A form keeps no order between its files and its other fields.
    if (files and "photos" in fields) or request.FILES.keys() - {"photos"}:
        raise invalid("photos", Phrase("Send either files or text, all under this name"))
    if "context" in fields:
        fields["context"] = parse_json(fields["context"].encode(), name="context")
    return fields | {"photos": files or request.POST.getlist("photos")}
