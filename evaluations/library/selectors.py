from collections.abc import Iterable, Sequence
from typing import Any
from uuid import UUID

from django.db.models import Case, Count, Exists, OuterRef, Q, QuerySet, When

from evaluations.compiled import compiled
from evaluations.library.models import Card
from evaluations.models import Review
from evaluations.selectors import with_photos

MOST_ALIKE = 24


def cards_of(owner_id: int) -> QuerySet[Card]:
    """The one way from a request to a card, so that a stranger finds nothing."""
    return Card.objects.filter(owner=owner_id)


def on_top(cards: QuerySet[Card]) -> QuerySet[Card]:
    """Without those that lie under a better frame of their burst."""
    total, technical = OuterRef("total"), OuterRef("technical")
    better = (
        Q(total__gt=total)
        | Q(total=total, technical__gt=technical)
        | Q(total=total, technical=technical, pk__gt=OuterRef("pk"))
    )
    beaten = Exists(Card.objects.filter(better, burst=OuterRef("burst")))
    return cards.filter(Q(burst=None) | ~beaten)


def count_with_tiles(cards: QuerySet[Card]) -> tuple[int, int]:
    """All of them, and those on top.

    Each burst has one frame on top, so no frame need be held against its neighbors.
    """
    counts = cards.aggregate(
        all=Count("*"), frames=Count("burst"), bursts=Count("burst", distinct=True)
    )
    return counts["all"], counts["all"] - counts["frames"] + counts["bursts"]


def burst_sizes(cards: Iterable[Card]) -> dict[int | None, int]:
    frames = Card.objects.filter(burst__in={card.burst for card in cards if card.burst})
    return dict(frames.values_list("burst").annotate(Count("photo", distinct=True)))


def like(model: Card, among: QuerySet[Card]) -> QuerySet[Card]:
    """Closest first."""
    # Late, since Django's checks import every tag library, and this would load NumPy.
    from evaluations.library.likeness import most_alike

    signatures = among.order_by().values_list("pk", "signature")
    ids = [pk for pk, _ in most_alike(model, signatures, MOST_ALIKE)]
    places = [When(pk=pk, then=place) for place, pk in enumerate(ids)]
    return Card.objects.filter(pk__in=ids).order_by(Case(*places, default=0))


def with_reviews(owner_id: int, ids: Sequence[int]) -> list[Card]:
    """In that order, with what a tile shows, in the same few queries however many."""
    found = Card.objects.defer("words", "scores", "estimates").in_bulk(ids)
    cards = [found[pk] for pk in ids if pk in found and found[pk].owner_id == owner_id]
    # By key alone: given the owner too, the database may walk their whole history.
    summaries = with_photos(Review.objects.all()).defer("version__data")
    reviews = summaries.in_bulk([card.review_id for card in cards])
    cards = [card for card in cards if card.review_id in reviews]
    for card in cards:
        card.review = reviews[card.review_id]
    return cards


@compiled
def review_after(owner_id: int, card_id: int) -> QuerySet[Card, UUID]:
    later = cards_of(owner_id).filter(pk__gt=card_id)
    return later.order_by("pk").values_list("review", flat=True)[:1]


@compiled
def review_before(owner_id: int, card_id: int) -> QuerySet[Card, UUID]:
    earlier = cards_of(owner_id).filter(pk__lt=card_id)
    return earlier.order_by("-pk").values_list("review", flat=True)[:1]


@compiled
def retakes_of(card_id: int) -> QuerySet[Card, Any]:
    """The id of each one's review, and the name of its photo."""
    return Card.objects.filter(earlier=card_id).order_by("pk").values_list("review", "photo__name")
