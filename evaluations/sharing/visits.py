"""The visitor's side. Nothing here depends on who is signed in."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.cache import add_never_cache_headers
from django.views.decorators.http import require_safe

from evaluations.sharing import artwork
from evaluations.sharing.models import Share
from evaluations.sharing.pictures import page_picture
from evaluations.sharing.public import showing_of
from evaluations.sharing.selectors import live_shares
from evaluations.web import site_origin
from uploads.models import Photo
from uploads.services.renditions import fault_response
from uploads.storage import StorageFault

View = Callable[..., HttpResponse]


def by_link(view: View) -> View:
    """Gives the view the share that the link names. No cache may outlive it."""

    @require_safe
    @wraps(view)
    def guarded(request: HttpRequest, token: str, **arguments: Any) -> HttpResponse:
        share = get_object_or_404(live_shares(), token=token)
        try:
            response = view(request, share, **arguments)
        except StorageFault as fault:
            # Without its message, which may name the storage's address.
            response = HttpResponse(status=fault_response(fault).status_code)
        add_never_cache_headers(response)
        if not share.indexed:
            response["X-Robots-Tag"] = "noindex"
        return response

    return guarded


@by_link
def page(request: HttpRequest, share: Share) -> HttpResponse:
    context = {
        "showing": showing_of(share),
        "token": share.token,
        "indexed": share.indexed,
        "card_size": artwork.CARD,
        "site": site_origin(request),
    }
    # With no request in the context, the owner sees just what a visitor does.
    return HttpResponse(render_to_string("sharing/page.html", context))


@by_link
def photo(request: HttpRequest, share: Share, number: int) -> HttpResponse:
    return _jpeg(page_picture(_photo(share, number), among=len(share.review.photos)))


@by_link
def large_photo(request: HttpRequest, share: Share, number: int) -> HttpResponse:
    return _jpeg(page_picture(_photo(share, number), among=1))


@by_link
def card(request: HttpRequest, share: Share) -> HttpResponse:
    # The programs that fetch it do not know their readers' language.
    with translation.override(share.review.language):
        return _jpeg(artwork.card(artwork.Copy.of(showing_of(share), share.review.photos)))


@by_link
def poster(request: HttpRequest, share: Share) -> HttpResponse:
    response = _jpeg(artwork.poster(artwork.Copy.of(showing_of(share), share.review.photos)))
    response["Content-Disposition"] = 'attachment; filename="venus-poster.jpg"'
    return response


def _photo(share: Share, number: int) -> Photo:
    if not 1 <= number <= len(share.review.photos):
        raise Http404
    return share.review.photos[number - 1]


def _jpeg(data: bytes) -> HttpResponse:
    return HttpResponse(data, content_type="image/jpeg")
