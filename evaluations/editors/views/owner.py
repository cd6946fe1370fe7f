"""What the owner of a review can ask of the editors."""

from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from evaluations.editors.models import Reason
from evaluations.editors.routing import queue_add, queue_withdraw
from evaluations.editors.selectors import may_decide
from evaluations.editors.trail import trail_response
from evaluations.web import own_review, refusals_shown


@require_POST
@login_required
def ask(request: HttpRequest, review_id: UUID) -> HttpResponse:
    review = own_review(request, review_id, entries=False)
    with refusals_shown(request):
        item = queue_add(review=review, reason=Reason.ASKED, by=request.user)
        if "settle" in request.POST and may_decide(request.user, review):
            return redirect(item)
    return redirect(review)


@require_POST
@login_required
def withdraw(request: HttpRequest, review_id: UUID) -> HttpResponse:
    review = own_review(request, review_id, entries=False)
    queue_withdraw(review=review, by=request.user)
    return redirect(review)


@require_safe
@login_required
@never_cache
def trail(request: HttpRequest, review_id: UUID) -> HttpResponse:
    return trail_response(own_review(request, review_id, entries=False), name_editors=False)
