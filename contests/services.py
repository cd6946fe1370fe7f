"""What an organizer does to a contest. The pages and the command both come here."""

import hashlib
from functools import partial
from typing import Any

from asgiref.sync import async_to_sync
from django.conf import settings
from django.db import transaction
from django.db.models import Q

from contests.models import UNJUDGED, Contest, Entry, Phase, Status
from contests.record import act_record, contest_lock, contest_lock_open
from contests.register import contest_register
from contests.scoring import own_scores_withdraw
from evaluations.learning.selectors import house_scores
from evaluations.learning.services import tastes_delete
from evaluations.models import Review
from evaluations.services import review_cancel, review_delete
from evaluations.spending import cost_counted, spending_check, spending_record
from evaluations.states import OPEN
from evaluations.workers.gate import line
from uploads.models import Photo
from uploads.services import photo_delete
from venus.brief import Brief
from venus.errors import Refused
from venus.jurors.gate import calls_through
from venus.text import Phrase
from venus.transcript import Transcript


@transaction.atomic
def contest_create(*, by: Any, name: str, source: str = "", language: str = "en") -> Contest:
    contest = Contest.objects.create(
        organizer=by,
        name=name,
        source=source,
        language=language,
        brief_data=Brief.form_for("").stored(),
    )
    contest.editors.create(user=by)
    act_record(contest, by, Phrase("Made the contest."))
    return contest


def brief_draft(*, words: str, by: Any, language: str = "en") -> Brief:
    """It may take a model half a minute, and keeps to the site's caps and endpoint limits."""
    with transaction.atomic():
        spending_check(user_id=by.pk, count_open=False)
    transcript, draft = Transcript(), async_to_sync(settings.VENUS_ENGINE.draft_brief)
    try:
        with calls_through(partial(line.place, batch=False)):
            brief: Brief = draft(words, language=language, transcript=transcript)
    finally:
        for entry in transcript.entries:
            spending_record(user_id=by.pk, cost=cost_counted(entry.usage))
    return brief


def brief_set(*, contest: Contest, brief: Brief, freeze: bool, by: Any) -> None:
    """Verdicts under another version no longer count, since they are on another scale."""
    with transaction.atomic():
        contest_lock_open(contest)
        changed = brief.version != contest.brief.version
        if changed:
            if contest.phase == Phase.JUDGING:
                raise Refused(Phrase("Pause the judging before you change the brief."))
            _forget_verdicts(contest)
        if freeze and (changed or not contest.frozen):
            act_record(contest, by, Phrase("Froze the brief as {version}.", version=brief.version))
        contest.brief_data = brief.stored()
        contest.frozen = freeze or (contest.frozen and not changed)
        contest.save(update_fields=["brief_data", "frozen"])
    if changed:
        contest_register(contest=contest)


def brief_adopt(*, contest: Contest, given: Brief | str, by: Any) -> None:
    """Freezes a form, or a draft from words. Given the same again, the brief stays as it is.

    A model would word it differently each time, and the organizer may have edited it on the site.
    """
    text = given if isinstance(given, str) else given.model_dump_json()
    source = hashlib.sha256(f"{settings.VENUS_ENGINE.uses_models} {text}".encode()).hexdigest()
    if source == contest.brief_source:
        brief = contest.brief
    elif isinstance(given, str):
        brief = brief_draft(words=given, by=by, language=contest.language)
        if given and settings.VENUS_ENGINE.uses_models and brief == Brief.form_for(given):
            source = ""  # The model failed, and may not next time.
    else:
        brief = given
    brief_set(contest=contest, brief=brief, freeze=True, by=by)
    contest.brief_source = source
    contest.save(update_fields=["brief_source"])


@transaction.atomic
def contest_configure(*, contest: Contest, by: Any, **values: float | None) -> None:
    """Sets `cap`, `shortlist` or `editors_per_entry`."""
    contest_lock_open(contest)
    for field, value in values.items():
        if getattr(contest, field) != value:
            setattr(contest, field, value)
            what = _SETTINGS[field, value is not None]
            act_record(contest, by, Phrase(what.key, value=value or 0))
    contest.save(update_fields=list(values))


def entry_rule(*, entry: Entry, ruling: str, by: Any) -> None:
    """Admits or excludes it whatever the rules say. An empty ruling leaves it to them again."""
    with transaction.atomic():
        contest_lock_open(entry.contest)
        if ruling not in _RULINGS or entry.photo_id is None:
            raise Refused(Phrase("Only an entry with a photo can be admitted or excluded."))
        if Entry.objects.filter(pk=entry.pk).exclude(ruling=ruling).update(ruling=ruling):
            act_record(entry.contest, by, Phrase(_RULINGS[ruling].key, file=entry.file))
    contest_register(contest=entry.contest)


