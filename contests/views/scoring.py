"""The editors' pages. No name, title, verdict or other editor's score reaches them."""

from contextlib import suppress
from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from contests import scoring
from contests.models import Editor, Entry, Status
from contests.views.access import own_seat
from evaluations.web import refusals_shown
from uploads.services import rendition_response

PAGE_SIZE = 60


@require_safe
@login_required
@never_cache
def grid(request: HttpRequest, contest_id: UUID) -> HttpResponse:
    editor = own_seat(request, contest_id)
    cards = scoring.cards(editor, everything="all" in request.GET)
    context = {
        "contest": editor.contest,
        "page": Paginator(cards, PAGE_SIZE).get_page(request.GET.get("page")),
        "left": sum(card.score is None for card in cards),
    }
    return render(request, "contests/grid.html", context)


@require_safe
@login_required
@never_cache
def next_entry(request: HttpRequest, contest_id: UUID) -> HttpResponse:
    cards = scoring.cards(own_seat(request, contest_id), everything="all" in request.GET)
    for card in cards:
        if card.score is None:
            return redirect(reverse("contest-score", args=[contest_id, card.id], query=request.GET))
    return redirect(reverse("contest-grid", args=[contest_id], query=request.GET))


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
@never_cache
def score(request: HttpRequest, contest_id: UUID, entry_id: UUID) -> HttpResponse:
    editor = own_seat(request, contest_id)
    entry = _entry(editor, entry_id)
    if request.method == "POST":
        return _take_score(request, editor, entry)
    cards = scoring.cards(editor, everything="all" in request.GET)
    context = {
        "contest": editor.contest,
        "card": scoring.card_of(editor, entry),
        "left": sum(card.score is None for card in cards),
        "following": next((c for c in cards if c.score is None and c.id != entry.pk), None),
        "scale": scoring.SCALE,
    }
    return render(request, "contests/score.html", context)


@require_safe
@login_required
def image(request: HttpRequest, contest_id: UUID, entry_id: UUID, rendition: str) -> HttpResponse:
    entry = _entry(own_seat(request, contest_id), entry_id)
    assert entry.photo
    response = rendition_response(entry.photo, rendition)
    if response.status_code == 200:
        response["Cache-Control"] = "private, max-age=300"
    return response


def _take_score(request: HttpRequest, editor: Editor, entry: Entry) -> HttpResponse:
    given = request.POST.get("score", "")
    value = {str(value): value for value in scoring.SCALE}.get(given)
    if value is None and given not in ("skip", "recuse"):
        return HttpResponse(status=400)
    in_grid = "HX-Request" in request.headers
    with refusals_shown(request):
        scoring.entry_score(editor=editor, entry=entry, value=value, recused=given == "recuse")
        if in_grid:
            return render(request, "contests/_mark.html", {"card": scoring.card_of(editor, entry)})
    if in_grid:
        return HttpResponse(headers={"HX-Refresh": "true"})
    # The page knew what follows, which spares ranking the whole contest once more.
    with suppress(ValueError, Http404):
        following = _entry(editor, UUID(request.POST.get("following", "")))
        if not following.scores.exists():
            args = [editor.contest_id, following.pk]
            return redirect(reverse("contest-score", args=args, query=request.GET))
    return redirect(reverse("contest-next", args=[editor.contest_id], query=request.GET))


def _entry(editor: Editor, entry_id: UUID) -> Entry:
    judged = editor.contest.entries.filter(status=Status.JUDGED, photo__isnull=False)
    entry = get_object_or_404(judged, pk=entry_id)
    if scoring.is_own(editor, entry):
        raise Http404
    return entry
