"""A retake or a new edit beside the photo before it."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, get_args

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from evaluations.compiled import compiled
from evaluations.library.likeness import SIMILAR, most_alike, same_scene
from evaluations.library.models import Card
from evaluations.library.selectors import cards_of
from evaluations.models import Review, VerdictVersion
from evaluations.services import review_start
from uploads.models import Photo, embedding_vector
from venus.errors import Refused
from venus.imaging.measurements import Measurements
from venus.jurors.builtin import check_claim
from venus.learning.lessons import fault_label
from venus.region import Region
from venus.statements import Fault, Finding
from venus.text import Phrase

LOOKS_BACK = 2000
"""A suggestion comes from this many of the reviews before."""
SUSPECTS = 8

Outcome = Literal["mended", "unsure", "remains", "new"]


@dataclass(frozen=True)
class Change:
    fault: Phrase
    finding: Finding
    outcome: Outcome


@dataclass(frozen=True)
class Comparison:
    changes: list[Change]
    scores: list[tuple[str, float, float]]
    """The key, before and after. Empty unless one jury scored both in one genre."""


@transaction.atomic
def retake_start(*, earlier: Card, photo: Photo, language: str) -> Review:
    """Asks as the earlier review did, and in its genre, so that the scores can be compared."""
    before = earlier.review
    depth: Any = before.depth
    review = review_start(
        by=before.owner,
        photos=[photo],
        genre=earlier.genre,
        depth=depth,
        note=before.note,
        language=language,
        brief=before.held_to,
        brief_words=before.brief_words,
    ).review
    retake_link(card=Card.objects.get(review=review), earlier=earlier)
    return review


def retake_link(*, card: Card, earlier: Card) -> None:
    if card.photo_id == earlier.photo_id:
        raise Refused(Phrase("That is the same file as before. Choose the retake or the new edit."))
    if not (card.photo_id and earlier.photo_id and earlier.total is not None):
        raise Refused(Phrase("A retake follows the verdict on a single photo."))
    if card.pk < earlier.pk:
        raise Refused(Phrase("That photo was reviewed before this one, so it is no retake of it."))
    # A new edit keeps the time of its original, but is not another frame of it.
    Card.objects.filter(pk=card.pk).update(earlier=earlier, unrelated=False, burst=None)


def retake_unlink(*, card: Card) -> None:
    Card.objects.filter(pk=card.pk).update(earlier=None, unrelated=True)


def suggestion_for(card: Card) -> Card | None:
    """The same scene, whose verdict was there to learn from when this review was asked for."""
    if card.unrelated or not (card.photo and card.signature):
        return None
    before = _answered_before(card.owner_id, card.pk, card.review.created_at)
    for pk, likeness in most_alike(card, before, SUSPECTS):
        for suspect in _with_photo(pk) if likeness >= SIMILAR else ():
            if suspect.photo and same_scene(card.photo, suspect.photo):
                return suspect
    return None


@compiled
def _answered_before(owner_id: int, card_id: int, moment: datetime) -> QuerySet[Card, Any]:
    verdicts = VerdictVersion.objects.filter(review=OuterRef("review"), at__lt=moment)
    answered = cards_of(owner_id).filter(Exists(verdicts), pk__lt=card_id)
    return answered.order_by("-pk").values_list("pk", "signature")[:LOOKS_BACK]


@compiled
def _with_photo(card_id: int) -> QuerySet[Card]:
    return Card.objects.filter(pk=card_id).select_related("photo")


def measured_faults(card: Card) -> dict[Fault, list[Finding]]:
    """Of the verdict that stands. A finding that an editor struck is no longer in it."""
    findings = card.review.version.verdict.findings if card.review.version else []
    confirmed = [finding for finding in findings if finding.check == "confirmed"]
    by_kind = {kind: [f for f in confirmed if f.kind == kind] for kind in get_args(Fault)}
    return {kind: found for kind, found in by_kind.items() if found}


def compare(earlier: Card, later: Card) -> Comparison:
    """By the pixels: a jury that does not repeat a finding has not shown that it is gone."""
    old, new = (card.photo for card in (earlier, later) if card.photo)
    had = measured_faults(earlier)
    changes = [
        Change(fault_label(kind), found[0], _outcome(new, kind, found))
        for kind, found in had.items()
    ]
    changes += [
        Change(fault_label(kind), found[0], "new")
        for kind, found in measured_faults(later).items()
        if kind not in had and _outcome(old, kind, found) != "remains"
    ]
    before, after = earlier.scores, later.scores
    alike = (earlier.jury, earlier.scored_as) == (later.jury, later.scored_as)
    keys = sorted(after, key=lambda key: key != "total") if alike else []
    return Comparison(changes, [(key, before[key], after[key]) for key in keys])


def _outcome(photo: Photo, kind: Fault, findings: list[Finding]) -> Outcome:
    """The framing may have moved, so the whole frame is checked as well as where it was."""
    regions = [Region(), *(finding.region for finding in findings)]
    measurements = Measurements.model_validate(photo.measurements)
    embedding = embedding_vector(photo.embedding)
    checks = {check_claim(measurements, kind, region, embedding) for region in regions}
    if "confirmed" in checks:
        return "remains"
    return "mended" if checks == {"contradicted"} else "unsure"
