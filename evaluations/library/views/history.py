from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import Max, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from evaluations.library import selectors
from evaluations.library.forms import FilterForm, SelectionForm
from evaluations.library.models import Card
from evaluations.web import user_of

PAGE_SIZE = 48


def own_cards(request: HttpRequest) -> QuerySet[Card]:
    return selectors.cards_of(user_of(request).pk)


def found_by(request: HttpRequest, form: FilterForm) -> tuple[QuerySet[Card], Card | None]:
    """The cards that the address asks for, and the one that they are to look like."""
    cards = form.matching(own_cards(request))
    if "like" not in form.asked:
        return cards, None
    model = get_object_or_404(own_cards(request).exclude(photo=None), review=form.asked["like"])
    return selectors.like(model, cards), model


@require_safe
@login_required
@never_cache
def history(request: HttpRequest) -> HttpResponse:
    own, form = own_cards(request), FilterForm(request.GET)
    newest = own.aggregate(newest=Max("pk"))["newest"]
    form.offer_gear(own)
    found, model = found_by(request, form)
    # A filter shows every frame that it finds, even one that lies under a better one.
    listed = found if form.narrows else selectors.on_top(found)
    pages = Paginator(listed.values_list("pk", flat=True), PAGE_SIZE)
    if form.narrows:
        count = pages.count
    else:
        count, pages.count = selectors.count_with_tiles(found.order_by())
    page = pages.get_page(request.GET.get("page"))
    cards = _tiles(request, list(page))
    sizes = selectors.burst_sizes(cards)
    context = {
        "form": form,
        "page": page,
        "tiles": [(card, sizes.get(card.burst, 0)) for card in cards],
        "count": count,
        "newest": newest,
        "model": model,
        "running": _running(cards),
    }
    return render(request, "library/history.html", context)


@require_safe
@login_required
@never_cache
def captions(request: HttpRequest) -> HttpResponse:
    """Of the reviews that an open page shows as running."""
    form = SelectionForm(request.GET)
    if not form.is_valid():
        return HttpResponseBadRequest()
    cards = _tiles(request, form.cleaned_data["cards"][:PAGE_SIZE])
    return render(request, "library/captions.html", {"cards": cards, "running": _running(cards)})


def _tiles(request: HttpRequest, ids: list[int]) -> list[Card]:
    return selectors.with_reviews(user_of(request).pk, ids)


def _running(cards: list[Card]) -> list[int]:
    """By the card, which is read first: a verdict that lands in between is fetched once more."""
    return [card.pk for card in cards if card.state == Card.State.RUNNING]
