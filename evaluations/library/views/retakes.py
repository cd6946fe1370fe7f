from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from evaluations.display.labels import reader_language, said
from evaluations.forms import ReviewForm
from evaluations.library import retakes
from evaluations.library.views.history import own_cards
from evaluations.web import refusals_shown
from venus.errors import Refused
from venus.text import Phrase


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def retake(request: HttpRequest, review_id: UUID) -> HttpResponse:
    judged = own_cards(request).exclude(photo=None).exclude(total=None)
    earlier = get_object_or_404(judged, review=review_id)
    photos = ReviewForm(None, owner_id=earlier.owner_id).chosen(request.POST.getlist("photos"))
    problem = ""
    if request.method == "POST":
        try:
            if len(photos) != 1:
                raise Refused(Phrase("Choose one photo: the retake or the new edit."))
            language = reader_language()
            return redirect(
                retakes.retake_start(earlier=earlier, photo=photos[0], language=language)
            )
        except Refused as refusal:
            problem = said(refusal.message)
    faults = [found[0] for found in retakes.measured_faults(earlier).values()]
    context = {"earlier": earlier, "faults": faults, "photos": photos, "problem": problem}
    return render(request, "library/retake.html", context)


@require_POST
@login_required
def link(request: HttpRequest, review_id: UUID, earlier_id: UUID) -> HttpResponse:
    card = get_object_or_404(own_cards(request), review=review_id)
    earlier = get_object_or_404(own_cards(request), review=earlier_id)
    with refusals_shown(request):
        retakes.retake_link(card=card, earlier=earlier)
    return redirect(f"{card.review.get_absolute_url()}#retake")


@require_POST
@login_required
def unlink(request: HttpRequest, review_id: UUID) -> HttpResponse:
    card = get_object_or_404(own_cards(request), review=review_id)
    retakes.retake_unlink(card=card)
    return redirect(card.review)
