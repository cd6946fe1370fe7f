"""Importing entries, and the preview of what is excluded and why."""

from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from contests import services
from contests.forms import FileForm
from contests.importing import file_add, files_remove, read_entries, sheet_set
from contests.models import IN, Status
from contests.register import contest_register
from contests.selectors import tally
from contests.views.access import own_contest
from evaluations.display.labels import said
from evaluations.web import refusals_shown, user_of
from uploads.models import Photo
from venus.errors import VenusError

PAGE_SIZE = 50

_VIEWS = {"attention": ~Q(status__in=IN) | Q(twin__isnull=False) | ~Q(ruling=""), "all": Q()} | {
    status.value: Q(status=status) for status in Status
}


@require_safe
@login_required
@never_cache
def entries(request: HttpRequest, contest_id: UUID) -> HttpResponse:
    contest = own_contest(request, contest_id)
    attention = contest.entries.filter(_VIEWS["attention"]).count()
    show = request.GET.get("show", "")
    show = show if show in _VIEWS else "attention" if attention else "all"
    shown = contest.entries.filter(_VIEWS[show]).select_related("twin").order_by("position")
    if words := request.GET.get("q", "").replace("\0", "").strip():
        shown = shown.filter(
            Q(file__icontains=words) | Q(title__icontains=words) | Q(entrant__icontains=words)
        )
    context = {
        "contest": contest,
        "tally": tally(contest),
        "attention": attention,
        "show": show,
        "rows": contest.rows.count(),
        "page": Paginator(shown, PAGE_SIZE).get_page(request.GET.get("page")),
    }
    return render(request, "contests/entries.html", context)


@require_POST
@login_required
def add(request: HttpRequest, contest_id: UUID) -> HttpResponse:
    """One uploaded file, or one that could not be read. static/contests/import.js calls it."""
    contest, form = own_contest(request, contest_id), FileForm(request.POST)
    if not form.is_valid() or not (form.cleaned_data["photo"] or form.cleaned_data["problem"]):
        return JsonResponse({"message": _("This file's name cannot be used.")}, status=400)
    given = form.cleaned_data
    photo = given["photo"] and get_object_or_404(Photo, pk=given["photo"], owner=request.user.pk)
    try:
        file_add(contest=contest, path=given["path"], photo=photo, problem=given["problem"])
    except VenusError as error:
        return JsonResponse({"message": said(error.message)}, status=400)
    return JsonResponse({})


@require_POST
@login_required
def register(request: HttpRequest, contest_id: UUID) -> HttpResponse:
    """Checks the entries, with a new sheet if one is sent."""
    contest = own_contest(request, contest_id)
    with refusals_shown(request):
        if sheet := request.FILES.get("sheet"):
            sheet_set(contest=contest, rows=read_entries(sheet.read()), by=user_of(request))
            messages.success(request, _("The sheet is read."))
        contest_register(contest=contest)
    return redirect("contest-entries", contest.pk)


@require_POST
@login_required
def rule(request: HttpRequest, contest_id: UUID, entry_id: UUID) -> HttpResponse:
    contest = own_contest(request, contest_id)
    entry = get_object_or_404(contest.entries, pk=entry_id)
    with refusals_shown(request):
        if (ruling := request.POST.get("ruling", "")) == "removed":
            files_remove(contest=contest, paths=[entry.file])
            contest_register(contest=contest)
        else:
            services.entry_rule(entry=entry, ruling=ruling, by=user_of(request))
    page = reverse("contest-entries", args=[contest.pk], query=request.GET)
    return redirect(f"{page}#entry-{entry.pk}")
