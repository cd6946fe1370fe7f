"""The judge's turns in a debate. Each copes with earlier turns that a language model wrote."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import TYPE_CHECKING, NamedTuple

from venus.case import Case, photo_target
from venus.genres import GENRES
from venus.jurors.builtin import likeness, series
from venus.jurors.builtin.complaints import complaints
from venus.jurors.builtin.dimensions import DIMENSIONS, dimension_for
from venus.jurors.builtin.praise import praise
from venus.jurors.builtin.remark import Complaint, Remark
from venus.jurors.builtin.scoring import first_impression
from venus.statements import (
    Answer,
    Arbitration,
    Challenge,
    Decision,
    Finding,
    GenreCall,
    Objection,
    Proposal,
    Revision,
    Ruling,
)
from venus.text import Phrase

if TYPE_CHECKING:
    from venus.imaging import Picture

MOST_FOR_A_FAULT = 3.5
"""Measurement shows that a fault is there, not what it costs, so no ruling goes further."""


class _Charge(NamedTuple):
    """All that is held against one target."""

    cost: float
    findings: list[Finding]
    """The gravest first."""


def name_genre(pictures: Sequence["Picture"]) -> GenreCall:
    odds = [likeness.genre_odds(p.embedding) for p in pictures if p.embedding is not None]
    if not odds:
        # Pixels do not tell the subject, and this genre's dimensions presume none.
        return GenreCall(genre="fine_art", confidence=1 / len(GENRES))
    mean = {genre: fmean(each[genre] for each in odds) for genre in GENRES}
    first, second, *_ = sorted(mean, key=lambda genre: -mean[genre])
    return GenreCall(genre=first, confidence=round(mean[first], 2), runner_up=second)


def propose(case: Case, genre: str, *, alone: bool) -> Proposal:
    if case.group == "compare":
        scores = {
            photo_target(n): total(p, genre, faults=False) for n, p in enumerate(case.pictures)
        }
        estimates = []
    else:
        scores = _opening(case.pictures, genre)
        seen = all(picture.embedding is not None for picture in case.pictures)
        guessed = ("content",) if seen else ("content", "composition", "color")
        estimates = [key for key in scores if DIMENSIONS[key].aspect in guessed]

    findings = _strengths(case, genre)
    for target, charge in _charges(case, genre).items():
        # The Critic has one challenge for each target, and will take the gravest.
        findings += charge.findings if alone else charge.findings[1:]
        if alone:
            scores[target] = _settled(scores[target], charge)
    subtype = subtype_of(case.pictures, genre)
    return Proposal(subtype=subtype, scores=scores, findings=findings, estimates=estimates)


def dispute(case: Case, genre: str, proposal: Proposal) -> Objection:
    weighed = {(f.photo, f.kind) for f in proposal.findings if f.kind and f.check == "confirmed"}
    challenges = [
        _challenge(target, proposal.scores[target], charge)
        for target, charge in _charges(case, genre).items()
        if (charge.findings[0].photo, charge.findings[0].kind) not in weighed
    ]
    return Objection(challenges=challenges)


def revise(proposal: Proposal, objection: Objection) -> Revision:
    rulings = (_rule(c, proposal.scores[c.target]) for c in objection.challenges)
    return Revision(answers=[Answer(reason=_ANSWERS[r.decision], score=r.score) for r in rulings])


def arbitrate(proposal: Proposal, objection: Objection, revision: Revision | None) -> Arbitration:
    revised = [answer.score for answer in revision.answers] if revision else []
    rulings = [
        _rule(challenge, proposal.scores[challenge.target], revised[n] if revised else None)
        for n, challenge in enumerate(objection.challenges)
    ]
    return Arbitration(subtype=proposal.subtype, rulings=rulings)


def total(picture: "Picture", genre: str, *, faults: bool = True) -> float:
    """What a debate on this photo alone ends at, or would without the Critic's sure points."""
    scores = _opening([picture], genre)
    for key, charge in _by_dimension([picture], genre).items():
        if faults or charge.findings[0].check != "confirmed":
            scores[key] = _settled(scores[key], charge)
    return GENRES[genre].total(subtype_of([picture], genre), scores)


def _finding(remark: Remark, genre: str, photo: int) -> Finding:
    complaint = remark if isinstance(remark, Complaint) else None
    return Finding(
        dimension=dimension_for(genre, remark.aspect),
        text=remark.text,
        region=remark.region,
        kind=complaint.kind if complaint else None,
        check="judgement" if complaint and not complaint.certain else "confirmed",
        photo=photo,
    )


