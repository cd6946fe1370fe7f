"""The ranking, the editors behind it, and what is taken away."""

from functools import partial
from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.text import slugify
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from contests import exports, scoring, services
from contests.forms import EditorForm, QuorumForm
from contests.models import Contest, Status
from contests.ranking import standings, with_entries
from contests.views.access import own_contest, valid_or_shown
from evaluations.display.labels import reader_language
from evaluations.library.downloads import sheet_response, stars_response
from evaluations.library.forms import StarsForm
from evaluations.web import refusals_shown, site_origin, user_of
from venus.totals import DECISION_LABELS

PAGE_SIZE = 48


@require_safe
@login_required
@never_cache
def results(request: HttpRequest, contest_id: UUID) -> HttpResponse:
    contest = own_contest(request, contest_id)
    judged = [each for each in standings(contest) if each.entry.status == Status.JUDGED]
    views = {
        "shortlist": [each for each in judged if each.shortlisted],
        "doubts": [each for each in judged if each.needs_editor],
        "all": judged,
    }
    show = request.GET.get("show", "") if request.GET.get("show") in views else "shortlist"
    page = Paginator(views[show], PAGE_SIZE).get_page(request.GET.get("page"))
    decisions = {str(key): label for key, label in DECISION_LABELS.items()}
    context = {
        "contest": contest,
        "counts": {name: len(found) for name, found in views.items()},
        "show": show,
        "page": page,
        "rows": [
            (entry.category, each, entry, each.reason(entry), decisions.get(entry.decision))
            for each, entry in with_entries(page)
        ],
        "stars": StarsForm(),
    }
    return render(request, "contests/results.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
@never_cache
def editors(request: HttpRequest, contest_id: UUID) -> HttpResponse:
    contest = own_contest(request, contest_id)
    form = EditorForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with refusals_shown(request):
            scoring.editor_add(contest=contest, by=user_of(request), **form.cleaned_data)
            return redirect("contest-editors", contest.pk)
    everyone, seats = standings(contest), []
    for editor in contest.editors.select_related("user").order_by("pk"):
        cards = scoring.cards(editor, among=everyone)
        scored = sum(card.score is not None for card in cards)
        seats.append((editor, scored, len(cards) - scored))
    context = {
        "contest": contest,
        "form": form,
        "quorum": QuorumForm(initial={"editors_per_entry": contest.editors_per_entry}),
        "seats": seats,
    }
    return render(request, "contests/editors.html", context)


@require_POST
@login_required
def quorum(request: HttpRequest, contest_id: UUID) -> HttpResponse:
    contest, form = own_contest(request, contest_id), QuorumForm(request.POST)
    if valid_or_shown(request, form):
        with refusals_shown(request):
            services.contest_configure(contest=contest, by=user_of(request), **form.cleaned_data)
    return redirect("contest-editors", contest.pk)


@require_POST
@login_required
def unseat(request: HttpRequest, contest_id: UUID, editor_id: int) -> HttpResponse:
    contest = own_contest(request, contest_id)
    editor = get_object_or_404(contest.editors.exclude(user=user_of(request)), pk=editor_id)
    with refusals_shown(request):
        scoring.editor_remove(editor=editor, by=user_of(request))
    return redirect("contest-editors", contest.pk)


@require_safe
@login_required
@never_cache
def ranked(request: HttpRequest, contest_id: UUID) -> HttpResponse:
    contest = own_contest(request, contest_id)
    return _sheet(contest, "ranked", exports.ranked_sheet(contest, language=reader_language()))


@require_safe
@login_required
@never_cache
def links(request: HttpRequest, contest_id: UUID) -> HttpResponse:
    contest = own_contest(request, contest_id)
    return _sheet(contest, "links", exports.links_sheet(contest, site_origin(request)))


@require_safe
@login_required
@never_cache
def record(request: HttpRequest, contest_id: UUID) -> HttpResponse:
    contest = own_contest(request, contest_id)
    return _sheet(contest, "record", exports.record_sheet(contest, language=reader_language()))


@require_safe
@login_required
@never_cache
def stars(request: HttpRequest, contest_id: UUID) -> HttpResponseBase:
    contest, form = own_contest(request, contest_id), StarsForm(request.GET)
    if not valid_or_shown(request, form):
        return redirect("contest-results", contest.pk)
    write = partial(exports.stars_zip, contest)
    return stars_response(_file_name(contest, "stars.zip"), write, **form.cleaned_data)


def _sheet(contest: Contest, kind: str, data: bytes) -> HttpResponse:
    return sheet_response(data, _file_name(contest, f"{kind}.csv"))


def _file_name(contest: Contest, ending: str) -> str:
    return f"{slugify(contest.name, allow_unicode=True) or 'contest'}-{ending}"
