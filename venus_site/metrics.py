"""Prometheus metrics. Those of reviews come from the database, so any one process has them all."""

from collections.abc import Iterator
from datetime import timedelta

from django.db.models import Avg, Count, Min, Q, Sum
from django.utils import timezone
from prometheus_client import CollectorRegistry, Histogram, ProcessCollector
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from evaluations.models import Review, Spending
from evaluations.states import JUDGED, STOPPED, State
from evaluations.workers.heartbeat import workers_alive
from evaluations.workers.models import Ticket

RECENT = timedelta(minutes=15)


def _gauge(name: str, text: str, value: float | None) -> GaugeMetricFamily:
    return GaugeMetricFamily(f"venus_{name}", text, value or 0)


def _gauges(name: str, text: str, label: str, values: dict[str, int]) -> GaugeMetricFamily:
    family = GaugeMetricFamily(f"venus_{name}", text, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family


class SiteCollector(Collector):
    def collect(self) -> Iterator[GaugeMetricFamily]:
        now = timezone.now()
        counts = dict(Review.objects.values_list("state").annotate(count=Count("*")))
        by_state = {state: counts.get(state, 0) for state in State.values}
        yield _gauges("reviews", "Reviews in each state.", "state", by_state)

        waiting = Review.objects.filter(state=State.SUBMITTED, batch="")
        since = waiting.aggregate(since=Min("changed_at"))["since"] or now
        yield _gauge("queue_wait_seconds", "The longest wait now.", (now - since).total_seconds())
        yield _gauge("workers", "Workers with a heartbeat.", workers_alive().count())

        ended = Review.objects.filter(state__in=[*JUDGED, *STOPPED], changed_at__gt=now - RECENT)
        judged = Q(state__in=JUDGED)
        recent = ended.aggregate(
            verdict=Count("pk", filter=judged & Q(version__degraded=False)),
            degraded=Count("pk", filter=judged & Q(version__degraded=True)),
            failed=Count("pk", filter=Q(state=State.FAILED)),
            seconds=Avg("version__seconds", filter=judged & Q(batch="", version__author=None)),
        )
        yield _gauge("recent_review_seconds", "Mean time to a verdict.", recent.pop("seconds"))
        yield _gauges("recent_reviews", "Ended in the last 15 minutes.", "outcome", recent)

        calls = Ticket.objects.aggregate(
            running=Count("place"), waiting=Count("pk", filter=Q(place=None))
        )
        yield _gauges("limited_calls", "Calls at endpoints with a limit.", "state", calls)
        spent = Spending.objects.filter(day=now.date()).aggregate(sum=Sum("cost"))["sum"]
        yield _gauge("spent_dollars", "Spent on models today (UTC).", spent)


REGISTRY = CollectorRegistry()
REGISTRY.register(SiteCollector())
ProcessCollector(registry=REGISTRY)
REQUESTS = Histogram(
    "venus_request_seconds",
    "Time to a response's first byte, in this process.",
    ["route", "status"],
    buckets=(0.025, 0.1, 0.25, 1, 5),
    registry=REGISTRY,
)
