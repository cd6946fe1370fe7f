"""The pictures that pages show: upright, sRGB and without metadata."""

from io import BytesIO
from typing import Literal, get_args

from django.http import Http404, HttpResponse

from uploads.models import Photo
from uploads.preparing import full_size_copy
from uploads.spool import spooled
from uploads.storage import Missing, StorageFault, storage

Rendition = Literal["thumb", "display", "full"]


def rendition_bytes(photo: Photo, rendition: str) -> bytes:
    key = photo.derivative_key(rendition)
    try:
        return storage().read(key)
    except Missing:
        if rendition != "full":
            raise
    with spooled(storage().chunks(photo.original_key)) as original:
        jpeg = full_size_copy(original.path)
    storage().save(key, BytesIO(jpeg))
    return jpeg


def rendition_response(photo: Photo, rendition: str) -> HttpResponse:
    """The caller checks access. Browsers ask again each time, so access can be taken back."""
    if rendition not in get_args(Rendition):
        raise Http404
    try:
        jpeg = rendition_bytes(photo, rendition)
    except StorageFault as fault:
        return fault_response(fault)
    headers = {"Cache-Control": "private, no-cache"}
    return HttpResponse(jpeg, content_type="image/jpeg", headers=headers)


def fault_response(fault: StorageFault) -> HttpResponse:
    status = 404 if isinstance(fault, Missing) else 503
    return HttpResponse(fault.message, content_type="text/plain; charset=utf-8", status=status)
