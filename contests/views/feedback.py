"""An entrant's page: open to whoever has its link, once the results are released."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from contests.models import Entry, Phase, Status
from contests.ranking import standings
from contests.selectors import rules_set_aside
from evaluations.display.plates import Plate
from evaluations.display.report import Report
from uploads.services import rendition_response

_UNLISTED = {"X-Robots-Tag": "noindex, nofollow", "Referrer-Policy": "same-origin"}


@require_safe
@never_cache
def feedback(request: HttpRequest, token: str) -> HttpResponse:
    entry = get_object_or_404(Entry.objects.select_related("contest"), token=token)
    if entry.contest.phase != Phase.RELEASED:
        return _unlisted(render(request, "contests/closed.html", status=403))
    [standing] = (each for each in standings(entry.contest) if each.entry.pk == entry.pk)
    context = {
        "name": entry.contest.name,
        "title": entry.title,
        "category": entry.category,
        "status": entry.get_status_display(),
        "judged": entry.status == Status.JUDGED,
        "rank": standing.rank if standing.shortlisted else None,
        # Other reasons can name someone else's file.
        "reason": entry.reason if entry.status == Status.INELIGIBLE else "",
        "report": _report(entry) if standing.rank else None,
    }
    return _unlisted(render(request, "contests/feedback.html", context))


@require_safe
def image(request: HttpRequest, token: str, rendition: str) -> HttpResponse:
    released = Entry.objects.filter(contest__phase=Phase.RELEASED, photo__isnull=False)
    photo = get_object_or_404(released, token=token).photo
    assert photo
    return _unlisted(rendition_response(photo, rendition))


def _report(entry: Entry) -> Report | None:
    if not (entry.photo and entry.review and entry.review.version):
        return None
    plate = Plate(
        display_url=reverse("contest-feedback-image", args=[entry.token, "display"]),
        full_url=reverse("contest-feedback-image", args=[entry.token, "full"]),
        width=entry.photo.width,
        height=entry.photo.height,
    )
    return Report(rules_set_aside(entry.review.version.verdict), [plate])


def _unlisted(response: HttpResponse) -> HttpResponse:
    for name, value in _UNLISTED.items():
        response[name] = value
    return response
