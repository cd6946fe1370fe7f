"""Marks, between a model's terse JSON and the jury's findings."""

from collections.abc import Iterable, Sequence
from typing import Any

from venus import statements as said
from venus.case import Case, photo_index
from venus.jurors import replies
from venus.jurors.claims import checked


def mark_row(case: Case) -> str:
    lead = {"joint": "<photo number>,", "compare": '"<rubric key>",', None: ""}
    return lead[case.group] + '"<seen>",<box>,<score>'


def finding_from(target: str, mark: Any, case: Case) -> said.Finding:
    if case.group == "compare":
        dimension, photo = mark.dimension, photo_index(target)
    else:
        dimension, photo = target, mark.photo - 1 if case.group else 0
    region = replies.region_of(mark.box)
    claim = said.Finding(
        dimension=dimension, text=mark.seen, region=region, kind=mark.fault, photo=photo
    )
    return checked(claim, case.pictures[photo])


def challenges_from(
    marks: Iterable[tuple[str, Any]], case: Case
) -> tuple[list[said.Challenge], list[said.Challenge]]:
    """Those that stand, and those that measurement strikes."""
    challenges = [
        said.Challenge(target=target, finding=finding_from(target, mark, case), score=mark.score)
        for target, mark in marks
    ]
    struck = [challenge for challenge in challenges if challenge.finding.check == "contradicted"]
    return [challenge for challenge in challenges if challenge not in struck], struck


def rulings_from(reply: Any) -> list[said.Ruling]:
    return [said.Ruling(reason=r.why, decision=r.ruling, score=r.score) for _, r in reply.rulings]


def _evidence(finding: said.Finding, case: Case) -> str:
    where = f"photo {finding.photo + 1}: " if case.group == "joint" else ""
    check = " (confirmed by measurement)" if finding.check == "confirmed" else ""
    return f"{where}{finding.text}{check}"


def marks_of(
    scores: dict[str, float], findings: Sequence[said.Finding], case: Case
) -> dict[str, list[float | str]]:
    standing = [finding for finding in findings if finding.check != "contradicted"]
    return {
        target: [score, *(_evidence(f, case) for f in standing if case.target_of(f) == target)]
        for target, score in scores.items()
    }


def disputes_of(
    proposal: said.Proposal,
    objection: said.Objection,
    revision: said.Revision | None,
    case: Case,
    sides: tuple[str, str] = ("proposer", "critic"),
) -> dict[str, dict[str, Any]]:
    marks = marks_of(proposal.scores, proposal.findings, case)
    disputes = {
        c.target: {sides[0]: marks[c.target], sides[1]: [c.score, _evidence(c.finding, case)]}
        for c in objection.challenges
    }
    if revision:
        for dispute, answer in zip(disputes.values(), revision.answers, strict=True):
            dispute["revised"] = [answer.score, answer.reason]
    return disputes
