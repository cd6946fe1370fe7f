"""One item: the screen on which it is scored and decided, and all that can be done from there."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.forms import Form
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django_htmx.http import trigger_client_event

from evaluations.display.labels import said
from evaluations.editors import services
from evaluations.editors.forcing import targets_of
from evaluations.editors.forms import DecisionForm, ScoresForm, SendBackForm
from evaluations.editors.models import Act, QueueItem
from evaluations.editors.selectors import is_blind, stamp_of
from evaluations.editors.trail import trail_response
from evaluations.editors.turn_form import TurnForm
from evaluations.editors.views import screen
from evaluations.editors.views.access import is_open, item_for, with_open_item
from evaluations.editors.views.queue import onward
from evaluations.web import refusals_shown
from uploads.services import rendition_response
from venus.errors import VenusError


@require_safe
@with_open_item
def show(request: Any, item: QueueItem) -> HttpResponse:
    if not services.item_claim(item=item, editor=request.user):
        context = {"title": _("Another editor has this one"), "holder": item.claimed_by}
        return render(request, "editors/held.html", context, status=409)
    if is_blind(item.review, request.user):
        return _blind_page(request, item, _scores_form(request, item, None))
    return _decision_page(request, item)


@require_POST
@with_open_item
def score(request: Any, item: QueueItem) -> HttpResponse:
    form, genre = _scores_form(request, item, request.POST), screen.genre_for(request, item)
    if _done(
        form,
        lambda: services.blind_score_save(
            item=item, editor=request.user, genre=genre, scores=form.scores
        ),
    ):
        return redirect(item)
    return _blind_page(request, item, form)


@require_POST
@with_open_item
def decide(request: Any, item: QueueItem) -> HttpResponse:
    _not_blind(request, item)
    form = screen.decision_form(request, item, request.POST)
    if not _done(
        form,
        lambda: services.decision_make(
            item=item,
            editor=request.user,
            stamp=request.POST.get("stamp", ""),
            scores=form.scores,
            texts=form.texts,
            struck=form.cleaned_data["struck"],
            reason=form.cleaned_data["reason"],
            genre=screen.genre_for(request, item),
        ),
    ):
        return _decision_page(request, item, form=_rebased(request, item, form))
    messages.success(request, _("Review %(number)d is decided.") % {"number": item.pk})
    return onward(request, after=item)


@require_POST
@with_open_item
def send_back(request: Any, item: QueueItem) -> HttpResponse:
    _not_blind(request, item)
    form, stamp = SendBackForm(request.POST), request.POST.get("stamp", "")
    if not _done(
        form,
        lambda: services.review_send_back(
            item=item, editor=request.user, stamp=stamp, **form.cleaned_data
        ),
    ):
        return _decision_page(request, item, back=form)
    messages.success(request, _("Review %(number)d is back with the jury.") % {"number": item.pk})
    return onward(request, after=item)


@require_http_methods(["GET", "HEAD", "POST"])
@with_open_item
def turn(request: Any, item: QueueItem, slot: str) -> HttpResponse:
    _not_blind(request, item)
    editable = (m for debate in screen.debates_of(item) for m, may_edit in debate if may_edit)
    moment = next((each for each in editable if each.speech.slot.id == slot), None)
    if moment is None or (old := moment.speech.turn) is None:
        messages.error(request, _("That turn no longer stands."))
        return redirect(item)
    typed = request.POST if request.method == "POST" else None
    form = TurnForm(typed, turn=old, answered=[point.label for point in moment.points])
    # The debate may go on, and even end, while the form is open: only this turn must still stand.
    seen = f"{old.inputs}.{old.attempt}"

    def replace() -> None:
        if request.POST.get("seen") != seen:
            raise services.Stale
        services.turn_replace(
            item=item,
            editor=request.user,
            stamp=stamp_of(item.review),
            turn=old,
            statement=form.statement,
            reason=form.cleaned_data["reason"],
            kind=Act.Kind.STRUCK if form.only_strikes else Act.Kind.REPLACED,
        )

    if _done(form, replace):
        return redirect(item)
    context = screen.blind_context(request, item) | {"form": form, "moment": moment, "seen": seen}
    return _page(request, "editors/turn.html", context, form)


@require_POST
@with_open_item
def pause(request: Any, item: QueueItem) -> HttpResponse:
    return _stay(request, item, services.review_pause)


@require_POST
@with_open_item
def run_on(request: Any, item: QueueItem) -> HttpResponse:
    return _stay(request, item, services.review_run_on)


@require_POST
@with_open_item
def recuse(request: Any, item: QueueItem) -> HttpResponse:
    services.item_recuse(item=item, editor=request.user)
    return onward(request, after=item)


@require_POST
@with_open_item
def skip(request: Any, item: QueueItem) -> HttpResponse:
    services.item_unclaim(item=item, editor=request.user)
    if "leave" in request.POST:
        return redirect("queue" if request.user.is_editor else item.review)
    return onward(request, after=item)


@require_POST
@with_open_item
def claim(request: Any, item: QueueItem) -> HttpResponse:
    return HttpResponse(status=204 if services.item_claim(item=item, editor=request.user) else 409)


@require_safe
@with_open_item
def live(request: Any, item: QueueItem) -> HttpResponse:
    """The timeline of a running review, when it has grown."""
    _not_blind(request, item)
    context = screen.debate_context(item)
    if not item.review.is_open:
        return trigger_client_event(render(request, "editors/_debate.html", context), "jury-ended")
    if request.GET.get("heard") == str(context["heard"]):
        return HttpResponse(status=204)
    return render(request, "editors/_debate.html", context)


@require_safe
@login_required
def picture(request: Any, item_id: int, number: int, rendition: str) -> HttpResponse:
    item = item_for(request.user, item_id)
    if not (is_open(item) and 1 <= number <= len(item.review.photos)):
        raise Http404
    return rendition_response(item.review.photos[number - 1], rendition)


@require_safe
@login_required
@never_cache
def trail(request: Any, item_id: int) -> HttpResponse:
    item = item_for(request.user, item_id)
    _not_blind(request, item)
    decisions = item.review.acts.filter(by=request.user, version__isnull=False)
    if not (is_open(item) or decisions.exists()):
        raise Http404
    return trail_response(item.review, name_editors=request.user.pk != item.owner_id)


def _not_blind(request: Any, item: QueueItem) -> None:
    if is_blind(item.review, request.user):
        raise Http404


def _done(form: Form, act: Callable[[], object]) -> bool:
    """If not, the form says why."""
    if not form.is_valid():
        return False
    try:
        act()
    except VenusError as error:
        form.add_error(None, said(error.message))
        return False
    return True


def _stay(request: Any, item: QueueItem, act: Callable[..., None]) -> HttpResponse:
    with refusals_shown(request):
        act(item=item, editor=request.user)
    return redirect(item)


def _rebased(request: Any, item: QueueItem, form: DecisionForm) -> DecisionForm:
    """A stale form, laid over the newer verdict.

    What the editor left alone must follow that verdict, or sending the form again would put the
    old one back. What they typed is kept.
    """
    stamp = request.POST.get("stamp", "")
    if stamp == stamp_of(item.review):
        return form
    seen = next((v.verdict for v in item.review.versions.all() if stamp.endswith(f".{v.pk}")), None)
    old = DecisionForm(None, targets=[], verdict=seen, own_scores={}, forced=True)
    data = dict(screen.decision_form(request, item, None).initial) | {
        name: typed
        for name, typed in request.POST.items()
        if name != "struck" and typed.split() != str(old.initial.get(name, "")).split()
    }
    rebased = screen.decision_form(request, item, data)
    rebased.is_valid()
    rebased.add_error(None, said(services.Stale().message))
    return rebased


def _scores_form(request: Any, item: QueueItem, data: Any) -> ScoresForm:
    return ScoresForm(data, targets=targets_of(item.review, screen.genre_for(request, item)))


def _blind_page(request: Any, item: QueueItem, form: ScoresForm) -> HttpResponse:
    context = screen.blind_context(request, item) | {"form": form}
    return _page(request, "editors/blind.html", context, form)


def _decision_page(
    request: Any,
    item: QueueItem,
    *,
    form: DecisionForm | None = None,
    back: SendBackForm | None = None,
) -> HttpResponse:
    form, back = form or screen.decision_form(request, item, None), back or SendBackForm()
    context = screen.jury_context(request, item, form) | {"back": back}
    return _page(request, "editors/decide.html", context, form, back)


def _page(request: Any, template: str, context: dict[str, Any], *forms: Form) -> HttpResponse:
    context["title"] = _("Review %(number)d") % {"number": context["item_id"]}
    failed = any(form.errors for form in forms)
    return render(request, template, context, status=400 if failed else 200)
