"""The views that static/uploads/transfer.js talks to. An error is `{"error": {"message"}}`."""

from collections.abc import Callable
from dataclasses import asdict
from functools import wraps
from http import HTTPStatus
from typing import IO, Any, cast
from uuid import UUID

from django import forms
from django.core.signing import BadSignature
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_POST

from uploads.forms import BeginForm, PartForm
from uploads.models import Photo, Upload
from uploads.parts import part_sizes
from uploads.services import transfers
from uploads.storage import StorageFault
from uploads.storage.folder import read_ticket
from venus.errors import Refused, UnreadablePhoto
from venus.text import say

View = Callable[..., HttpResponse]


def _error(status: HTTPStatus, message: str) -> JsonResponse:
    error = {"code": status.name, "message": say(message, get_language())}
    return JsonResponse({"error": error}, status=status)


def _errors_as_json(view: View) -> View:
    @wraps(view)
    def answer(request: HttpRequest, **arguments: Any) -> HttpResponse:
        try:
            return view(request, **arguments)
        except Http404:
            return _error(HTTPStatus.NOT_FOUND, _("This upload has expired. Try again."))
        except UnreadablePhoto as error:
            return _error(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, error.message)
        except StorageFault as error:
            return _error(HTTPStatus.SERVICE_UNAVAILABLE, error.message)
        except Refused as error:
            return _error(HTTPStatus.BAD_REQUEST, error.message)

    return answer


def _signed_in(view: View) -> View:
    """A script can do nothing with a redirect to the sign-in page."""

    @wraps(view)
    def answer(request: HttpRequest, **arguments: Any) -> HttpResponse:
        if not request.user.is_authenticated:
            return _error(HTTPStatus.FORBIDDEN, _("You are signed out. Sign in, and try again."))
        return view(request, **arguments)

    return answer


def _valid(form: forms.Form) -> dict[str, Any]:
    if not form.is_valid():
        raise Refused(_("These values are not valid: %s.") % ", ".join(form.errors))
    return form.cleaned_data


def _own_upload(request: HttpRequest, upload_id: UUID) -> Upload:
    return get_object_or_404(Upload, pk=upload_id, owner=request.user)


def _stored(photo: Photo) -> JsonResponse:
    urls = {kind: reverse("photo-image", args=[photo.pk, kind]) for kind in ("thumb", "display")}
    return JsonResponse({"photo": {"id": photo.pk, **urls}})


@require_POST
@_signed_in
@_errors_as_json
def begin(request: HttpRequest) -> HttpResponse:
    begun = transfers.upload_begin(owner=request.user, **_valid(BeginForm(request.POST)))
    if isinstance(begun, Photo):
        return _stored(begun)
    parts = [
        {"size": size, "sign": reverse("upload-sign", args=[begun.pk, number])}
        for number, size in enumerate(part_sizes(begun.size))
    ]
    steps = {step: reverse(f"upload-{step}", args=[begun.pk]) for step in ("finish", "cancel")}
    return JsonResponse({"upload": {"parts": parts, **steps}}, status=HTTPStatus.CREATED)


@require_POST
@_signed_in
@_errors_as_json
def sign(request: HttpRequest, upload_id: UUID, number: int) -> HttpResponse:
    upload = _own_upload(request, upload_id)
    target = transfers.part_sign(upload=upload, number=number, **_valid(PartForm(request.POST)))
    return JsonResponse(asdict(target))


@csrf_exempt  # As at a bucket, the signature is the permission.
@require_http_methods(["PUT"])
@_errors_as_json
def put(request: HttpRequest, ticket: str) -> HttpResponse:
    try:
        key, size, sha256 = read_ticket(ticket)
    except BadSignature:
        return _error(HTTPStatus.FORBIDDEN, _("This upload has expired. Try again."))
    transfers.part_receive(key=key, size=size, sha256=sha256, body=cast(IO[bytes], request))
    return HttpResponse()


@require_POST
@_signed_in
@_errors_as_json
def finish(request: HttpRequest, upload_id: UUID) -> HttpResponse:
    return _stored(transfers.upload_finish(upload=_own_upload(request, upload_id)))


@require_POST
@_signed_in
@_errors_as_json
def cancel(request: HttpRequest, upload_id: UUID) -> HttpResponse:
    transfers.upload_discard(upload=_own_upload(request, upload_id))
    return JsonResponse({})
