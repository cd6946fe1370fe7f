"""What the views of every area share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlsplit
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpRequest

from evaluations.display.labels import genre_label, said
from evaluations.models import Review
from evaluations.selectors import review_owned_by
from venus.errors import VenusError
from venus.genres import GENRES


def user_of(request: HttpRequest) -> Any:
    """Signed in, behind `login_required`."""
    return request.user


def own_review(request: HttpRequest, review_id: UUID, *, entries: bool = True) -> Review:
    return owned_or_404(user_of(request).pk, review_id, entries=entries)


def owned_or_404(user_id: int, review_id: UUID, *, entries: bool) -> Review:
    """Without `entries`, a contest's entry is not found: it is in the hands of its contest."""
    review = review_owned_by(user_id, review_id)
    if review is None or (review.batch and not entries):
        raise Http404
    return review


@contextmanager
def refusals_shown(request: HttpRequest) -> Iterator[None]:
    try:
        yield
    except VenusError as error:
        messages.error(request, said(error.message))


def site_origin(request: HttpRequest) -> str:
    """What goes before a path, in a link that is read elsewhere."""
    return settings.VENUS.public_url or request.build_absolute_uri("/").rstrip("/")


def is_local(link: str) -> bool:
    return urlsplit(link).hostname in ("localhost", "127.0.0.1", "::1")


def genre_choices(blank: Any) -> list[tuple[str, Any]]:
    return [("", blank), *((key, genre_label(key)) for key in GENRES)]
