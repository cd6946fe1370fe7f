"""An owner's own photos. To anyone else they do not exist."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from itertools import chain
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe

from uploads.models import Photo
from uploads.services import photo_delete, rendition_response
from uploads.services.renditions import fault_response
from uploads.storage import StorageFault, storage

PAGE_SIZE = 60


def _own_photo(request: HttpRequest, photo_id: UUID) -> Photo:
    return get_object_or_404(Photo, pk=photo_id, owner=request.user.pk)


@require_safe
@login_required
def photos(request: HttpRequest) -> HttpResponse:
    own = Photo.objects.filter(owner=request.user.pk).only("name", "size").order_by("-created_at")
    page = Paginator(own, PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "uploads/photos.html", {"page": page})


@require_safe
def image(request: HttpRequest, photo_id: UUID, rendition: str) -> HttpResponse:
    response = rendition_response(_own_photo(request, photo_id), rendition)
    if response.status_code == 200:
        response["Cache-Control"] = "private, max-age=3600"  # Varies by cookie, so by session.
    return response


@require_safe
def original(request: HttpRequest, photo_id: UUID) -> HttpResponseBase:
    photo = _own_photo(request, photo_id)
    chunks = storage().chunks(photo.original_key)
    try:
        first = next(chunks)  # While a fault can still change the status.
    except StorageFault as fault:
        return fault_response(fault)
    headers = {
        "Content-Disposition": content_disposition_header(True, photo.name),
        "Content-Length": photo.size,
        "Cache-Control": "private, no-store",
    }
    body = _off_the_loop(chain([first], chunks))
    return StreamingHttpResponse(body, content_type=photo.media_type, headers=headers)


async def _off_the_loop(chunks: Iterator[bytes]) -> AsyncIterator[bytes]:
    while chunk := await asyncio.to_thread(next, chunks, b""):
        yield chunk


@require_http_methods(["GET", "POST"])
def delete(request: HttpRequest, photo_id: UUID) -> HttpResponse:
    photo = _own_photo(request, photo_id)
    if request.method == "GET":
        return render(request, "uploads/delete.html", {"photo": photo})
    photo_delete(photo=photo)
    messages.success(request, _("The photo and its reviews are deleted."))
    return redirect("photos")
