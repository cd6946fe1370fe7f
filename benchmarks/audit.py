"""Holds what the database says after a fault run against what the model and the pages saw."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from benchmarks.findings import Finding, none_of
from tests.cluster import Cluster
from tests.model_server import Call, ModelServer
from tests.visitor import Page
from venus.testing import scripted_reply

JUDGED, STOPPED = ("finalized", "awaiting_editor"), ("failed", "cancelled")
LONGEST_PAUSE = 60
STORING_SECONDS = 5
"""An answer that is younger than this when its worker dies may not have been stored yet."""


class Ledger:
    """Numbers each answer in its reasoning, so that a stored turn names the call that made it."""

    def __init__(self, model: ModelServer) -> None:
        self.model, model.reply = model, self._reply
        self.calls: list[Call] = []
        self.by_question: dict[int, list[int]] = defaultdict(list)
        self.deaths: list[float] = []

    @staticmethod
    def note(number: int) -> str:
        """It tells one review's questions from another's."""
        return f"Frame {number} of the roll."

    def _reply(self, call: Call) -> str:
        # The genre is asked without the note. Asked again, it would show as a turn stored twice.
        if call.task != "genre":
            assert "of the roll." in call.prompt
            self.by_question[hash(call.prompt)].append(len(self.calls))
        self.calls.append(call)
        return f"<think>Call {len(self.calls) - 1}</think>{scripted_reply(call.prompt)}"

    def asked_again(self) -> Iterator[int]:
        """The calls that were answered in full, and whose question came again."""
        for numbers in self.by_question.values():
            for number in numbers[:-1]:
                if not (self.calls[number].fault or self.calls[number].hung_up_at):
                    yield number

    def died_with(self, number: int) -> bool:
        call = self.calls[number]
        return any(call.started_at < at < call.ended_at + STORING_SECONDS for at in self.deaths)


def audit(cluster: Cluster, ledger: Ledger, pages: dict[int, Page]) -> list[Finding]:
    reviews = cluster.sql(
        f"""SELECT id::text, state, failure::text,
            (SELECT count(*) FROM evaluations_statechange
             WHERE review_id = r.id AND state IN {JUDGED + STOPPED}),
            (SELECT count(*) FROM evaluations_verdictversion WHERE review_id = r.id)
        FROM evaluations_review r"""
    )
    states = {key: state for key, state, *_ in reviews}
    failures = [failure for _, state, failure, *_ in reviews if state in STOPPED]
    shown = {page.path.split("/")[2]: page.ending for page in pages.values()}
    due = dict.fromkeys(JUDGED, "verdict") | dict.fromkeys(STOPPED, "stopped")

    turns = cluster.sql(
        """SELECT review_id, (data->'slot')::text, data->>'reasoning'
        FROM evaluations_transcriptentry WHERE kind = 'turn'"""
    )
    stored = {
        int(found[1]) for *_, text in turns if (found := re.search(r"Call (\d+)", text or ""))
    }
    repeated = set(ledger.asked_again())
    excused = {number for number in repeated - stored if ledger.died_with(number)}
    [(pause,)] = cluster.sql(
        """SELECT max(extract(epoch FROM at - before)) FROM (
            SELECT at, lag(at) OVER (PARTITION BY review_id ORDER BY at) AS before FROM (
                SELECT review_id, at FROM evaluations_transcriptentry UNION ALL
                SELECT review_id, at FROM evaluations_statechange WHERE state != 'submitted'
            ) AS steps) AS gaps"""
    )
    [(degraded,)] = cluster.sql("SELECT count(*) FROM evaluations_verdictversion WHERE degraded")

    return [
        Finding("Reviews stored", len(states), str(len(pages)), states.keys() == shown.keys()),
        Finding("Verdicts", f"{sum(s in JUDGED for s in states.values())} ({degraded} degraded)"),
        Finding("Errors", len(failures)),
        none_of("Errors with no clear cause", sum("inside Venus" in (f or "") for f in failures)),
        none_of(
            "Did not end exactly once",
            sum(
                (ends, versions) != (1, state in JUDGED) for _, state, _, ends, versions in reviews
            ),
        ),
        none_of(
            "Pages in the wrong state",
            sum(ending != due.get(states.get(key), "any") for key, ending in shown.items()),
        ),
        Finding("Turns stored from the model", len(stored), "some", bool(stored)),
        none_of("Turns stored twice", sum(n > 1 for n in Counter(t[:2] for t in turns).values())),
        none_of("Stored turns paid for again", len(repeated & stored)),
        none_of("Answers lost by a live worker", len(repeated - stored - excused)),
        Finding("Answers lost with a dying worker", len(excused)),
        Finding(
            "Longest pause in a review",
            f"{pause:.0f} s",
            f"{LONGEST_PAUSE} s",
            pause < LONGEST_PAUSE,
        ),
    ]
