"""How many reviews run at once, and so how long the judging will take and what it will cost."""

import math
from dataclasses import dataclass
from statistics import fmean

from django.conf import settings
from django.db.models import Q

from contests.models import Contest, Status
from evaluations.models import VerdictVersion

AT_ONCE_BUILT_IN = 2
AT_ONCE_ON_MODELS = 32
CALLS_AT_ONCE_IN_A_REVIEW = 2

# Rough figures for one review, until the contest has verdicts of its own.
SECONDS_BUILT_IN = 0.6
SECONDS_ON_MODELS = 20
INPUT_TOKENS, OUTPUT_TOKENS = 10_000, 550


@dataclass(frozen=True)
class Estimate:
    entries: int
    seconds: float
    cost_each: float | None
    """In US dollars. None where the model's price is unknown."""

    @property
    def minutes(self) -> int:
        return math.ceil(self.seconds / 60)

    @property
    def cost(self) -> float | None:
        return None if self.cost_each is None else self.cost_each * self.entries


def reviews_at_once() -> int:
    engine = settings.VENUS_ENGINE
    if not engine.uses_models:
        return AT_ONCE_BUILT_IN
    if calls := engine.concurrency(panel=True):
        # More would only wait in line, and use up their five minutes there.
        return max(1, min(AT_ONCE_ON_MODELS, calls // CALLS_AT_ONCE_IN_A_REVIEW))
    return AT_ONCE_ON_MODELS


def estimate(contest: Contest) -> Estimate:
    """For the entries that starting or resuming would judge."""
    engine = settings.VENUS_ENGINE
    same_jury = contest.jury == engine.fingerprint
    again = Q(status=Status.JUDGED) & (Q(degraded=True) if same_jury else Q())
    entries = contest.entries.filter(Q(status=Status.PENDING) | again).count()
    judged = contest.entries.filter(total__isnull=False).order_by("-position")
    versions = list(judged.values_list("review__version", flat=True)[:50]) if same_jury else []
    recent = list(VerdictVersion.objects.filter(pk__in=versions).values_list("seconds", "cost"))
    if recent:
        seconds = fmean(seconds for seconds, _ in recent)
        costs = [cost for _, cost in recent if cost is not None]
        cost = fmean(costs) if len(costs) == len(recent) else None
    else:
        seconds = SECONDS_ON_MODELS if engine.uses_models else SECONDS_BUILT_IN
        cost = engine.panel_price(INPUT_TOKENS, OUTPUT_TOKENS)
    return Estimate(entries, math.ceil(entries / reviews_at_once()) * seconds, cost)
