"""The lists: what waits, and what an editor has decided."""

from collections import Counter
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from evaluations.editors.forms import FilterForm
from evaluations.editors.models import Act, QueueItem, Reason
from evaluations.editors.selectors import next_item, queue_length, queue_of
from evaluations.editors.views.access import editors_only
from evaluations.web import genre_choices

PAGE_SIZE = 48


@require_safe
@editors_only
def items(request: Any) -> HttpResponse:
    form = FilterForm(request.GET)
    form.is_valid()
    chosen = {name: value for name, value in form.cleaned_data.items() if value}
    # Remembered, so that each decision leads to the next item of the same list.
    if request.session.get("queue_filter", {}) != chosen:
        request.session["queue_filter"] = chosen

    # One pass over the queue gives every count on the page.
    kinds = queue_of(request.user.pk).order_by().values_list("reason_keys", "genre")
    total, counts = 0, Counter[str]()
    for keys, genre, number in kinds.annotate(Count("pk")):
        total += number
        if chosen.get("genre", genre) == genre:
            counts.update(dict.fromkeys(["", *keys.split()], number))
    ids = Paginator(filtered_queue(request).values_list("pk", flat=True), PAGE_SIZE)
    ids.count = counts[chosen.get("reason", "")]
    page = ids.get_page(request.GET.get("page"))
    # Joined only for this page, so that far pages are as quick as the first.
    shown = QueueItem.objects.filter(pk__in=list(page)).select_related("review", "claimed_by")
    context = {
        "title": _("Queue"),
        "page": page,
        "items": shown.order_by("added_at", "pk"),
        "chosen": chosen,
        "reasons": [
            (key, label, counts[key])
            for key, label in [("", _("All")), *Reason.choices]
            if counts[key] or key in ("", chosen.get("reason"))
        ],
        "genres": genre_choices(_("Any genre")),
        "count": total,
    }
    return render(request, "editors/queue.html", context)


@require_safe
@editors_only
def count(request: Any) -> HttpResponse:
    return render(request, "editors/_count.html", {"count": queue_length(request.user.pk)})


@require_safe
@editors_only
def start(request: Any) -> HttpResponse:
    return onward(request, after=None)


@require_safe
@editors_only
def decided(request: Any) -> HttpResponse:
    item = QueueItem.objects.filter(review=OuterRef("review")).values("pk")[:1]
    acts = Act.objects.filter(by=request.user, version__isnull=False).order_by("-pk")
    acts = acts.select_related("version").defer("version__data").annotate(item_id=Subquery(item))
    page = Paginator(acts, PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "editors/decided.html", {"title": _("Decided"), "page": page})


def filtered_queue(request: Any) -> QuerySet[QueueItem]:
    chosen = request.session.get("queue_filter", {})
    items = queue_of(request.user.pk)
    if "reason" in chosen:
        items = items.filter(reason_keys__contains=chosen["reason"])
    return items.filter(genre=chosen["genre"]) if "genre" in chosen else items


def onward(request: Any, *, after: QueueItem | None) -> HttpResponse:
    """To the next item; or, for an owner who has settled their own, to the result."""
    following = request.user.is_editor and next_item(request.user, filtered_queue(request), after)
    if following:
        return redirect(following)
    if after and after.owner_id == request.user.pk:
        return redirect(after.review)
    messages.info(request, _("Nothing else in this list is ready for you."))
    return redirect("queue")
