"""Each task as a model gets it: what to do, the shape of the reply, and how that is read."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import singledispatch
from typing import Any

from venus import statements as said
from venus import tasks
from venus.case import Case, photo_target
from venus.genres import GENRES
from venus.jurors import replies
from venus.jurors.builtin import check_claim
from venus.jurors.prompts import quoted


@dataclass(frozen=True)
class Question:
    name: str
    genre: str | None
    text: str
    shape: type[replies.Reply]
    read: Callable[[Any], said.Statement]


@singledispatch
def question_for(task: tasks.Task[Any], case: Case) -> Question:
    raise NotImplementedError(type(task).__name__)


@question_for.register
def _genre(task: tasks.NameGenre, case: Case) -> Question:
    likeliest_first = sorted(GENRES, key=lambda key: key != task.likeliest)
    options = ", ".join(f"{key} ({'/'.join(GENRES[key].subtypes)})" for key in likeliest_first)
    text = (
        f"Which genre's standards fit best?\nGenres: {options}\n"
        'Reply: {"genre":"<key>","confidence":<0 to 1>}'
    )
    return Question(
        "genre", None, text, replies.genre_reply(), lambda reply: said.GenreCall(**dict(reply))
    )


@question_for.register
def _proposal(task: tasks.Propose, case: Case) -> Question:
    targets = tuple(case.targets(task.genre))
    words = 16 if case.group == "compare" else 8 if task.alone else 5
    text = (
        "You are the Proposer. Name the subtype, then mark every target: the deciding thing "
        f"that you see, in at most {words} words, then the score.\n"
        f"Subtypes: {', '.join(GENRES[task.genre].subtypes)}\nTargets: {', '.join(targets)}\n"
        f'Reply: {{"subtype":"…","marks":{{"<target>":{{{_mark_keys(case)}}},…}}}}'
    )

    def read(reply: Any) -> said.Proposal:
        marks = dict(reply.marks)
        return said.Proposal(
            subtype=reply.subtype,
            scores={target: mark.score for target, mark in marks.items()},
            findings=[_finding(target, mark, case) for target, mark in marks.items()],
        )

    shape = replies.proposal_reply(task.genre, targets, len(case.pictures))
    return Question("proposal", task.genre, text, shape, read)


@question_for.register
def _objection(task: tasks.Dispute, case: Case) -> Question:
    targets = tuple(case.targets(task.genre))
    marks = _marks(task.proposal.scores, task.proposal.findings, case)
    text = (
        f"You are the Critic. The Proposer chose {task.proposal.subtype} and marked: "
        f"{quoted(marks)}\n"
        f"Check each mark against the picture. Challenge up to {replies.MAX_CHALLENGES} that are "
        "too high or too low, or none: what you see, in at most 8 words, then your score. "
        'Add "subtype" only if it is wrong.\n'
        f'Reply: {{"challenges":[{{"target":"…",{_mark_keys(case)}}}]}}'
    )

    def read(reply: Any) -> said.Objection:
        challenges = [
            said.Challenge(target=c.target, finding=_finding(c.target, c, case), score=c.score)
            for c in reply.challenges
        ]
        disputed = reply.subtype if reply.subtype != task.proposal.subtype else None
        return said.Objection(challenges=challenges, subtype=disputed)

    shape = replies.objection_reply(task.genre, targets, len(case.pictures))
    return Question("objection", task.genre, text, shape, read)


@question_for.register
def _revision(task: tasks.Revise, case: Case) -> Question:
    disputes = _disputes(task.proposal, task.objection, None, case)
    text = (
        f"You are the Proposer. The Critic disputes your marks: {quoted(disputes)}\n"
        "Look again. Yield to evidence, never to insistence. Answer each in at most 10 words, "
        "then give your score now.\n"
        'Reply: {"answers":{"<target>":{"why":"…","score":0.0},…}}'
    )

    def read(reply: Any) -> said.Revision:
        answers = [said.Answer(reason=a.why, score=a.score) for _, a in reply.answers]
        return said.Revision(answers=answers)

    return Question("revision", task.genre, text, replies.revision_reply(tuple(disputes)), read)


@question_for.register
def _arbitration(task: tasks.Arbitrate, case: Case) -> Question:
    disputes = _disputes(task.proposal, task.objection, task.revision, case)
    text = (
        f"You are the Arbiter. In dispute: {quoted(disputes)}\n"
        "Rule on each challenge from the picture itself: why, in at most 12 words; upheld, "
        "partly_upheld or rejected; then the final score.\n"
        'Reply: {"rulings":{"<target>":{"why":"…","ruling":"…","score":0.0},…}}'
    )
    if task.objection.subtype:
        text += f'\nAlso add "subtype": {task.proposal.subtype} or {task.objection.subtype}.'

    def read(reply: Any) -> said.Arbitration:
        rulings = [
            said.Ruling(reason=r.why, decision=r.ruling, score=r.score) for _, r in reply.rulings
        ]
        return said.Arbitration(subtype=reply.subtype or task.proposal.subtype, rulings=rulings)

    shape = replies.arbitration_reply(task.genre, tuple(disputes))
    return Question("arbitration", task.genre, text, shape, read)


_TOPICS = {
    "strengths": "what works and why. Others cover faults and fixes",
    "weaknesses": "what holds the work back and why. Others cover strengths and fixes",
    "joint": "how the series holds together, and which photo is its weakest link",
    "compare": "what separates the best photo from the others",
}


@question_for.register
def _prose(task: tasks.Write, case: Case) -> Question:
    topic = _TOPICS[case.group if task.topic == "group" and case.group else task.topic]
    text = (
        f"{_outcome(task.outcome, case)}\nIn about 50 words, tell the photographer {topic}. "
        'Be specific, add no new fault and quote no score.\nReply: {"text":"…"}'
    )
    genre = task.outcome.genre
    return Question(task.topic, genre, text, replies.ProseReply, lambda r: said.Prose(text=r.text))


@question_for.register
def _advice(task: tasks.Advise, case: Case) -> Question:
    text = (
        f"{_outcome(task.outcome, case)}\nGive the two changes that would help most, best first: "
        'each one concrete act, in about 25 words, unnumbered.\nReply: {"fixes":["…","…"]}'
    )

    def read(reply: Any) -> said.Advice:
        return said.Advice(fixes=[said.Fix(text=fix) for fix in reply.fixes])

    return Question("advice", task.outcome.genre, text, replies.AdviceReply, read)


@question_for.register
def _photo_notes(task: tasks.NotePhotos, case: Case) -> Question:
    photos = tuple(map(photo_target, range(len(case.pictures))))
    text = (
        f"{_outcome(task.outcome, case)}\nComment on each photo in about 20 words, then score it."
        f"\nTargets: {', '.join(photos)}\n"
        'Reply: {"photos":{"<target>":{"comment":"…","score":0.0},…}}'
    )

    def read(reply: Any) -> said.PhotoNotes:
        return said.PhotoNotes(notes=[said.PhotoNote(**dict(note)) for _, note in reply.photos])

    return Question("photo_notes", task.outcome.genre, text, replies.notes_reply(photos), read)


def _mark_keys(case: Case) -> str:
    lead = {"joint": '"photo":<number>,', "compare": '"dimension":"<rubric key>",', None: ""}
    return lead[case.group] + '"seen":"…","box":[…],"score":0.0'


def _finding(target: str, mark: Any, case: Case) -> said.Finding:
    if case.group == "compare":
        dimension, photo = mark.dimension, int(target.removeprefix("photo_")) - 1
    else:
        dimension, photo = target, mark.photo - 1 if case.group else 0
    measurements = case.pictures[photo].measurements
    return said.Finding(
        dimension=dimension,
        text=mark.seen,
        region=mark.region,
        kind=mark.fault,
        check=check_claim(measurements, mark.fault, mark.region) if mark.fault else "judgement",
        photo=photo,
    )


def _evidence(finding: said.Finding, case: Case) -> str:
    where = f"photo {finding.photo + 1}: " if case.group == "joint" else ""
    check = "" if finding.check == "judgement" else f" ({finding.check} by measurement)"
    return f"{where}{finding.text}{check}"


def _marks(
    scores: dict[str, float], findings: Sequence[said.Finding], case: Case
) -> dict[str, list[float | str]]:
    return {
        target: [score, *(_evidence(f, case) for f in findings if case.target_of(f) == target)]
        for target, score in scores.items()
    }


def _disputes(
    proposal: said.Proposal, objection: said.Objection, revision: said.Revision | None, case: Case
) -> dict[str, dict[str, Any]]:
    marks = _marks(proposal.scores, proposal.findings, case)
    disputes = {
        c.target: {"proposer": marks[c.target], "critic": [c.score, _evidence(c.finding, case)]}
        for c in objection.challenges
    }
    if revision:
        for dispute, answer in zip(disputes.values(), revision.answers, strict=True):
            dispute["revised"] = [answer.score, answer.reason]
    return disputes


def _outcome(outcome: tasks.Outcome, case: Case) -> str:
    return f"The jury found: {quoted(_marks(outcome.scores, outcome.findings, case))}"
