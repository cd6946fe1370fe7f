"""What a review's owner is told of the editors."""

from dataclasses import dataclass
from functools import cached_property

from evaluations.editors.changes import Changes, changes_between
from evaluations.editors.models import Act, QueueItem, Reason
from evaluations.editors.selectors import acts_on, editors_for, open_item
from evaluations.models import Review

_STEPPING_IN = (Act.Kind.STRUCK, Act.Kind.REPLACED, Act.Kind.SENT_BACK)


@dataclass(frozen=True, kw_only=True)
class Outcome:
    review: Review
    item: QueueItem | None
    decision: Act | None
    changes: Changes | None
    steps: list[Act]

    @cached_property
    def staffed(self) -> bool:
        """Someone other than the owner could decide it."""
        return editors_for(self.review).exists()

    @property
    def withdrawable(self) -> bool:
        return bool(self.item and self.item.reasons == [Reason.ASKED])


def outcome_of(review: Review) -> Outcome:
    acts = acts_on(review.pk)
    version = review.version if review.is_judged else None
    decision = next((act for act in acts if version and act.version_id == version.pk), None)
    changes = None
    if version and decision and (before := review.versions.filter(pk__lt=version.pk).last()):
        changes = changes_between(before.verdict, version.verdict)
    return Outcome(
        review=review,
        item=open_item(review),
        decision=decision,
        changes=changes,
        steps=[act for act in acts if act.kind in _STEPPING_IN],
    )
