"""A contest's editors: who they are, what each is shown, and their scores."""

import hashlib
import re
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.contrib.auth import get_user_model
from django.db import transaction

from contests.models import Contest, Editor, Entry, Score, Status
from contests.ranking import Listed, Standing, standings
from contests.record import act_record, contest_lock_open
from contests.register import name_key
from evaluations.learning.services import rating_record, rating_withdraw
from venus.errors import Refused
from venus.text import Phrase

SCALE = range(1, 11)
AUDIT_ONE_IN = 50


@dataclass(frozen=True)
class Card:
    """An entry before one editor. It holds nothing that would name it or sway them."""

    id: UUID
    category: str
    score: int | None
    skipped: bool


@transaction.atomic
def editor_add(*, contest: Contest, email: str, entered_as: str, by: Any) -> None:
    """For one who is seated already, it changes the name under which they entered."""
    contest_lock_open(contest)
    user = get_user_model().objects.filter(email=email.lower(), is_active=True).first()
    if user is None:
        raise Refused(
            Phrase(
                "No account has the address {email}. Whoever runs this site must invite "
                "them first.",
                email=email,
            )
        )
    entrants = contest.entries.values_list("entrant", flat=True).distinct()
    if entered_as and name_key(entered_as) not in map(name_key, entrants):
        raise Refused(Phrase("The sheet has no entrant called “{name}”.", name=entered_as))
    contest.editors.update_or_create(user=user, defaults={"entered_as": entered_as})
    act_record(contest, by, Phrase("Seated {email} as an editor.", email=email))
    own_scores_withdraw(contest)


def own_scores_withdraw(contest: Contest) -> None:
    """A later sheet or name can show that an editor has scored their own entry."""
    for editor in contest.editors.select_related("user"):
        given = Score.objects.filter(entry__contest=contest, by=editor.user, recused=False)
        for score in given.select_related("entry"):
            if is_own(editor, score.entry):
                entry_score(editor=editor, entry=score.entry, value=None, recused=True)


@transaction.atomic
def editor_remove(*, editor: Editor, by: Any) -> None:
    """The scores that they gave still count."""
    contest_lock_open(editor.contest)
    act_record(editor.contest, by, Phrase("Unseated the editor {email}.", email=str(editor.user)))
    editor.delete()


@transaction.atomic
def entry_score(*, editor: Editor, entry: Entry, value: int | None, recused: bool = False) -> None:
    """Replaces this editor's earlier score. With no value, the entry comes back to them later."""
    contest_lock_open(editor.contest)
    if is_own(editor, entry) and not recused:
        raise Refused(Phrase("No one scores their own entry."))
    if entry.status != Status.JUDGED and not recused:
        raise Refused(Phrase("This entry is not in the running."))
    if value is not None and value not in SCALE:
        raise Refused(Phrase("A score is a whole number from 1 to 10."))
    earlier = entry.scores.filter(by=editor.user).values_list("value", flat=True).first()
    entry.scores.update_or_create(by=editor.user, defaults={"value": value, "recused": recused})
    if earlier == value:
        return
    if value is None:
        what = Phrase("Took back their {old} for {file}.", old=earlier or 0, file=entry.file)
    else:
        what = Phrase("Gave {file} a score of {value}.", file=entry.file, value=value)
    act_record(editor.contest, editor.user, what)
    if entry.review and value is None:
        rating_withdraw(review=entry.review, by=editor.user)
    elif entry.review and value and not entry.degraded:
        # The organizer can see the jury's verdicts; other editors cannot.
        blind = editor.user_id != editor.contest.organizer_id
        rating_record(
            review=entry.review, by=editor.user, score=value, blind=blind, name=editor.contest.name
        )


def is_own(editor: Editor, entry: Entry | Listed) -> bool:
    """By the name that the organizer gave, or by their address anywhere in the entrant's cell."""
    entrant = name_key(entry.entrant)
    named = entrant == name_key(editor.entered_as) != ""
    return named or editor.user.email in re.findall(r"[\w.+'-]+@[\w.-]+", entrant)


def card_of(editor: Editor, entry: Entry) -> Card:
    return _card(entry, entry.scores.filter(by=editor.user).first())


def cards(
    editor: Editor, *, everything: bool = False, among: list[Standing] | None = None
) -> list[Card]:
    """What is this editor's to score, or was: the doubtful, the shortlist and a random few.

    Within a category the order is their own, and says nothing of rank. Skipped ones come last.
    """
    contest = editor.contest
    scores = Score.objects.filter(entry__contest=contest, by=editor.user)
    own = {score.entry_id: score for score in scores}
    found = []
    for standing in standings(contest) if among is None else among:
        entry, score = standing.entry, own.get(standing.entry.pk)
        if entry.status != Status.JUDGED or (score and score.recused):
            continue
        wanted = standing.doubts or standing.shortlisted or entry.pk.int % AUDIT_ONE_IN == 0
        value = score.value if score else None
        wanted = wanted and standing.editors_count < contest.editors_per_entry
        if (everything or value or wanted) and not is_own(editor, entry):
            skipped_at = score.at.timestamp() if score and value is None else 0
            shuffled = hashlib.sha256(f"{editor.pk} {entry.pk}".encode()).digest()
            found.append((skipped_at, entry.category, shuffled, _card(entry, score)))
    return [card for *_, card in sorted(found, key=lambda item: item[:3])]


def _card(entry: Entry | Listed, score: Score | None) -> Card:
    value = score.value if score else None
    return Card(entry.pk, entry.category, value, skipped=score is not None and value is None)
