from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from evaluations.learning.selectors import recent_traits
from evaluations.library import trends
from evaluations.library.models import Card
from evaluations.web import user_of
from venus.learning.habits import Habit, habits_in

BEST = 6
EXAMPLES = 4
RETAKES = 6


@require_safe
@login_required
def progress(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    juries = trends.juries_of(user.pk)
    jury = _chosen(juries, request.GET.get("jury"))
    points = trends.points_of(user.pk, jury.key) if jury else []
    genres = trends.genre_trends(points)
    genre = _chosen(genres, request.GET.get("genre"))
    linked = Card.objects.filter(earlier__isnull=False, owner=user.pk).order_by("-pk")
    context = {
        "juries": juries,
        "jury": jury,
        "overall": trends.overall_trend(points) if points else None,
        "best": sorted(points, key=lambda point: -point.scores["total"])[:BEST],
        "genres": genres,
        "genre": genre,
        "dimensions": trends.dimension_trends(points, genre.key) if genre else [],
        "habits": _habits(user.pk),
        "retakes": linked.select_related("earlier")[:RETAKES],
        "most": trends.MOST_REVIEWS,
    }
    return render(request, "library/progress.html", context)


def _chosen(options: list[Any], key: str | None) -> Any:
    return next((each for each in options if each.key == key), next(iter(options), None))


def _habits(owner_id: int) -> list[tuple[Habit, list[Card]]]:
    """Each with the latest photos that show it."""
    traits = recent_traits(owner_id)
    recent = Card.objects.filter(review__in=list(traits)).select_related("photo").order_by("-pk")
    cards = list(recent.only("review", "photo__name"))
    return [
        (habit, [card for card in cards if habit.trait in traits[card.review_id]][:EXAMPLES])
        for habit in habits_in(list(traits.values()))
    ]
