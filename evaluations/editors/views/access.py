"""The checks in front of every page of the queue."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.db.models import Prefetch
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from evaluations.editors.models import QueueItem
from evaluations.editors.selectors import may_decide
from evaluations.models import Review
from evaluations.selectors import with_photos
from evaluations.states import State

View = Callable[..., HttpResponse]


def editors_only(view: View) -> View:
    """The group is all that it takes: no permission, and no superuser."""

    @wraps(view)
    def checked(request: Any, **arguments: Any) -> HttpResponse:
        if not request.user.is_editor:
            raise Http404
        return view(request, **arguments)

    return never_cache(login_required(checked))


def item_for(user: Any, item_id: int) -> QueueItem:
    """Open or closed. Nobody finds one that they could not decide."""
    items = QueueItem.objects.prefetch_related(
        Prefetch("review", with_photos(Review.objects.all()))
    )
    item = get_object_or_404(items, pk=item_id)
    if not may_decide(user, item.review):
        raise Http404
    return item


def is_open(item: QueueItem) -> bool:
    return item.closed_at is None and item.review.state != State.CANCELLED


def with_open_item(view: View) -> View:
    """Hands the view its item, for as long as that is in the queue."""

    @wraps(view)
    def checked(request: Any, item_id: int, **arguments: Any) -> HttpResponse:
        item = item_for(request.user, item_id)
        if is_open(item):
            return view(request, item, **arguments)
        typed = request.POST.get("reason") or request.POST.get("back-reason")
        context = {"title": _("No longer in the queue"), "typed": typed}
        return render(request, "editors/closed.html", context, status=410)

    return never_cache(login_required(checked))
