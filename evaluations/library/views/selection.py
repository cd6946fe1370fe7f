"""What can be done to the reviews that are ticked in History."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from evaluations import services
from evaluations.library import exports
from evaluations.library.downloads import sheet_response, stars_response
from evaluations.library.forms import FilterForm, SelectionForm, StarsForm
from evaluations.library.models import Card
from evaluations.library.selectors import with_reviews
from evaluations.library.views.history import found_by, own_cards
from evaluations.models import Review
from evaluations.web import refusals_shown, site_origin
from uploads.models import Photo
from uploads.services import photo_delete
from venus.errors import Refused
from venus.text import Phrase

MOST_AT_ONCE = 2000
MOST_AGAIN = 100
_PREVIEW = 12


@dataclass(frozen=True)
class Selection:
    request: HttpRequest
    form: SelectionForm
    cards: QuerySet[Card]

    @property
    def user(self) -> Any:
        return self.request.user

    def limit(self, most: int) -> None:
        if self.cards.count() > most:
            raise Refused(Phrase("Select at most {most:,} reviews for this.", most=most))

    def reviews(self, *states: str) -> list[Review]:
        self.limit(MOST_AT_ONCE)
        cards = self.cards.filter(state__in=states)
        return [card.review for card in cards.select_related("review")]

    def ask(self, template: str, **context: object) -> HttpResponse:
        """A page that posts the same selection again."""
        context |= {"selection": self.form, "back": _history(self.request)}
        return render(self.request, template, context)


@require_POST
@login_required
def selection(request: HttpRequest) -> HttpResponseBase:
    form, act = SelectionForm(request.POST), _ACTIONS.get(request.POST.get("action", ""))
    if not (act and form.is_valid()):
        return HttpResponseBadRequest()
    if through := form.cleaned_data["through"]:
        cards = found_by(request, FilterForm(request.GET))[0].filter(pk__lte=through)
    else:
        cards = own_cards(request).filter(pk__in=form.cleaned_data["cards"]).order_by("-pk")
    with refusals_shown(request):
        if not cards.exists():
            raise Refused(Phrase("Select some reviews first."))
        if response := act(Selection(request, form, cards)):
            return response
    return redirect(_history(request))


def _history(request: HttpRequest) -> str:
    return f"{reverse('history')}?{request.GET.urlencode()}".removesuffix("?")


def _sheet(chosen: Selection) -> HttpResponse:
    sheet = exports.selection_sheet(chosen.cards, site_origin(chosen.request))
    return sheet_response(sheet, "venus-reviews.csv")


def _stars(chosen: Selection) -> HttpResponseBase:
    chosen.limit(MOST_AT_ONCE)
    count = exports.starred(chosen.cards).order_by().values("photo").distinct().count()
    if not count:
        raise Refused(Phrase("Stars are for single photos that have a score. Select some."))
    posted = chosen.request.POST
    form = StarsForm(posted if "program" in posted else None, label_suffix="")
    if not form.is_valid():
        return chosen.ask("library/stars.html", form=form, count=count)
    write = partial(exports.stars_zip, chosen.cards)
    return stars_response("venus-stars.zip", write, **form.cleaned_data)


def _again(chosen: Selection) -> HttpResponse:
    chosen.limit(MOST_AGAIN)
    cards = with_reviews(chosen.user.pk, list(chosen.cards.values_list("pk", flat=True)))
    photos = dict.fromkeys(photo.pk for card in cards for photo in card.review.photos)
    return redirect(f"{reverse('home')}?{urlencode({'photos': list(photos)}, doseq=True)}")


def _retry(chosen: Selection) -> None:
    reviews = chosen.reviews(Card.State.FAILED, Card.State.CANCELED)
    if not reviews:
        raise Refused(Phrase("None of those has failed or was canceled."))
    for review in reviews:
        services.review_retry(review=review, by=chosen.user)
    text = ngettext("%(count)d review runs again.", "%(count)d reviews run again.", len(reviews))
    messages.success(chosen.request, text % {"count": len(reviews)})


def _cancel(chosen: Selection) -> None:
    reviews = chosen.reviews(Card.State.RUNNING)
    if not reviews:
        raise Refused(Phrase("None of those is in progress."))
    for review in reviews:
        services.review_cancel(review=review, by=chosen.user)
    text = ngettext(
        "%(count)d review is canceled.", "%(count)d reviews are canceled.", len(reviews)
    )
    messages.success(chosen.request, text % {"count": len(reviews)})


def _delete(chosen: Selection) -> HttpResponse | None:
    chosen.limit(MOST_AT_ONCE)
    ids, posted = list(chosen.cards.values_list("pk", flat=True)), chosen.request.POST
    # A review that ends meanwhile can come to match the filter, and was never agreed to.
    agreed = f"{len(ids)}-{sum(ids)}"
    if posted.get("agreed") != agreed:
        if "agreed" in posted:
            messages.info(chosen.request, _("The selection has changed. Check it again."))
        preview = with_reviews(chosen.user.pk, ids[:_PREVIEW])
        return chosen.ask("library/delete.html", count=len(ids), preview=preview, agreed=agreed)
    photos = Photo.objects.filter(frames__review__card__in=ids).distinct().only("pk")
    for photo in photos if "photos" in posted else []:
        photo_delete(photo=photo)
    for review in Review.objects.filter(card__in=ids):
        services.review_delete(review=review)
    text = ngettext("%(count)d review is deleted.", "%(count)d reviews are deleted.", len(ids))
    messages.success(chosen.request, text % {"count": len(ids)})
    model = FilterForm(chosen.request.GET).asked.get("like")
    gone = model and not own_cards(chosen.request).filter(review=model).exists()
    return redirect("history") if gone else None


_ACTIONS: dict[str, Callable[[Selection], HttpResponseBase | None]] = {
    "sheet": _sheet,
    "stars": _stars,
    "again": _again,
    "retry": _retry,
    "cancel": _cancel,
    "delete": _delete,
}
