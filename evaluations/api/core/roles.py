"""Core's role outputs, from our terse turns.

Every score is a juror's or is computed from theirs. Where Core wants words that no juror wrote,
a fixed sentence states what the turns show.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, TypeVar

from venus.case import photo_target, target_name
from venus.flows.standing import REVERSED, scores_in
from venus.genres import GENRES, Genre
from venus.statements import Finding, GenreCall, Objection, Proposal, Revision, Statement
from venus.text import Phrase, joined, say
from venus.transcript import Stage, Turn
from venus.verdict import Verdict

S = TypeVar("S", bound=Statement)
Json = dict[str, Any]

_DECISIONS = {"upheld": "accept", "partly_upheld": "partial", "rejected": "reject"}
_MAX_SUGGESTIONS, _MAX_DECISIONS = 8, 16


def turns_at(stage: Stage, turns: Iterable[Turn]) -> list[Turn]:
    """The steps of a stage since it last began afresh, in the debate on the photos as given."""
    own = (turn for turn in turns if turn.slot.stage == stage and turn.slot.part != REVERSED)
    steps: list[Turn] = []
    for turn in sorted(own, key=lambda turn: turn.at):
        steps = [*steps, turn] if turn.slot.step else [turn]
    return steps


def reasoning_of(texts: Iterable[str]) -> str:
    return "\n\n".join(filter(None, texts))


@dataclass(frozen=True)
class Roles:
    """Ask for a role only once its turns are in, and for the Critic once it has been answered."""

    turns: Sequence[Turn]
    asked_genre: str | None
    group: str | None
    photos: int
    per_image: bool
    language: str
    revised: bool
    verdict: Verdict | None = None

    @property
    def genre(self) -> Genre:
        return GENRES[self.asked_genre or self._said("genre", GenreCall).genre]

    def output(self, stage: Stage) -> Json:
        write = {
            "genre": self._detection,
            "proposal": self._proposal,
            "challenge": self._critique,
            "revision": self._revision,
            "ruling": self._arbitration,
        }[stage]
        reasoning = reasoning_of(turn.reasoning for turn in turns_at(stage, self.turns))
        return {"result": write(), "reasoning": reasoning or None}

    def _said(self, stage: Stage, kind: type[S]) -> S:
        statements = [turn.statement for turn in turns_at(stage, self.turns)]
        return [statement for statement in statements if isinstance(statement, kind)][-1]

    def _detection(self) -> Json:
        call = self._said("genre", GenreCall)
        return {"genre": call.genre, "confidence": call.confidence}

    def _proposal(self) -> Json:
        return self._assessment(self._said("proposal", Proposal).scores, {})

    def _revision(self) -> Json:
        objection, revision = self._said("challenge", Objection), self._said("revision", Revision)
        answers = zip(objection.challenges, revision.answers, strict=True)
        scores = self._said("proposal", Proposal).scores | scores_in(revision, objection)
        return self._assessment(scores, {c.target: answer.reason for c, answer in answers})

    def _assessment(self, scores: dict[str, float], answers: Mapping[str, str]) -> Json:
        """What the Proposer says of each target: its findings, or its answer to a challenge."""
        proposal = self._said("proposal", Proposal)
        findings = [finding for finding in proposal.findings if finding.check != "contradicted"]
        words = {
            target: answers.get(target)
            or self._words(f for f in findings if self._target_of(f) == target)
            for target in scores
        }
        ranked = sorted(scores, key=lambda target: -scores[target])
        lines = {target: self._line(target, scores[target], words[target]) for target in scores}
        text = self._say(joined(*lines.values(), separator="\n"))
        weakest = Phrase("Most room to improve: {line}", line=lines[ranked[-1]])
        result: Json = {"suggestions": self._suggestions([weakest])}
        if self.group == "compare":
            photos = [photo_target(index) for index in range(self.photos)]
            reasons = [self._say(words[photo] or lines[photo]) for photo in photos]
            places = [(index, ranked.index(photo) + 1) for index, photo in enumerate(photos)]
            result["ranking"] = [
                {"index": i, "rank": rank, "score": scores[photos[i]], "rationale": reasons[i]}
                for i, rank in sorted(places, key=lambda place: place[1])
            ]
            notes = zip((scores[photo] for photo in photos), reasons, strict=True)
            return result | {"comparison_summary": text} | self._per_image(notes)
        total = self.genre.total(proposal.subtype, scores)
        result |= self._scored(proposal.subtype, total, scores, text)
        if self.group:
            best, worst = self._label(ranked[0]), self._label(ranked[-1])
            analysis = Phrase(
                "The series scores highest on {best} and lowest on {worst}.", best=best, worst=worst
            )
            shared = Phrase("This is the score of the whole series.")
            comments = (
                joined(shared, self._words(f for f in findings if f.photo == index))
                for index in range(self.photos)
            )
            result["group_analysis"] = self._say(analysis)
            result |= self._per_image((total, comment) for comment in comments)
        return result

    def _critique(self) -> Json:
        proposal, objection = self._said("proposal", Proposal), self._said("challenge", Objection)
        other = objection.subtype if objection.subtype != proposal.subtype else None
        scene = self.genre.subtypes[other or proposal.subtype].label
        reason = (
            Phrase("The Critic would judge it as {scene}.", scene=scene)
            if other
            else Phrase("The Critic did not dispute {scene}.", scene=scene)
        )
        asks = [
            Phrase(
                "{target} should be {asked:.1f}, not {proposed:.1f}.",
                target=self._label(challenge.target),
                asked=challenge.score,
                proposed=proposal.scores[challenge.target],
            )
            for challenge in objection.challenges
        ]
        scores = proposal.scores | scores_in(objection, None)
        return {
            "scene_type_review": {
                "proposer_scene": proposal.subtype,
                "is_correct": other is None,
                "correct_scene": other,
                "reason": self._say(reason),
            },
            "challenges": [
                {
                    "dimension": challenge.target,
                    "issue": self._say(ask),
                    "evidence": self._say(challenge.finding.text),
                    "suggested_score": challenge.score,
                }
                for challenge, ask in zip(objection.challenges, asks, strict=True)
            ],
            "severity": "HIGH" if self.revised else "MEDIUM" if asks or other else "LOW",
            "overall_assessment": self._say(joined(*asks) or Phrase("No score was challenged.")),
            "suggested_total_score": round(fmean(scores.values()), 1)
            if self.group == "compare"
            else self.genre.total(other or proposal.subtype, scores),
        }

    def _arbitration(self) -> Json:
        verdict = self.verdict
        assert verdict is not None
        result = {
            "suggestions": self._suggestions(fix.text for fix in verdict.fixes),
            "arbitration_notes": self._notes(verdict),
            **self._per_image((note.score, note.comment) for note in verdict.photo_notes or ()),
        }
        summary = self._say(verdict.summary or "")
        if verdict.total is None:
            ranking = [
                {
                    "index": p.index,
                    "rank": p.rank,
                    "score": p.score,
                    "rationale": self._say(p.reason),
                }
                for p in verdict.ranking or ()
            ]
            return {"ranking": ranking, "comparison_summary": summary} | result
        critique = self._say(verdict.critique)
        scored = self._scored(verdict.subtype, verdict.total, verdict.dimensions, critique)
        return scored | ({"group_analysis": summary} if self.group else {}) | result

    def _notes(self, verdict: Verdict) -> Json:
        scene = self.genre.subtypes[verdict.subtype].label
        basis = (
            Phrase("Each score is the mean of two debates, with the photos in opposite orders.")
            if verdict.total is None
            else Phrase(
                "The total of {total:.1f} is the mean of the five scores, weighted for {scene}.",
                total=verdict.total,
                scene=scene,
            )
        )
        rationale = joined(basis, *(doubt.text for doubt in verdict.doubts))
        return {
            "scene_type_ruling": self._say(Phrase("Judged as {scene}.", scene=scene)),
            "decisions": [
                {
                    "target": argument.target,
                    "decision": _DECISIONS[argument.decision],
                    "reason": self._clipped(argument.reason, 1000),
                }
                for argument in verdict.arguments[:_MAX_DECISIONS]
            ],
            "final_rationale": self._clipped(rationale, 2000),
        }

    def _scored(self, subtype: str, total: float, scores: dict[str, float], critique: str) -> Json:
        return {
            "scene_type": subtype,
            "total_score": total,
            "dimensions": {key: scores[key] for key in self.genre.dimensions},
            "critique": critique,
        }

    def _per_image(self, notes: Iterable[tuple[float, str]]) -> Json:
        items = [
            {"index": index, "score": score, "comment": self._say(comment)}
            for index, (score, comment) in enumerate(notes)
        ]
        return {"per_image": items} if self.per_image else {}

    def _suggestions(self, texts: Iterable[str]) -> list[str]:
        lines = [self._clipped(text, 500) for text in texts][:_MAX_SUGGESTIONS]
        return lines or [self._say(Phrase("The jury suggests no change."))]

    def _target_of(self, finding: Finding) -> str:
        return photo_target(finding.photo) if self.group == "compare" else finding.dimension

    def _label(self, target: str) -> str:
        return target_name(self.genre.key, target)

    def _line(self, target: str, score: float, words: str) -> str:
        head = Phrase("{target}, {score:.1f}", target=self._label(target), score=score)
        return joined(head, words, separator=": ")

    def _words(self, findings: Iterable[Finding]) -> str:
        return joined(*(finding.text for finding in findings))

    def _say(self, text: str) -> str:
        return say(text, self.language)

    def _clipped(self, text: str, most: int) -> str:
        """One line of at most so many characters, as JavaScript counts them."""
        line = " ".join(self._say(text).split())
        units = line.encode("utf-16-le")
        if len(units) <= 2 * most:
            return line
        return units[: 2 * most - 2].decode("utf-16-le", "ignore") + "…"
