"""Everything that changes a review. Pages, the worker, the API and the admin all come here."""

import hashlib
import json
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from django.conf import settings
from django.contrib.auth.models import AbstractBaseUser
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from evaluations import relay
from evaluations.admission import rate_check
from evaluations.compiled import compiled, insert, update
from evaluations.models import Frame, Review, StateChange, TranscriptEntry, VerdictVersion
from evaluations.queue import review_enqueue
from evaluations.signals import review_changed, review_ended, verdict_appended
from evaluations.spending import spending_check
from evaluations.states import CHANGES, JUDGED, UNFINISHED, State
from uploads.models import Photo
from venus.brief import Brief
from venus.case import Depth, Group, check_appeal, check_brief, check_request
from venus.errors import Refused
from venus.genres import genre_named
from venus.text import Phrase, dump_text
from venus.transcript import Incident, Turn
from venus.verdict import Verdict


class Started(NamedTuple):
    review: Review
    reused: bool
    """An identical request was running or had its verdict, so nothing new was started."""


@transaction.atomic
def review_start(
    *,
    by: AbstractBaseUser,
    photos: Sequence[Photo],
    group: Group | None = None,
    photo_notes: bool = False,
    genre: str | None = None,
    depth: Depth = "standard",
    note: str = "",
    context: dict[str, Any] | None = None,
    language: str = "en",
    brief: Brief | None = None,
    brief_words: str = "",
    batch: str = "",
    fresh: bool = False,
) -> Started:
    """Queues a review, or raises `Refused`. With `fresh`, a stored verdict will not do."""
    note, brief_words = _typed(note), _typed(brief_words)
    genre = genre_named(genre).key if genre else None
    check_request(
        photos=len(photos), genre=genre, group=group, note=note, language=language, depth=depth
    )
    if brief or brief_words:
        check_brief(words=brief_words, group=group)
    if any(photo.owner_id != by.pk for photo in photos):
        raise Refused(Phrase("You can only ask for a review of your own photos."))
    if len(set(photos)) < len(photos):
        raise Refused(Phrase("The same photo is in this group twice. Remove one copy."))

    review = Review(
        owner_id=by.pk,
        group=group or "",
        photo_notes=photo_notes and group is not None,
        genre=genre or "",
        depth=depth,
        note=note,
        context=context or {},
        language=language,
        brief=brief.stored() if brief else None,
        brief_words=brief_words,
        batch=batch,
    )
    review.photos = list(photos)
    review.request_key = request_key(review)
    # Sorted here: asked to, the database may walk the owner's whole history instead.
    if twins := [twin for twin in _reusable(review.request_key) if not (fresh and twin.is_judged)]:
        return Started(max(twins, key=lambda twin: twin.created_at), reused=True)

    if not batch:
        rate_check(user_id=by.pk)
    spending_check(user_id=by.pk, count_open=True)
    insert(review)
    for position, photo in enumerate(photos):
        insert(Frame(review=review, photo=photo, position=position))
    why = dump_text(Phrase("A review was asked for."))
    insert(StateChange(review=review, state=review.state, by_id=by.pk, why=why))
    review_changed.send(Review, review=review, created=True)
    _enqueue(review)
    return Started(review, reused=False)


def review_repeat(*, review: Review, genre: str | None = None) -> Started:
    """A new review of the same photos: under another genre, or else for a fresh verdict."""
    asked: dict[str, Any] = {"group": review.group or None, "depth": review.depth}
    return review_start(
        by=review.owner,
        photos=review.photos,
        photo_notes=review.photo_notes,
        genre=genre or review.genre or None,
        note=review.note,
        context=review.context,
        language=review.language,
        brief=review.held_to,
        brief_words=review.brief_words,
        fresh=genre is None,
        **asked,
    )


@transaction.atomic
def review_cancel(*, review: Review, by: AbstractBaseUser) -> None:
    """Closes the model's connection. A review that has just ended is left as it is."""
    review_lock(review)
    if review.state in UNFINISHED:
        review_stop(review=review, to=State.CANCELLED, by=by, why=Phrase("It was canceled."))


@transaction.atomic
def review_stop(*, review: Review, to: State, by: AbstractBaseUser | None, why: str) -> None:
    """Ends a run that has no verdict. After an appeal, the verdict before it stands."""
    if not review.appealing:
        review_move(review=review, to=to, by=by, why=why)
        return
    before = State(review.changes.filter(state__in=JUDGED).latest("pk").state)
    unheard = Phrase("The appeal was not heard. {why}", why=why)
    review_move(review=review, to=before, by=by, why=unheard)
    review.failure = dump_text(unheard)
    review.save(update_fields=["failure"])


@transaction.atomic
def review_appeal(*, review: Review, by: AbstractBaseUser, grounds: str) -> None:
    """Has the verdict heard again, as a new run on the same transcript. A repeat counts once."""
    grounds = _typed(grounds)
    check_appeal(group=review.group or None, grounds=grounds)
    review_lock(review)
    if review.appealing:
        return
    if not review.may_appeal:
        raise Refused(Phrase("A verdict can be appealed once, and not after an editor's decision."))
    review_requeue(review=review, by=by, why=Phrase("The verdict was appealed."))
    review.appealing, review.grounds = True, grounds
    review.save(update_fields=["appealing", "grounds"])


