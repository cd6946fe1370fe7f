from pathlib import PurePath
from urllib.parse import urlencode
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from evaluations import services
from evaluations.display.labels import reader_language, said
from evaluations.display.page import page_context, stamp, stored_progress
from evaluations.display.plates import owner_plate
from evaluations.display.report import Report
from evaluations.fixes import edited_jpeg
from evaluations.forms import EACH, ReviewForm
from evaluations.models import Review
from evaluations.web import own_review, refusals_shown, user_of
from uploads.services.renditions import fault_response
from uploads.storage import StorageFault
from venus.errors import Refused


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def home(request: HttpRequest) -> HttpResponse:
    posted = request.method == "POST"
    form = ReviewForm(request.POST if posted else None, owner_id=user_of(request).pk)
    if form.is_valid():
        try:
            return _show(request, _start(request, form))
        except Refused as refusal:
            form.add_error(None, said(refusal.message))
    photos = form.chosen((request.POST if posted else request.GET).getlist("photos"))
    context = {"form": form, "photos": photos, "engine": settings.VENUS_ENGINE}
    return render(request, "evaluations/home.html", context)


@require_safe
@login_required
@never_cache
def review(request: HttpRequest, review_id: UUID) -> HttpResponse:
    return _page(request, own_review(request, review_id))


@require_safe
@login_required
def version(request: HttpRequest, review_id: UUID, number: int) -> HttpResponse:
    review = own_review(request, review_id)
    verdict = get_object_or_404(review.versions, number=number).verdict
    report = Report(verdict, [owner_plate(photo) for photo in review.photos])
    return render(request, "evaluations/version.html", {"review": review, "report": report})


@require_safe
@login_required
def fix(request: HttpRequest, review_id: UUID, number: int) -> HttpResponse:
    review = own_review(request, review_id)
    edit = {n: fix.edit for n, fix in enumerate(review.tried_fixes, 1)}.get(number)
    if edit is None:
        raise Http404
    photo, download = review.photos[0], "download" in request.GET
    try:
        jpeg = edited_jpeg(photo, edit, full_size=download)
    except StorageFault as fault:
        return fault_response(fault)
    name = f"{PurePath(photo.name).stem}-edit-{number}.jpg"
    headers = {
        "Content-Disposition": content_disposition_header(download, name),
        "Cache-Control": "private, no-store" if download else "private, max-age=3600",
    }
    return HttpResponse(jpeg, content_type="image/jpeg", headers=headers)


@require_POST
@login_required
def cancel(request: HttpRequest, review_id: UUID) -> HttpResponse:
    review = own_review(request, review_id, entries=False)
    services.review_cancel(review=review, by=user_of(request))
    return redirect(review)


@require_POST
@login_required
def retry(request: HttpRequest, review_id: UUID) -> HttpResponse:
    review = own_review(request, review_id, entries=False)
    with refusals_shown(request):
        services.review_retry(review=review, by=user_of(request))
    return redirect(review)


@require_POST
@login_required
def repeat(request: HttpRequest, review_id: UUID) -> HttpResponse:
    review = own_review(request, review_id, entries=False)
    with refusals_shown(request):
        started = services.review_repeat(review=review, genre=request.POST.get("genre") or None)
        return _show(request, [started])
    return redirect(review)


@require_POST
@login_required
def appeal(request: HttpRequest, review_id: UUID) -> HttpResponse:
    review = own_review(request, review_id, entries=False)
    grounds = request.POST.get("grounds", "").replace("\0", "")
    try:
        services.review_appeal(review=review, by=user_of(request), grounds=grounds)
    except Refused as refusal:
        review = own_review(request, review_id)
        return _page(request, review, grounds=grounds, appeal_error=said(refusal.message))
    return redirect(review)


@require_http_methods(["GET", "POST"])
@login_required
def delete(request: HttpRequest, review_id: UUID) -> HttpResponse:
    review = own_review(request, review_id, entries=False)
    if request.method == "GET":
        return render(request, "evaluations/delete.html", {"review": review})
    services.review_delete(review=review)
    messages.success(request, _("The review is deleted."))
    return redirect("history")


@transaction.atomic
def _start(request: HttpRequest, form: ReviewForm) -> list[services.Started]:
    """All of them or none, so that a refusal can hand the whole form back."""
    asked = form.cleaned_data
    photos = asked["photos"]
    group = asked["group"] if len(photos) > 1 and asked["group"] not in (EACH, "") else None
    return [
        services.review_start(
            by=user_of(request),
            photos=chosen,
            group=group,
            photo_notes=asked["photo_notes"],
            genre=asked["genre"] or None,
            depth=asked["depth"] or "standard",
            note=asked["note"],
            language=reader_language(),
            brief=form.briefs.get(asked["brief"]),
            brief_words=asked["brief_words"],
        )
        for chosen in ([photos] if group else [[photo] for photo in photos])
    ]


def _show(request: HttpRequest, started: list[services.Started]) -> HttpResponse:
    stored = sum(reused and review.is_judged for review, reused in started)
    if len(started) == 1:
        if stored:
            messages.info(request, _("You have asked for this before: here is that verdict."))
        return redirect(started[0].review)
    if stored:
        text = ngettext(
            "%(count)d photo had been reviewed this way before, and keeps its verdict.",
            "%(count)d photos had been reviewed this way before, and keep their verdicts.",
            stored,
        )
        messages.info(request, text % {"count": stored})
    return redirect("history")


def _page(request: HttpRequest, review: Review, **more: str) -> HttpResponse:
    query = {
        "stamp": stamp(review),
        "language": reader_language(),
    }
    context = page_context(review, stored_progress(review))
    context["socket_url"] = f"{review.get_absolute_url()}live/?{urlencode(query)}"
    return render(request, "evaluations/review.html", context | more)
