"""The editors' page for a taste and its versions."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import redirect, render
from django.utils.safestring import mark_safe
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_http_methods

from evaluations.editors.views.access import editors_only
from evaluations.learning import services
from evaluations.learning.models import House, TasteVersion
from evaluations.learning.services.tastes import FEWEST_RATED
from venus.plots import line_plot


@require_http_methods(["GET", "HEAD", "POST"])
@editors_only
def taste(request: HttpRequest) -> HttpResponse:
    batch = request.GET.get("batch", "")
    house = House.objects.filter(batch=batch).first() or House(batch=batch)
    versions = list(house.versions.all()) if house.pk else []
    by_number = {str(version.number): version for version in versions}
    if request.method == "POST":
        return _act(request, house, by_number)
    if version := by_number.get(request.GET.get("download", "")):
        disposition = f'attachment; filename="taste-{version.number}.json"'
        return HttpResponse(
            version.taste.dumps(), "application/json", headers={"Content-Disposition": disposition}
        )
    rated = house.ratings.values("example__photo__sha256").distinct().count() if house.pk else 0
    context = {
        "title": _("Taste"),
        "house": house,
        "contests": House.objects.exclude(batch="").filter(ratings__isnull=False).distinct(),
        "versions": versions,
        "live": next((version for version in versions if version.pk == house.live_id), None),
        "rated": rated,
        "fewest": FEWEST_RATED,
        "curve": _curve(versions) if len(versions) > 1 else None,
    }
    return render(request, "learning/taste.html", context)


def _act(request: HttpRequest, house: House, versions: dict[str, TasteVersion]) -> HttpResponse:
    match request.POST.get("do", "").split():
        case ["teach"] if not house.batch:
            if count := services.teaching_queue(by=request.user):
                text = ngettext("%(count)s photo was added.", "%(count)s photos were added.", count)
                messages.success(request, text % {"count": count})
                return redirect("queue")
            messages.info(
                request, _("Nothing was added: enough are waiting, or there are no more photos.")
            )
        case ["restore", number] if number in versions and versions[number].won:
            services.taste_hold(house=house, version=versions[number])
        case ["restore", _number]:
            messages.error(request, _("That version is no longer kept. Choose another."))
        case ["off"] if house.pk:
            services.taste_hold(house=house, version=None)
        case ["release"] if house.pk:
            services.taste_release(house=house)
        case _:
            return HttpResponseBadRequest()
    return redirect(request.get_full_path())


def _curve(versions: list[TasteVersion]) -> str:
    tastes = {v.taste.fitted_on.photos: v.taste.trial for v in reversed(versions)}
    trials = sorted(tastes.items())
    lines = {
        _("Taste"): [(photos, trial.taste) for photos, trial in trials],
        _("Jury's total"): [(photos, trial.jury) for photos, trial in trials],
    }
    plot = line_plot(
        lines,
        title=_("Agreement with editors"),
        x_label=_("Photos rated"),
        y_label="Spearman",
        y_range=(0, 1),
    )
    return mark_safe(plot)