def _opening(pictures: Sequence["Picture"], genre: str) -> dict[str, float]:
    each = [first_impression(picture, genre) for picture in pictures]
    scores = {key: fmean(scores[key] for scores in each) for key in each[0]}
    for mismatch in series.mismatches(pictures):
        scores[dimension_for(genre, mismatch.aspect)] *= 1 - mismatch.cost / 10
    return {key: round(score, 1) for key, score in scores.items()}


def subtype_of(pictures: Sequence["Picture"], genre: str) -> str:
    embeddings = [picture.embedding for picture in pictures if picture.embedding is not None]
    return likeness.subtype(embeddings, genre) if embeddings else next(iter(GENRES[genre].subtypes))


def _strengths(case: Case, genre: str) -> list[Finding]:
    findings = []
    for index, picture in enumerate(case.pictures):
        remarks = praise(picture)
        if not remarks and not complaints(picture):
            remarks = [Remark("craft", Phrase("Measurement finds no technical fault."))]
        findings += [_finding(r, genre, index) for r in remarks[: 2 if case.group else None]]
    if case.group == "joint":
        findings += [_finding(m, genre, m.photo) for m in series.mismatches(case.pictures)]
    return findings


def _charges(case: Case, genre: str) -> dict[str, _Charge]:
    if case.group != "compare":
        return _by_dimension(case.pictures, genre)
    charges = {}
    for index, picture in enumerate(case.pictures):
        if found := complaints(picture):
            cost = round(total(picture, genre, faults=False) - total(picture, genre), 1)
            charges[photo_target(index)] = _Charge(cost, [_finding(c, genre, index) for c in found])
    return charges


def _by_dimension(pictures: Sequence["Picture"], genre: str) -> dict[str, _Charge]:
    """In a series, each photo's faults count for its share of the whole."""
    held: dict[str, list[tuple[Complaint, int]]] = defaultdict(list)
    for index, picture in enumerate(pictures):
        for complaint in complaints(picture):
            held[dimension_for(genre, complaint.aspect)].append((complaint, index))
    opening, charges = _opening(pictures, genre), {}
    for key, found in held.items():
        found.sort(key=lambda pair: (not pair[0].certain, -pair[0].cost))
        cost = sum(c.cost for c, _ in found if c.certain == found[0][0].certain) / len(pictures)
        findings = [_finding(complaint, genre, index) for complaint, index in found]
        # A score that is low already has less to lose.
        room = min(opening[key] / 6, 1)
        charges[key] = _Charge(round(min(cost, MOST_FOR_A_FAULT) * room, 1), findings)
    return charges


def _challenge(target: str, proposed: float, charge: _Charge) -> Challenge:
    return Challenge(
        target=target, finding=charge.findings[0], score=max(proposed - charge.cost, 0)
    )


def _settled(proposed: float, charge: _Charge) -> float:
    return _rule(_challenge("", proposed, charge), proposed).score


def _rule(challenge: Challenge, proposed: float, revised: float | None = None) -> Ruling:
    asked, check = challenge.score, challenge.finding.check
    if check == "contradicted":
        reason = Phrase("Measurement contradicts this claim, so the score stands.")
        return Ruling(reason=reason, decision="rejected", score=proposed)
    if check == "confirmed" and round(proposed - asked, 1) > MOST_FOR_A_FAULT:
        reason = Phrase("Measurement confirms the fault, but the Critic asks too much for it.")
        return Ruling(reason=reason, decision="partly_upheld", score=proposed - MOST_FOR_A_FAULT)
    if check == "confirmed" and asked <= proposed:
        reason = Phrase("Measurement confirms this, and it outweighs a first impression.")
        return Ruling(reason=reason, decision="upheld", score=asked)
    if revised == asked != proposed:
        reason = Phrase("The Proposer has accepted the Critic's score.")
        return Ruling(reason=reason, decision="upheld", score=asked)
    reason = Phrase("No measurement can settle whether this matters, so the difference is split.")
    return Ruling(reason=reason, decision="partly_upheld", score=(proposed + asked) / 2)


_ANSWERS: dict[Decision, Phrase] = {
    "upheld": Phrase("The pixels show it, so I accept the Critic's score."),
    "partly_upheld": Phrase("The point is fair, but I go only part of the way."),
    "rejected": Phrase("The measurements say otherwise, so I keep my score."),
}
