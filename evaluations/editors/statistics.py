"""The figures of the dashboard."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import pairwise
from statistics import fmean, median

from django.db.models import Count, Q
from django.utils import timezone

from evaluations.display.labels import said
from evaluations.editors.forcing import AN_EDITOR
from evaluations.editors.models import BlindScore
from evaluations.editors.selectors import open_items
from evaluations.models import Review, TranscriptEntry, VerdictVersion
from venus.text import load_text

DAYS = 30
LATEST_CALLS = 20_000
AGES = (timedelta(hours=1), timedelta(hours=6), timedelta(days=1), timedelta(days=7))


@dataclass
class JudgeRecord:
    name: str
    turns: int = 0
    failures: int = 0
    cost: float | None = 0
    """None if any call's price is unknown."""

    @property
    def failure_percent(self) -> float:
        return 100 * self.failures / (self.turns + self.failures)


@dataclass(frozen=True)
class Agreement:
    genre: str
    totals: list[tuple[float, float]]
    """The jury's, and the editor's blind one."""

    @property
    def gap(self) -> float:
        return fmean(abs(jury - editor) for jury, editor in self.totals)

    @property
    def lean(self) -> float:
        return fmean(jury - editor for jury, editor in self.totals)

    @property
    def close_percent(self) -> float:
        return 100 * fmean(round(abs(jury - editor), 1) <= 1 for jury, editor in self.totals)


def recent_days() -> list[date]:
    today = timezone.now().date()
    return [today - timedelta(days=back) for back in reversed(range(DAYS))]


def volume() -> dict[date, int]:
    counts = dict.fromkeys(recent_days(), 0)
    since = timezone.now() - timedelta(days=DAYS)
    for at in Review.objects.filter(created_at__gte=since).values_list("created_at", flat=True):
        if at.date() in counts:
            counts[at.date()] += 1
    return counts


def seconds_to_verdict() -> dict[date, float | None]:
    """The median, for first verdicts outside contests."""
    since = timezone.now() - timedelta(days=DAYS)
    first = VerdictVersion.objects.filter(at__gte=since, number=1, author=None, review__batch="")
    by_day = defaultdict(list)
    for at, seconds in first.values_list("at", "seconds"):
        by_day[at.date()].append(seconds)
    return {day: median(by_day[day]) if by_day[day] else None for day in recent_days()}


def judge_records() -> list[JudgeRecord]:
    """From the latest turns and failed attempts, the busiest judge first."""
    records: dict[str, JudgeRecord] = {}
    latest = TranscriptEntry.objects.order_by("-pk")[:LATEST_CALLS]
    for kind, data in latest.values_list("kind", "data").iterator():
        judge = load_text(data["judge"])
        if data["slot"]["seat"] == "clerk" or judge == AN_EDITOR:
            continue
        name, cost = said(judge), data["usage"]["cost"]
        record = records.setdefault(name, JudgeRecord(name))
        if kind == TranscriptEntry.Kind.TURN:
            record.turns += 1
        else:
            record.failures += 1
        record.cost = None if cost is None or record.cost is None else record.cost + cost
    return sorted(records.values(), key=lambda record: -record.turns - record.failures)


def queue_ages() -> list[int]:
    """How many open items are younger than each of `AGES` and not the one before, then the rest."""
    now = timezone.now()
    younger = open_items().aggregate(
        **{f"n{n}": Count("pk", Q(added_at__gt=now - age)) for n, age in enumerate(AGES)},
        all=Count("pk"),
    )
    sums = [0, *younger.values()]
    return [after - before for before, after in pairwise(sums)]


def agreement() -> list[Agreement]:
    """Without reviews that are still in the queue, which another editor may have to score blind."""
    scores = BlindScore.objects.filter(total__isnull=False, jury_total__isnull=False)
    scores = scores.exclude(review__in=open_items().values("review"))
    by_genre = defaultdict(list)
    for genre, jury, editor in scores.values_list("genre", "jury_total", "total"):
        by_genre[genre].append((jury or 0, editor or 0))
    return [Agreement(genre, totals) for genre, totals in sorted(by_genre.items())]
