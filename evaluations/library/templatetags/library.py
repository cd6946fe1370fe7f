from typing import Any
from uuid import UUID

from django import template

from evaluations.library.models import Card
from evaluations.library.selectors import retakes_of, review_after, review_before
from evaluations.models import Review

register = template.Library()


@register.simple_tag
def retake_of(review: Review) -> dict[str, Any]:
    """Empty unless this is a verdict on one of the owner's own photos."""
    # Late, since Django's checks import every tag library, and this would load NumPy.
    from evaluations.library import retakes

    card = getattr(review, "card", None)
    if not (card and card.photo_id):
        return {}
    [card.photo] = review.photos
    earlier = card.earlier
    return {
        "card": card,
        "earlier": earlier,
        "comparison": retakes.compare(earlier, card) if earlier else None,
        "suggested": None if earlier else retakes.suggestion_for(card),
    }


@register.simple_tag
def neighbors_of(review: Review) -> dict[str, Any]:
    """The ids of the reviews on either side of it in History."""
    if review.batch or not (card := getattr(review, "card", None)):
        return {}
    sides = {"newer": review_after, "older": review_before}
    return {side: pk for side, find in sides.items() for pk in find(review.owner_id, card.pk)}


@register.simple_tag
def followers_of(card: Card) -> list[tuple[UUID, str]]:
    return retakes_of(card.pk)


@register.simple_tag
def has_history(user: Any) -> bool:
    return Card.objects.filter(owner=user.pk).exists()
