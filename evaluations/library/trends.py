"""A photographer's scores over time, one jury at a time."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from statistics import fmean
from uuid import UUID

from django.db.models import Count, Max
from django.utils.formats import date_format
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from evaluations.display.labels import genre_label, target_label
from evaluations.library.selectors import cards_of
from evaluations.models import VerdictVersion
from venus.genres import GENRES
from venus.plots import Range, line_plot
from venus.verdict import Verdict

MOST_REVIEWS = 5000
FEWEST_PHOTOS = 3
_MOST_JURIES = 10
_MOST_POINTS = 30
_FEWEST_DAYS = 3


@dataclass(frozen=True)
class Jury:
    key: str
    reviews: int
    verdict: Verdict
    """Its latest, which names the judge and the rubric."""
    last_at: datetime


@dataclass(frozen=True)
class Point:
    photo: UUID
    review: UUID
    at: datetime
    genre: str
    scores: dict[str, float]
    estimates: list[str]


@dataclass(frozen=True)
class Trend:
    key: str
    title: str
    photos: int
    mean: float
    estimated: bool
    plot: SafeString | None


def juries_of(owner_id: int) -> list[Jury]:
    """The one that judged last comes first."""
    groups = cards_of(owner_id).exclude(jury="").values_list("jury")
    rows = groups.annotate(count=Count("pk"), last=Max("pk")).order_by("-last")[:_MOST_JURIES]
    latest = {last: (key, count) for key, count, last in rows}
    versions = VerdictVersion.objects.filter(review__card__in=list(latest), author=None)
    first = {
        version.review.card.pk: version
        for version in versions.select_related("review__card").order_by("-number")
        if not version.degraded
    }
    return [Jury(*latest[pk], first[pk].verdict, first[pk].at) for pk in latest if pk in first]


def points_of(owner_id: int, jury: str) -> list[Point]:
    """Oldest first. A photo counts once, by its latest review."""
    cards = cards_of(owner_id).filter(jury=jury).order_by("-pk")[:MOST_REVIEWS]
    rows = reversed(
        cards.values_list("photo", "review", "taken_at", "scored_as", "scores", "estimates")
    )
    latest = {row[0]: Point(*row) for row in rows}
    return sorted(latest.values(), key=lambda point: point.at)


def overall_trend(points: Sequence[Point]) -> Trend:
    return _trend("", _("Total"), points, "total", _scale(points, ["total"]))


def genre_trends(points: Sequence[Point]) -> list[Trend]:
    """The total in each genre, the commonest first."""
    by_genre = defaultdict(list)
    for point in points:
        by_genre[point.genre].append(point)
    scale = _scale(points, ["total"])
    trends = [_trend(key, genre_label(key), own, "total", scale) for key, own in by_genre.items()]
    return sorted(trends, key=lambda found: -found.photos)


def dimension_trends(points: Sequence[Point], genre: str) -> list[Trend]:
    own = [point for point in points if point.genre == genre]
    keys = [key for key in GENRES[genre].dimensions if key in own[0].scores]
    scale = _scale(own, keys)
    return [_trend(key, target_label(key), own, key, scale) for key in keys]


def _scale(points: Sequence[Point], scores: Sequence[str]) -> Range:
    """Shared by plots that stand side by side, and tall enough that a wobble is no leap."""
    values = [point.scores[score] for point in points for score in scores] or [5]
    middle = min(max(round(fmean(values)), 2), 8)
    return min(middle - 2, math.floor(min(values))), max(middle + 2, math.ceil(max(values)))


def _trend(key: str, title: str, points: Sequence[Point], score: str, scale: Range) -> Trend:
    values = [point.scores[score] for point in points]
    plot = _plot(points, values, title, scale) if len(points) >= FEWEST_PHOTOS else None
    estimated = any(score in point.estimates for point in points)
    return Trend(key, title, len(points), fmean(values), estimated, plot)


def _plot(points: Sequence[Point], values: Sequence[float], title: str, scale: Range) -> SafeString:
    label, places = _axis(points)
    # Close neighbors are averaged, so that a thousand photos make a line and not a scribble.
    step = math.ceil((places[-1] - places[0] + 1) / _MOST_POINTS)
    groups = defaultdict(list)
    for place, value in zip(places, values, strict=True):
        groups[(places[-1] - place) // step].append((place, value))
    line = [
        (round(fmean(place for place, _v in group)), fmean(value for _p, value in group))
        for group in groups.values()
    ]
    svg = line_plot({title: line}, title=title, x_label=label, y_range=scale)
    return mark_safe(svg)  # It escapes its text.


def _axis(points: Sequence[Point]) -> tuple[str, list[int]]:
    first = points[0].at.date()
    days = [(point.at.date() - first).days for point in points]
    if len(set(days)) < _FEWEST_DAYS:
        return _("Photos, oldest first"), list(range(1, len(points) + 1))
    if days[-1] <= 120:
        return _("Days since %(date)s") % {"date": date_format(first)}, days
    months = [12 * (p.at.year - first.year) + p.at.month - first.month for p in points]
    return _("Months since %(date)s") % {"date": date_format(first, "YEAR_MONTH_FORMAT")}, months
