"""The owner's side: starting, changing and stopping a share."""

from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from evaluations.models import Review
from evaluations.sharing.forms import ShareForm
from evaluations.sharing.selectors import share_of
from evaluations.sharing.services import share_change, share_start, share_stop
from evaluations.web import own_review, refusals_shown, site_origin


@require_POST
@login_required
def start(request: HttpRequest, review_id: UUID) -> HttpResponse:
    review = own_review(request, review_id)
    with refusals_shown(request):
        share_start(review=review, origin=site_origin(request))
        return _to_panel(review)
    return redirect(review)


@require_POST
@login_required
def change(request: HttpRequest, review_id: UUID) -> HttpResponse:
    review = own_review(request, review_id)
    share = share_of(review.pk)
    if share is None:
        messages.error(request, _("This review is no longer shared, so nothing was changed."))
        return redirect(review)
    form = ShareForm(request.POST, share=share)
    if not form.is_valid():
        return render(request, "sharing/options.html", {"review": review, "form": form}, status=400)
    share_change(share=share, **form.cleaned_data)
    return _to_panel(review)


@require_POST
@login_required
def stop(request: HttpRequest, review_id: UUID) -> HttpResponse:
    review = own_review(request, review_id)
    share_stop(review=review)
    return _to_panel(review)


def _to_panel(review: Review) -> HttpResponse:
    return redirect(f"{review.get_absolute_url()}#sharing")
