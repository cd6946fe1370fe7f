"""The judge as a panel's Reviewers. Each rests on one kind of evidence, so they can disagree."""

from dataclasses import replace
from statistics import fmean

from venus.case import Case, photo_target
from venus.genres import GENRES
from venus.jurors.builtin import debate
from venus.jurors.builtin.dimensions import DIMENSIONS
from venus.jurors.builtin.scoring import by_embedding
from venus.statements import Position, Proposal
from venus.tasks import Reconsider
from venus.text import Phrase


def from_measurements(case: Case, genre: str) -> Proposal:
    unseen = tuple(replace(picture, embedding=None) for picture in case.pictures)
    proposal = debate.propose(replace(case, pictures=unseen), genre, alone=True)
    # The subtype is no score, and pixels cannot tell it.
    return proposal.model_copy(update={"subtype": debate.subtype_of(case.pictures, genre)})


def from_embedding(case: Case, genre: str) -> Proposal:
    each = [by_embedding(picture, genre) for picture in case.pictures]
    if case.group == "compare":
        scores = {
            photo_target(n): GENRES[genre].total(debate.subtype_of([picture], genre), each[n])
            for n, picture in enumerate(case.pictures)
        }
        estimates = []
    else:
        scores = {key: fmean(scores[key] for scores in each) for key in each[0]}
        estimates = [k for k in scores if DIMENSIONS[k].aspect not in ("composition", "color")]
    if any(picture.embedding is None for picture in case.pictures):
        estimates = list(scores)
    subtype = debate.subtype_of(case.pictures, genre)
    return Proposal(subtype=subtype, scores=scores, findings=[], estimates=estimates)


def reconsider(case: Case, task: Reconsider) -> Position:
    """Yields to a measured fault that it had not weighed, and gives ground where it guessed."""
    own = task.own
    known = _faults(own)
    moved, measured = {}, False
    for target in task.targets:
        mine = own.scores[target]
        lower = [
            other.scores[target]
            for other in task.others
            if other.scores[target] < mine
            and any(
                case.group != "compare" or photo_target(photo) == target
                for photo, _ in _faults(other) - known
            )
        ]
        if lower:
            moved[target], measured = fmean(lower), True
        elif target in own.estimates and not known:
            surer = [other for other in task.others if target not in other.estimates]
            theirs = fmean(other.scores[target] for other in surer or task.others)
            moved[target] = mine + (theirs - mine) * (0.7 if surer else 0.35)
    if measured:
        reason = Phrase("Another Reviewer measured a fault that I had not weighed, so I come down.")
    elif moved:
        reason = Phrase("I move toward the others where my own score was only an estimate.")
    else:
        reason = Phrase("Nothing that the others measured changes my evidence, so I hold.")
    return Position(reason=reason, scores=moved)


def _faults(proposal: Proposal) -> set[tuple[int, str]]:
    return {
        (finding.photo, finding.kind)
        for finding in proposal.findings
        if finding.kind and finding.kind != "setting" and finding.check == "confirmed"
    }