@transaction.atomic
def review_retry(*, review: Review, by: AbstractBaseUser) -> None:
    """Takes up a failed or canceled review where it stopped. A repeat counts once."""
    review_lock(review)
    if review.is_stopped:
        review_requeue(review=review, by=by, why=Phrase("It was run again."))


@transaction.atomic
def review_requeue(*, review: Review, by: AbstractBaseUser, why: str) -> None:
    """Runs the flow again on the transcript, so only what is missing from it is asked for."""
    spending_check(user_id=review.owner_id, count_open=True)
    review_move(review=review, to=State.SUBMITTED, by=by, why=why)
    review.run += 1
    review.queued_at = review.changed_at
    review.save(update_fields=["run", "queued_at"])
    _enqueue(review)


@transaction.atomic
def review_delete(*, review: Review) -> None:
    """With its transcript and verdicts. The photos stay."""
    _on_commit(relay.halt, review.pk, review.run)
    _on_commit(relay.announce, review.pk)
    review.delete()


def reviews_delete_with(*, photo: Photo) -> None:
    """A photo that is deleted takes with it every review that shows it."""
    for review in Review.objects.filter(frames__photo=photo):
        review_delete(review=review)


def review_lock(review: Review) -> None:
    """Brings `review` up to date, and holds it until the transaction ends."""
    fields = ["state", "run", "version", "appealing"]
    review.refresh_from_db(fields=fields, from_queryset=Review.objects.select_for_update())


@transaction.atomic
def review_move(*, review: Review, to: State, by: AbstractBaseUser | None, why: str) -> None:
    review_lock(review)
    review_move_held(review=review, to=to, by=by, why=why)


def review_move_held(*, review: Review, to: State, by: AbstractBaseUser | None, why: str) -> None:
    """The one way to change state. It is recorded, and watchers hear of it once it is stored.

    The caller's transaction has locked `review`.
    """
    if to not in CHANGES[review.state] or (to in JUDGED and not review.version_id):
        raise Refused(
            Phrase("A review that is {old} cannot become {new}.", old=review.state, new=to.value)
        )
    was_open, ends = review.is_open, review.state in UNFINISHED and to not in UNFINISHED
    review.state, review.changed_at = to, timezone.now()
    review.failure = dump_text(why) if to == State.FAILED else None
    review.appealing &= to not in JUDGED
    update(review, "state", "changed_at", "failure", "appealing")
    by_id, at = by.pk if by else None, review.changed_at
    insert(StateChange(review=review, state=to, by_id=by_id, why=dump_text(why), at=at))
    if was_open and not review.is_open and by is not None:
        _on_commit(relay.halt, review.pk, review.run)
    # While a review runs, its events tell watchers more than its state would.
    if not (was_open and review.is_open):
        review_changed.send(Review, review=review, created=False)
        _on_commit(relay.announce, review.pk)
    if ends:
        _on_commit(lambda: review_ended.send_robust(Review, review=review))


def verdict_append(
    *, review: Review, verdict: Verdict, author: AbstractBaseUser | None
) -> VerdictVersion:
    """Makes `verdict` the one that is shown. Earlier versions stay as they are.

    The caller's transaction has locked `review`.
    """
    review.version = VerdictVersion.objects.create(
        review=review,
        number=review.versions.count() + 1 if review.version_id else 1,
        author_id=author.pk if author else None,
        data=verdict.stored(),
        seconds=(timezone.now() - review.queued_at).total_seconds(),
        genre=verdict.genre,
        total=verdict.total,
        confidence=verdict.confidence,
        degraded=verdict.degraded,
        cost=verdict.usage.cost,
    )
    review.version.verdict = verdict
    changed = ["version"]
    # An appeal changes scores, not what an edit does to the photo.
    if author is None and verdict.appeal is None:
        review.fixes = None
        changed.append("fixes")
    update(review, *changed)
    verdict_appended.send(Review, review=review)
    if review.is_judged:  # Otherwise its change of state is yet to come, and is announced.
        _on_commit(relay.announce, review.pk)
    return review.version


def transcript_append(*, review: Review, entry: Turn | Incident) -> None:
    kind = TranscriptEntry.Kind.TURN if isinstance(entry, Turn) else TranscriptEntry.Kind.INCIDENT
    insert(
        TranscriptEntry(review=review, run=review.run, kind=kind, data=entry.stored(), at=entry.at)
    )


def request_key(review: Review) -> str:
    request = [
        str(review.owner_id),
        [str(photo.pk) for photo in review.photos],
        [review.group, review.photo_notes, review.genre, review.depth, review.language],
        [review.note, review.context, review.brief_words or review.brief, review.batch],
        settings.VENUS_ENGINE.fingerprint,
    ]
    return hashlib.sha256(json.dumps(request, sort_keys=True).encode()).hexdigest()


@compiled
def _reusable(key: str) -> QuerySet[Review]:
    reusable = Q(state__in=UNFINISHED) | Q(state__in=JUDGED, version__degraded=False)
    return Review.objects.filter(reusable, request_key=key)


def _enqueue(review: Review) -> None:
    # A contest runs its own entries, a few at a time, so that they hold up nobody's one review.
    if not review.batch:
        _on_commit(review_enqueue, review.pk, review.run)


def _typed(text: str) -> str:
    return text.replace("\r\n", "\n").strip()


def _on_commit(tell: Callable[..., object], *args: object) -> None:
    # What is stored stands even if telling of it fails: watchers and the worker look again.
    transaction.on_commit(lambda: tell(*args), robust=True)
