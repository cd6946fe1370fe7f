"""The organizer's pages up to the end of the jury's work: the board and the brief."""

from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import Count, Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from contests import services
from contests.estimate import estimate
from contests.forms import BriefForms, NameForm, StartForm
from contests.models import Contest, Phase, Status
from contests.selectors import tally
from contests.views.access import own_contest, valid_or_shown
from evaluations.display.labels import reader_language
from evaluations.web import refusals_shown, user_of

MOVES = {
    "pause": services.contest_pause,
    "cancel": services.contest_cancel,
    "finalize": services.contest_finalize,
    "release": services.contest_release,
    "reopen": services.contest_reopen,
}


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def contests(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    form = NameForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        contest = services.contest_create(
            by=user, name=form.cleaned_data["name"], language=reader_language()
        )
        return redirect("contest-brief", contest.pk)
    seated = Contest.objects.filter(editors__user=user).values("pk")
    found = Contest.objects.filter(Q(organizer=user) | Q(pk__in=seated))
    listed = found.annotate(size=Count("entries")).order_by("-created_at")
    return render(request, "contests/list.html", {"form": form, "contests": listed})


@require_safe
@login_required
@never_cache
def board(request: HttpRequest, contest_id: UUID) -> HttpResponse:
    contest = own_contest(request, contest_id)
    polled = "HX-Request" in request.headers
    if polled and contest.phase != Phase.JUDGING:
        return HttpResponse(headers={"HX-Refresh": "true"})
    context = {
        "contest": contest,
        "tally": tally(contest),
        "estimate": estimate(contest),
        "engine": settings.VENUS_ENGINE,
        "form": StartForm(initial={"cap": contest.cap, "shortlist": contest.shortlist}),
        "latest": contest.entries.filter(status=Status.JUDGED).order_by("-position")[:6],
        "acts": contest.acts.select_related("by").order_by("-pk")[:8],
    }
    return render(request, "contests/_progress.html" if polled else "contests/board.html", context)


@require_POST
@login_required
def start(request: HttpRequest, contest_id: UUID) -> HttpResponse:
    contest, form = own_contest(request, contest_id), StartForm(request.POST)
    if valid_or_shown(request, form):
        with refusals_shown(request):
            services.contest_configure(contest=contest, by=user_of(request), **form.cleaned_data)
            services.contest_start(contest=contest, by=user_of(request))
    return redirect(contest)


@require_POST
@login_required
def move(request: HttpRequest, contest_id: UUID, name: str) -> HttpResponse:
    contest = own_contest(request, contest_id)
    if name not in MOVES:
        raise Http404
    with refusals_shown(request):
        MOVES[name](contest=contest, by=user_of(request))
    return redirect("contest" if name in ("pause", "cancel") else "contest-results", contest.pk)


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
@never_cache
def brief(request: HttpRequest, contest_id: UUID) -> HttpResponse:
    contest, language = own_contest(request, contest_id), reader_language()
    forms = BriefForms(contest.brief, language, request.POST if request.method == "POST" else None)
    do = request.POST.get("do")
    with refusals_shown(request):
        if do == "draft" and forms.words.is_valid():
            words = forms.words.cleaned_data["words"]
            drafted = services.brief_draft(words=words, by=user_of(request), language=language)
            services.brief_set(contest=contest, brief=drafted, freeze=False, by=user_of(request))
            return redirect("contest-brief", contest.pk)
        if do in ("save", "freeze") and forms.is_valid():
            services.brief_set(
                contest=contest, brief=forms.filled_in(), freeze=do == "freeze", by=user_of(request)
            )
            if do == "save":
                messages.success(request, _("The brief is saved."))
                return redirect("contest-brief", contest.pk)
            messages.success(request, _("The brief is frozen."))
            return redirect(
                "contest" if contest.entries.exists() else "contest-entries", contest.pk
            )
    context = {
        "contest": contest,
        "forms": forms,
        "engine": settings.VENUS_ENGINE,
        "judged": tally(contest).judged,
        "locked": contest.is_closed or contest.phase == Phase.JUDGING,
    }
    return render(request, "contests/brief.html", context)


@require_http_methods(["GET", "POST"])
@login_required
def delete(request: HttpRequest, contest_id: UUID) -> HttpResponse:
    contest = own_contest(request, contest_id)
    if request.method == "GET":
        return render(request, "contests/delete.html", {"contest": contest})
    services.contest_delete(contest=contest)
    messages.success(request, _("The contest is deleted."))
    return redirect("contest-list")