def contest_start(*, contest: Contest, by: Any, by_command: bool = False) -> None:
    """Starts or resumes it. Entries that failed or were degraded get another chance."""
    with transaction.atomic():
        contest_lock_open(contest)
        if not contest.frozen:
            raise Refused(Phrase("Freeze the brief before the judging starts."))
        if contest.phase == Phase.JUDGING and not by_command and contest.is_held:
            return
        if contest.jury != (jury := settings.VENUS_ENGINE.fingerprint):
            _forget_verdicts(contest)
            contest.jury = jury
            contest.save(update_fields=["jury"])
        contest.entries.filter(degraded=True).update(**UNJUDGED)
        contest.entries.filter(confidence=None).update(attempts=0, failure="")
    contest_register(contest=contest)
    with transaction.atomic():
        contest_lock_open(contest)
        if not contest.entries.exists():
            raise Refused(Phrase("Add some entries first."))
        contest.by_command = by_command
        contest.save(update_fields=["by_command"])
        contest_move(contest, Phase.JUDGING, by, Phrase("Started the judging."))


@transaction.atomic
def contest_pause(*, contest: Contest, by: Any) -> None:
    """Reviews that have begun are finished, since they are paid for."""
    contest_lock(contest)
    if contest.phase == Phase.JUDGING:
        contest_move(contest, Phase.PAUSED, by, Phrase("Paused the judging."))


@transaction.atomic
def contest_cancel(*, contest: Contest, by: Any) -> None:
    """Stops at once. The verdicts so far are kept, in case it is started again."""
    contest_lock(contest)
    if contest.phase in (Phase.JUDGING, Phase.PAUSED):
        contest_move(contest, Phase.CANCELED, by, Phrase("Canceled the judging."))
        reviews_cancel(contest)


@transaction.atomic
def contest_finalize(*, contest: Contest, by: Any) -> None:
    """With the scores that are in, whether or not every editor is done."""
    contest_lock(contest)
    if contest.is_closed:
        return
    if contest.phase != Phase.SCREENED or not contest.registered:
        raise Refused(Phrase("Every entry must be checked and judged before you finalize."))
    own_scores_withdraw(contest)
    learned = house_scores(contest.batch)
    contest.entries.update(house_score=None)
    for review_id, score in learned.items():
        contest.entries.filter(review=review_id).update(house_score=score)
    contest_move(contest, Phase.FINAL, by, Phrase("Finalized the results."))


@transaction.atomic
def contest_release(*, contest: Contest, by: Any) -> None:
    contest_lock(contest)
    if not contest.is_closed:
        raise Refused(Phrase("Finalize the results before you release them."))
    if contest.phase == Phase.FINAL:
        contest_move(contest, Phase.RELEASED, by, Phrase("Opened the feedback pages."))


@transaction.atomic
def contest_reopen(*, contest: Contest, by: Any) -> None:
    """Closes the feedback pages too."""
    contest_lock(contest)
    if contest.is_closed:
        contest_move(contest, Phase.SCREENED, by, Phrase("Reopened the results."))


def contest_delete(*, contest: Contest) -> None:
    """With its reviews, and the photos that came for it and serve nothing else."""
    contest_cancel(contest=contest, by=contest.organizer)
    came_for_it = Q(contest_files__contest=contest) | Q(frames__review__batch=contest.batch)
    photos = Photo.objects.filter(came_for_it, created_at__gte=contest.created_at)
    photo_ids = set(photos.values_list("pk", flat=True))
    for review_id in list(Review.objects.filter(batch=contest.batch).values_list("pk", flat=True)):
        review_delete(review=Review.objects.get(pk=review_id))
    tastes_delete(batch=contest.batch)
    contest.delete()
    for photo_id in photo_ids:
        for photo in Photo.objects.filter(pk=photo_id, frames=None, contest_files=None):
            photo_delete(photo=photo)


def contest_move(contest: Contest, to: Phase, by: Any, why: str) -> None:
    """The one way to change phase. The caller holds the contest."""
    contest.phase = to
    contest.notice = why if to == Phase.PAUSED and by is None else ""
    contest.save(update_fields=["phase", "notice"])
    act_record(contest, by, why)


def reviews_cancel(contest: Contest) -> None:
    for review in Review.objects.filter(batch=contest.batch, state__in=OPEN):
        review_cancel(review=review, by=contest.organizer)


def _forget_verdicts(contest: Contest) -> None:
    """The reviews stay, so going back to the earlier brief or jury costs nothing."""
    reviews_cancel(contest)
    contest.duels.all().delete()
    contest.entries.filter(status=Status.JUDGED).update(status=Status.PENDING)
    contest.entries.update(**UNJUDGED)


_RULINGS: dict[str, Phrase] = {
    Entry.Ruling.ADMITTED: Phrase("Admitted {file}.", file=""),
    Entry.Ruling.EXCLUDED: Phrase("Excluded {file}.", file=""),
    "": Phrase("Left {file} to the rules again.", file=""),
}
_SETTINGS = {
    ("cap", True): Phrase("Set the cap to ${value:,.2f}.", value=0),
    ("cap", False): Phrase("Removed the cap."),
    ("shortlist", True): Phrase("Set the shortlist to {value} in each category.", value=0),
    ("shortlist", False): Phrase("Set the shortlist to a tenth of each category."),
    ("editors_per_entry", True): Phrase("Set the editors for each entry to {value}.", value=0),
}
