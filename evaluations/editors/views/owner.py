"""What the owner of a review can ask of the editors."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from evaluations.display.labels import said
from evaluations.editors.models import Reason
from evaluations.editors.routing import queue_add, queue_withdraw
from evaluations.editors.selectors import may_decide
from evaluations.editors.trail import trail_response
from evaluations.models import Review
from evaluations.selectors import reviews_owned_by
from venus.errors import Refused


@require_POST
@login_required
def ask(request: HttpRequest, review_id: UUID) -> HttpResponse:
    review = _own_review(request.user, review_id)
    try:
        item = queue_add(review=review, reason=Reason.ASKED, by=request.user)
    except Refused as refusal:
        messages.error(request, said(refusal.message))
        return redirect(review)
    settling = "settle" in request.POST and may_decide(request.user, review)
    return redirect(item if settling else review)


@require_POST
@login_required
def withdraw(request: HttpRequest, review_id: UUID) -> HttpResponse:
    review = _own_review(request.user, review_id)
    queue_withdraw(review=review, by=request.user)
    return redirect(review)


@require_safe
@login_required
@never_cache
def trail(request: HttpRequest, review_id: UUID) -> HttpResponse:
    return trail_response(_own_review(request.user, review_id), name_editors=False)


def _own_review(user: Any, review_id: UUID) -> Review:
    # A contest's results stay under embargo until its organizer releases them.
    return get_object_or_404(reviews_owned_by(user.pk).filter(batch=""), pk=review_id)
