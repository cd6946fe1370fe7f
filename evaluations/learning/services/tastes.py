"""Refitting a house's taste, and choosing the version that is live."""

from collections import defaultdict
from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from evaluations.learning.models import Example, House, TasteVersion
from evaluations.learning.selectors import evidence_of, rated_photos
from evaluations.learning.services.reviews import examples_complete
from venus.errors import Refused
from venus.learning import fit_taste

FEWEST_RATED = 20
KEPT_WINNERS = 30
KEPT_LOSERS = 5

_LEASE = timedelta(minutes=10)

Scores = dict[UUID, float | None]


def tastes_refit_due() -> None:
    """Safe with several workers. A refit that dies is taken up again when its lease ends."""
    for house in House.objects.filter(due_at__lte=timezone.now()):
        lease = timezone.now() + _LEASE
        if House.objects.filter(pk=house.pk, due_at=house.due_at).update(due_at=lease):
            taste_refit(batch=house.batch)
            House.objects.filter(pk=house.pk, due_at=lease).update(due_at=None)


def taste_refit(*, batch: str) -> TasteVersion | None:
    """A new version, which goes live if it wins its trial. None with too little to fit."""
    house = House.objects.filter(batch=batch).select_related("live").first()
    if house is None:
        return None
    if batch:
        examples_complete(batch=batch)
    began = timezone.now()
    ratings = rated_photos(batch, earlier_than=house.live.rated_until if house.live else None)
    if len(ratings) < FEWEST_RATED:
        return None
    try:
        taste = fit_taste(ratings, source="a contest's editors" if batch else "a site's editors")
    except Refused:
        return None
    version = TasteVersion(
        house=house, data=taste.stored(), won=taste.trial.wins, rated_until=began
    )
    scores = _scores(house, version) if version.won and not house.held else {}

    with transaction.atomic():
        house = House.objects.select_for_update().filter(pk=house.pk).first()
        if house is None:
            return None
        latest = house.versions.first()
        version.number = latest.number + 1 if latest else 1
        version.save()
        if version.won and not house.held:
            _make_live(house, version, scores)
        for won, kept in ((True, KEPT_WINNERS), (False, KEPT_LOSERS)):
            old = house.versions.filter(won=won).values_list("pk", flat=True)[kept:]
            TasteVersion.objects.filter(pk__in=set(old) - {house.live_id}).delete()
    return version


def taste_hold(*, house: House, version: TasteVersion | None) -> None:
    """Rolls back to `version`, or to no taste. Or the next refit would undo it, so it is held."""
    scores = _scores(house, version)
    with transaction.atomic():
        house = House.objects.select_for_update().get(pk=house.pk)
        house.held = True
        _make_live(house, version, scores)


def taste_release(*, house: House) -> None:
    """Lets new versions go live again."""
    same = House.objects.filter(pk=house.pk)
    same.update(held=False)
    same.refit_soon()


def tastes_delete(*, batch: str) -> None:
    House.objects.filter(batch=batch).delete()


def _make_live(house: House, version: TasteVersion | None, scores: Scores) -> None:
    """`scores` were worked out before the house was locked, so later entries are added here."""
    house.live = version
    house.save(update_fields=["live", "held"])
    if not house.batch:
        return
    later = set(house.examples.values_list("pk", flat=True)) - scores.keys()
    scores = scores | _scores(house, version, house.examples.filter(pk__in=later))
    by_score = defaultdict(list)
    for review_id, score in scores.items():
        by_score[score].append(review_id)
    for score, ids in by_score.items():
        Example.objects.filter(pk__in=ids).update(house_score=score)


def _scores(
    house: House, version: TasteVersion | None, examples: QuerySet[Example] | None = None
) -> Scores:
    """Only a contest's entries are scored again."""
    if not house.batch:
        return {}
    examples = house.examples.all() if examples is None else examples
    if version is None:
        return dict.fromkeys(examples.values_list("pk", flat=True))
    return {pk: version.taste.score(evidence) for pk, evidence in evidence_of(examples)}
