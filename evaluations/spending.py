"""The operator's caps on what reviews may cost in a day (UTC)."""

import logging
from datetime import date
from functools import cache

from django.conf import settings
from django.db import connection
from django.db.models import Avg, F, Sum
from django.utils import timezone

from evaluations.models import Review, Spending, VerdictVersion
from evaluations.states import OPEN
from venus.errors import Refused
from venus.providers.prices import Price, Tokens
from venus.text import Phrase
from venus.usage import Usage

logger = logging.getLogger(__name__)

ASSUMED_PRICE = Price(input=5, output=25)
ASSUMED_CALL = Tokens(input=2000, output=200)
ASSUMED_REVIEW = 0.05
"""In dollars."""


class CapReached(Refused):
    """The day's money, or the hour's reviews, are used up."""


def cost_counted(usage: Usage) -> float:
    """Under a cap, what is unknown is taken to be dear, so that the cap still holds."""
    if usage.cost is not None or not _capped():
        return usage.cost or 0
    _warn_of_unknown_price()
    tokens = Tokens(input=usage.input_tokens, output=usage.output_tokens)
    return ASSUMED_PRICE.of(tokens if usage.input_tokens else ASSUMED_CALL)


@cache
def _warn_of_unknown_price() -> None:
    logger.warning(
        "A call's cost is unknown, so the spending caps count it at $%g for a million tokens in "
        "and $%g for a million out. If that model has no list price, give it a `price` in the "
        "jury file.",
        ASSUMED_PRICE.input,
        ASSUMED_PRICE.output,
    )


def spending_record(*, user_id: int, cost: float) -> None:
    if cost:
        day, _ = Spending.objects.get_or_create(user_id=user_id, day=_today())
        Spending.objects.filter(pk=day.pk).update(cost=F("cost") + cost)


def spending_check(*, user_id: int, count_open: bool) -> None:
    """Refuses a review once a cap is reached. One that has begun may finish.

    With `count_open`, each unfinished review counts at the recent average, so that a batch
    cannot slip past a cap before its first bill is in.
    """
    if not _capped():
        return
    if connection.vendor == "postgresql":
        # Requests on several machines take turns, as they do on SQLite, until each has committed.
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(hashtext('venus spending'))")
    typical = _typical_cost() if count_open else 0

    def committed(spending: dict[str, int], reviews: dict[str, int]) -> float:
        spent = Spending.objects.filter(day=_today(), **spending).aggregate(sum=Sum("cost"))["sum"]
        waiting = Review.objects.filter(state__in=OPEN, **reviews).count() if typical else 0
        return float(spent or 0) + waiting * typical

    cap = settings.VENUS.user_daily_cap
    if cap is not None and committed({"user_id": user_id}, {"owner_id": user_id}) >= cap:
        raise CapReached(
            Phrase(
                "This would take you past your limit of ${cap:,.2f} a day. "
                "Choose fewer photos, or try again after midnight UTC.",
                cap=cap,
            )
        )
    cap = settings.VENUS.daily_cap
    if cap is not None and committed({}, {}) >= cap:
        raise CapReached(
            Phrase(
                "This would take the site past its limit of ${cap:,.2f} a day. "
                "Choose fewer photos, or try again after midnight UTC.",
                cap=cap,
            )
        )


def _capped() -> bool:
    caps = (settings.VENUS.daily_cap, settings.VENUS.user_daily_cap)
    return settings.VENUS_ENGINE.uses_models and caps != (None, None)


def _typical_cost() -> float:
    recent = VerdictVersion.objects.filter(author=None).order_by("-pk")[:20]
    mean = recent.aggregate(mean=Avg("cost"))["mean"]
    return ASSUMED_REVIEW if mean is None else float(mean)


def _today() -> date:
    return timezone.now().date()
