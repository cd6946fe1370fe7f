from evaluations.models import Review
from evaluations.states import STOPPED
from venus.verdict import Verdict


def review_now(review: Review) -> Review | None:
    """None once it is deleted."""
    return Review.objects.select_related("version").filter(pk=review.pk).first()


def has_ended(review: Review | None) -> bool:
    """One that an editor has paused is not running, but has not ended."""
    return review is None or review.is_judged or review.state in STOPPED


def was_debated(verdict: Verdict) -> bool:
    """Not so where an editor gave a verdict before the jury had reached its own."""
    return bool(verdict.critique) and any(t.slot.stage == "ruling" for t in verdict.transcript)
