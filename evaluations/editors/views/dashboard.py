from datetime import date

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.formats import date_format
from django.utils.safestring import mark_safe
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from evaluations.display.labels import genre_label
from evaluations.editors import statistics
from evaluations.editors.views.access import editors_only
from venus.plots import bar_plot, row_plot, scatter_plot

MOST_DOTS = 200
"""For each genre."""


@require_safe
@editors_only
def dashboard(request: HttpRequest) -> HttpResponse:
    judges, genres = statistics.judge_records(), statistics.agreement()
    ages = [_("< 1 hour"), _("1–6 hours"), _("6–24 hours"), _("1–7 days"), _("Older")]
    bars: dict[str, tuple[str, list[tuple[str, float | None]]]] = {
        _("Volume"): (_("Reviews a day"), [(_day(d), n) for d, n in statistics.volume().items()]),
        _("Time to verdict"): (
            _("Median seconds"),
            [(_day(day), seconds) for day, seconds in statistics.seconds_to_verdict().items()],
        ),
        _("Queue age"): (_("Reviews waiting"), [*zip(ages, statistics.queue_ages(), strict=True)]),
    }
    rows = {
        _("Failures by model"): (
            _("Percent of attempts"),
            [(judge.name, judge.failure_percent) for judge in judges],
        ),
        _("Cost by model"): (
            _("US dollars"),
            [(judge.name, judge.cost) for judge in judges if judge.cost is not None],
        ),
        _("Jury and editors, by genre"): (
            _("Mean gap in points"),
            [(genre_label(each.genre), round(each.gap, 1)) for each in genres],
        ),
    }
    plots = {
        title: mark_safe(bar_plot(values, title=title, y_label=unit))
        for title, (unit, values) in bars.items()
    } | {
        title: mark_safe(row_plot(values, title=title, unit=unit) if values else "")
        for title, (unit, values) in rows.items()
    }
    scatter = scatter_plot(
        [pair for each in genres for pair in each.totals[-MOST_DOTS:]],
        title=_("Jury and editors"),
        x_label=_("The jury's total"),
        y_label=_("The editor's blind total"),
        same_scale=(0, 10),
    )
    context = {
        "title": _("Dashboard"),
        "plots": plots,
        "scatter": mark_safe(scatter),
        "judges": judges,
        "genres": genres,
        "latest_calls": statistics.LATEST_CALLS,
    }
    return render(request, "editors/dashboard.html", context)


def _day(day: date) -> str:
    return date_format(day, _("M j"))
