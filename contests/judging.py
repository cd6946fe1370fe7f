"""The database's side of judging: which reviews to run next, and what the ended ones mean."""

from collections.abc import Collection, Iterator
from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import F, Sum
from django.utils import timezone

from contests.estimate import estimate, reviews_at_once
from contests.models import Contest, Duel, Entry, Phase, Status
from contests.ranking import duels_wanted
from contests.record import contest_lock
from contests.selectors import rules_set_aside
from contests.services import contest_move, reviews_cancel
from evaluations.models import Review, VerdictVersion
from evaluations.services import review_retry, review_start
from evaluations.states import OPEN, STOPPED, State
from venus.case import MAX_NOTE
from venus.errors import Refused
from venus.text import Phrase, joined
from venus.verdict import Verdict

COMMAND = "command"
"""The holder's name for `venus contest`, of which only one runs on a contest at a time."""
LEASE = timedelta(seconds=15)
ATTEMPTS = 2
FAULTS_IN_A_ROW = 20


class Judging:
    """One process's turn at a contest. Each method is one transaction, and safe to lose."""

    def __init__(self, contest: Contest, holder: str) -> None:
        self.contest, self.holder = contest, holder
        self._faults: list[str] = []
        self._unbilled: set[UUID] = set()
        self._cost_each: float | None = None

    @transaction.atomic
    def claim(self) -> bool:
        """False while another process holds the contest."""
        contest = self.contest
        contest_lock(contest)
        if contest.is_held and contest.holder != self.holder:
            return False
        contest.holder, contest.held_until = self.holder, timezone.now() + LEASE
        billed = VerdictVersion.objects.filter(review__batch=contest.batch)
        contest.spent = billed.aggregate(sum=Sum("cost"))["sum"] or 0
        contest.save(update_fields=["holder", "held_until", "spent"])
        if self._may_start and contest.jury != settings.VENUS_ENGINE.fingerprint:
            self._pause(
                Phrase(
                    "The jury has changed. To keep all entries on one scale, resuming judges "
                    "them all again."
                )
            )
        return True

    def release(self) -> None:
        Contest.objects.filter(pk=self.contest.pk, holder=self.holder).update(holder="")

    @transaction.atomic
    def advance(self, ended: Collection[UUID], running: Collection[UUID]) -> list[Review] | None:
        """The reviews to run now. None when this turn is over, and any that run are to stop."""
        contest = self.contest
        contest_lock(contest)
        if contest.holder != self.holder:
            return None
        for review in Review.objects.filter(pk__in=ended).select_related("version"):
            self._settle(review)
        if ended or contest.held_until < timezone.now() + LEASE * 0.8:
            contest.held_until = timezone.now() + LEASE
            contest.save(update_fields=["held_until", "spent"])
        if self._may_start and len(self._faults) >= FAULTS_IN_A_ROW:
            self._pause(Phrase("The jury keeps failing. {why}", why=self._faults[-1]))
        started = self._start(running) if self._may_start else []
        if contest.phase == Phase.CANCELED or not (started or running or self._may_start):
            return None
        return started

    @property
    def _may_start(self) -> bool:
        contest = self.contest
        return contest.phase == Phase.JUDGING and contest.by_command == (self.holder == COMMAND)

    def _start(self, running: Collection[UUID]) -> list[Review]:
        contest = self.contest
        room = self._window() - len(running)
        if room <= 0:
            return []
        pending = contest.entries.filter(status=Status.PENDING).exclude(review__in=running)
        work: list[Entry | Duel] = [*pending.order_by("attempts", "position")[:room]]
        if not work and not running:
            self._plan_duels()
        if not work:
            work += contest.duels.filter(outcome="").exclude(review__in=running)[:room]
        if not work:
            if not running:
                self._finish()
            return []
        started: dict[UUID, Review] = {}
        try:
            for item in work[: self._affordable(len(running), len(work))]:
                item.review = review = self._review_of(item)
                item.save(update_fields=["review"])
                if review.is_open:
                    self._unbilled.add(review.pk)
                if review.pk not in running:
                    started[review.pk] = review
        except Refused as refusal:
            # What is still running may leave room for more.
            if not running and not started:
                self._pause(refusal.message)
        return list(started.values())

    def _window(self) -> int:
        """Contests share one window, and halve it while someone waits for a single review."""
        sharers = Contest.objects.filter(
            phase=Phase.JUDGING, held_until__gte=timezone.now()
        ).count()
        if Review.objects.filter(state__in=OPEN).exclude(batch__gt="").exists():
            sharers *= 2
        return max(1, reviews_at_once() // max(1, sharers))

    def _affordable(self, running: int, wanted: int) -> int:
        contest = self.contest
        if contest.cap is None or not settings.VENUS_ENGINE.uses_models:
            return wanted
        measured = contest.entries.filter(total__isnull=False).exists()
        if self._cost_each is None:
            self._cost_each = estimate(contest).cost_each
        if self._cost_each is None:
            raise Refused(
                Phrase(
                    "The model's price is unknown, so the cap cannot be kept. "
                    "Give its price in the jury file, or remove the cap."
                )
            )
        if not self._cost_each:
            return wanted
        room = int((contest.cap - contest.spent) / self._cost_each) - running
        if room <= 0:
            raise Refused(
                Phrase(
                    "One more review would pass the cap of ${cap:,.2f}. Raise it to go on.",
                    cap=contest.cap,
                )
            )
        # The first bill comes in before many are run up on a guess.
        return room if measured else int(not running)

    def _review_of(self, item: Entry | Duel) -> Review:
        """The jury gets the photo and the brief: no title, entrant or file name."""
        contest = self.contest
        if item.review and item.review.state in STOPPED:
            review_retry(review=item.review, by=contest.organizer)
            return item.review
        if isinstance(item, Entry):
            assert item.photo
            return review_start(
                by=contest.organizer,
                photos=[item.photo],
                depth="panel",
                brief=contest.brief,
                language=contest.language,
                batch=contest.batch,
            ).review
        return review_start(
            by=contest.organizer,
            photos=[photo for photo in (item.upper.photo, item.lower.photo) if photo],
            group="compare",
            note=contest.brief.words[:MAX_NOTE],
            language=contest.language,
            batch=contest.batch,
        ).review

    def _plan_duels(self) -> None:
        self.contest.duels.filter(outcome="").exclude(
            upper__status=Status.JUDGED, lower__status=Status.JUDGED
        ).delete()
        for upper, lower in duels_wanted(self.contest):
            photos = set(Entry.objects.filter(pk__in=[upper.pk, lower.pk]).values_list("photo"))
            outcome = Duel.Outcome.CLOSE if len(photos) == 1 else ""
            self.contest.duels.get_or_create(
                upper_id=upper.pk, lower_id=lower.pk, defaults={"outcome": outcome}
            )

    def _settle(self, review: Review) -> None:
        entries = Entry.objects.filter(review=review, confidence=None)
        duels = Duel.objects.filter(review=review).select_related("upper", "lower")
        if review.state == State.FAILED:
            self._faults.append(review.failure_message)
            entries.update(attempts=F("attempts") + 1)
            why = Phrase("The jury could not judge it. {why}", why=review.failure_message)
            entries.filter(attempts__gte=ATTEMPTS, status=Status.PENDING).update(
                status=Status.UNREADABLE, failure=why, reason=why
            )
            duels.update(outcome=Duel.Outcome.CLOSE)
        if not (review.is_judged and review.version):
            return
        verdict = review.version.verdict
        if review.pk in self._unbilled:
            self._unbilled.remove(review.pk)
            self.contest.spent += verdict.usage.cost or 0
            self._cost_each = None
        self._faults = [*self._faults, _fault(verdict)] if verdict.degraded else []
        for duel in duels:
            duel.outcome = _outcome(duel, verdict)
            duel.save(update_fields=["outcome"])
        entries.update(attempts=F("attempts") + 1)
        if verdict.degraded:
            entries = entries.filter(attempts__gte=ATTEMPTS)
        entries.filter(status=Status.PENDING).update(status=Status.JUDGED)
        doubts = list(_doubts(verdict))
        entries.update(
            degraded=verdict.degraded,
            total=None if verdict.degraded else verdict.total,
            technical=verdict.technical,
            decision="" if verdict.degraded else rules_set_aside(verdict).decision,
            confidence=verdict.confidence,
            doubt=joined(*doubts) if doubts else "",
        )

    def _finish(self) -> None:
        entries = self.contest.entries
        failed = entries.filter(status=Status.UNREADABLE, photo__isnull=False)
        if self._faults and failed.exists() and not entries.filter(status=Status.JUDGED).exists():
            # Nothing went through, so the fault is not in the entries.
            failed.update(status=Status.PENDING, failure="", reason="")
            self._pause(Phrase("The jury keeps failing. {why}", why=self._faults[-1]))
            return
        reviews_cancel(self.contest)  # Those that a crash left open, of entries that have gone.
        contest_move(self.contest, Phase.SCREENED, None, Phrase("The jury is done."))

    def _pause(self, why: str) -> None:
        contest_move(self.contest, Phase.PAUSED, None, why)


def _fault(verdict: Verdict) -> str:
    return verdict.incidents[-1].message if verdict.incidents else ""


def _doubts(verdict: Verdict) -> Iterator[str]:
    if verdict.degraded:
        yield Phrase("It is unranked: the model failed on it twice. {why}", why=_fault(verdict))
    elif verdict.needs_editor:
        yield from (doubt.text for doubt in sorted(verdict.doubts, key=lambda d: -d.weight)[:2])


def _outcome(duel: Duel, verdict: Verdict) -> Duel.Outcome:
    if verdict.degraded or not verdict.ranking or verdict.ranking[0].too_close_to:
        return Duel.Outcome.CLOSE
    if verdict.ranking[0].index == 0:
        return Duel.Outcome.UPPER
    # The built-in judge sees nothing side by side that it did not see alone, so if it contradicts
    # its own totals, that is a doubt and not a result.
    if settings.VENUS_ENGINE.uses_models or duel.upper.total == duel.lower.total:
        return Duel.Outcome.LOWER
    return Duel.Outcome.CLOSE
