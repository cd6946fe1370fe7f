from dataclasses import dataclass

from django.db.models import Count

from contests.models import Contest, Status
from venus.verdict import Verdict


@dataclass(frozen=True)
class Tally:
    """Each entry has one status, so the counts add up to what was received."""

    counts: dict[Status, int]

    @property
    def received(self) -> int:
        return sum(self.counts.values())

    @property
    def judged(self) -> int:
        return self.counts[Status.JUDGED]

    @property
    def admitted(self) -> int:
        return self.judged + self.counts[Status.PENDING]


def tally(contest: Contest) -> Tally:
    counts = dict(contest.entries.values_list("status").annotate(Count("pk")))
    return Tally({status: counts.get(status, 0) for status in Status})


def rules_set_aside(verdict: Verdict) -> Verdict:
    """An entry that breaks a rule is judged only because the organizer admitted it regardless."""
    brief = verdict.brief and verdict.brief.model_copy(update={"broken": []})
    return verdict.model_copy(update={"brief": brief})
