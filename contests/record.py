"""What every change to a contest begins and ends with."""

from typing import Any

from contests.models import Act, Contest
from venus.errors import Refused
from venus.text import Phrase


def contest_lock(contest: Contest) -> None:
    """Brings `contest` up to date, and holds it until the transaction ends."""
    contest.refresh_from_db(from_queryset=Contest.objects.select_for_update())


def contest_lock_open(contest: Contest) -> None:
    contest_lock(contest)
    if contest.is_closed:
        raise Refused(Phrase("The results are final, so nothing can be changed."))


def act_record(contest: Contest, by: Any, what: str) -> None:
    """`by` is None for Venus itself."""
    Act.objects.create(contest=contest, by=by, what=what)
