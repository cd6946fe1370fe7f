"""Core's events and result, from where our debate stands.

Core's roles speak once each, in a fixed order. Ours overlap, restart and take several steps. So
nothing is translated event by event: a cursor moves through Core's order, and passes a role only
when a later one has begun, since from then on its words are final.
"""

import time
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from pydantic.alias_generators import to_camel

from evaluations.api.core.bodies import StreamMode, context_of
from evaluations.api.core.roles import Json, Roles, reasoning_of, turns_at
from evaluations.api.submission import Submission
from evaluations.models import VerdictVersion
from evaluations.progress import STAGES, Progress, Speech
from venus.case import photo_index
from venus.flows.standing import REVERSED, standing
from venus.transcript import Stage
from venus.verdict import Verdict


class Role(NamedTuple):
    agent: str
    key: str
    """In the result's `process`."""
    round: int


ROLES: dict[Stage, Role] = {
    "genre": Role("genreDetector", "genreDetection", 0),
    "proposal": Role("proposer", "proposal", 1),
    "challenge": Role("critic", "critique", 2),
    "revision": Role("proposer-revision", "revision", 3),
    "ruling": Role("arbiter", "arbitration", 3),
}


def event(kind: str, **fields: Any) -> Json:
    return {"type": kind, **fields, "timestamp": time.time_ns() // 10**6}


class Translation:
    """One request's view of one review. No event is given twice, whatever is replayed to it."""

    def __init__(self, submission: Submission, mode: StreamMode, language: str) -> None:
        self._submission, self._mode, self._language = submission, mode, language
        self._prefix = "group_" if submission.group else ""
        self._began = time.monotonic()
        self._ahead = [stage for stage in ROLES if stage != "genre" or not submission.genre]
        self._process: Json = {}
        self._revised = self._called = False
        self._reasoning = ""
        self._partial: Json = {}

    def advance(self, progress: Progress, verdict: Verdict | None = None) -> Iterator[Json]:
        speeches = [s for s in progress.speeches.values() if s.slot.part != REVERSED]
        begun = {speech.slot.stage for speech in speeches}
        self._revised |= "revision" in begun
        roles = Roles(
            turns=[speech.turn for speech in speeches if speech.turn],
            asked_genre=self._submission.genre,
            group=self._submission.group,
            photos=len(self._submission.photos),
            per_image=self._submission.photo_notes,
            language=self._language,
            revised=self._revised,
            verdict=verdict,
        )
        passed = (stage for stage, role in ROLES.items() if role.key in self._process)
        if not all(turns_at(stage, roles.turns) for stage in passed):
            return  # A resumed run is still going over what has been told.
        while self._ahead:
            stage = self._ahead[0]
            if stage == "revision" and not roles.revised:
                self._ahead.pop(0)
                continue
            if stage == "genre":
                # The Proposer may have begun on a guess, which proves nothing.
                final = bool(turns_at(stage, roles.turns))
            elif stage == "ruling":
                final = verdict is not None  # Core's Arbiter also writes the report.
            else:
                final = not begun.isdisjoint(STAGES[STAGES.index(stage) + 1 :])
            yield from self._speak(stage, roles, speeches, final=final)
            if not final:
                return
            self._ahead.pop(0)

    def conclude(self, version: VerdictVersion, *, reused: bool) -> Iterator[Json]:
        verdict = version.verdict
        yield from self.advance(Progress.after(verdict.transcript), verdict)
        ruled = self._process["arbitration"]["result"]
        result = self._subject(verdict.genre) | _camel(ruled)
        result["arbitrationNotes"] = _camel(ruled["arbitration_notes"])
        result |= {"process": self._process, "metadata": self._metadata(version, reused)}
        yield event(f"{self._prefix}evaluation_complete", data=result)

    def _speak(
        self, stage: Stage, roles: Roles, speeches: Sequence[Speech], *, final: bool
    ) -> Iterator[Json]:
        agent, key, number = ROLES[stage]
        if stage == "ruling" and roles.revised:
            number += 1
        if not self._called:
            self._called = True
            if stage == "proposal":
                start = self._subject(roles.genre.key)
                yield event(f"{self._prefix}evaluation_start", data=start)
            yield event("agent_call", round=number, agent=agent)
        if not final:
            if self._mode == "updates":
                yield from self._chunks(agent, *self._so_far(stage, roles, speeches))
            return
        output = self._process[key] = roles.output(stage)
        if self._mode == "updates":
            yield from self._chunks(agent, output["reasoning"] or "", output["result"])
        yield event("agent_complete", round=number, agent=agent, data=output)
        if stage == "genre":
            detected = {"genre": roles.genre.key, "reasoning": output["reasoning"]}
            yield event("genre_detected", data=detected)
        self._called, self._reasoning, self._partial = False, "", {}

    def _chunks(self, agent: str, reasoning: str, partial: Json) -> Iterator[Json]:
        # A delta cannot be taken back, so a retry adds to it only where it goes on from it.
        if reasoning != self._reasoning and reasoning.startswith(self._reasoning):
            yield event("reasoning_chunk", agent=agent, content=reasoning[len(self._reasoning) :])
            self._reasoning = reasoning
        if partial and partial != self._partial:
            yield event("result_chunk", agent=agent, partial=partial)
            self._partial = partial

    def _so_far(self, stage: Stage, roles: Roles, speeches: Sequence[Speech]) -> tuple[str, Json]:
        """A role's reasoning and its output, as far as they have come."""
        genre = None if stage == "genre" else roles.genre.key
        speeches = [s for s in speeches if not s.started or s.started.genre in (None, genre)]
        own = sorted((s for s in speeches if s.slot.stage == stage), key=lambda s: s.slot.step)
        reasoning = reasoning_of(speech.reasoning for speech in own)
        if stage == "genre" or not own:
            return reasoning, {}
        latest = own[-1].completed or own[-1].partial
        scores, text = dict(latest.scores) if latest else {}, own[-1].text
        if stage == "challenge":
            asks = [{"dimension": key, "suggested_score": s} for key, s in scores.items()]
            return reasoning, _present({"challenges": asks})
        if stage != "proposal":
            earlier = STAGES[: STAGES.index(stage)]
            scores = standing(t for each in earlier for t in turns_at(each, roles.turns)) | scores
        elif own[-1].completed:
            return reasoning, {}
        if stage == "ruling":
            text = _report(speeches, ["group"] if roles.group == "compare" else _CRITIQUE)
        if roles.group == "compare":
            ranking = [{"index": photo_index(key), "score": s} for key, s in scores.items()]
            return reasoning, _present({"ranking": ranking, "comparison_summary": text})
        return reasoning, _present({"dimensions": scores, "critique": text})

    def _subject(self, genre: str) -> Json:
        urls, group = self._submission.photos, self._submission.group
        named = {"imageUrls": urls, "mode": group} if group else {"imageUrl": urls[0]}
        return named | {"genre": genre}

    def _metadata(self, version: VerdictVersion, reused: bool) -> Json:
        verdict, submission = version.verdict, self._submission
        metadata: Json = {
            "evaluatedAt": version.at.isoformat(timespec="milliseconds").replace("+00:00", "Z"),
            "durationMs": round((time.monotonic() - self._began) * 1000),
            "rounds": 4 if "revision" in self._process else 3,
        }
        detection = self._process.get("genreDetection", {}).get("reasoning")
        context = context_of(submission) | _present({"genreDetectionReasoning": detection})
        metadata |= _present({"context": context})
        if submission.group:
            metadata["imageCount"] = len(submission.photos)
            metadata["includePerImage"] = submission.photo_notes
        metadata["venus"] = {
            "reviewId": version.review_id,
            "reused": reused,
            "judge": verdict.judge,
            "degraded": verdict.degraded,
            "needsEditor": verdict.needs_editor,
            "confidence": verdict.confidence,
            "usage": _camel(verdict.usage.model_dump()),
        }
        return metadata


_CRITIQUE = ["strengths", "weaknesses"]


def _report(speeches: Sequence[Speech], parts: Sequence[str]) -> str:
    written = {s.slot.part: s for s in speeches if s.slot.stage == "report"}
    texts = []
    for speech in (written[part] for part in parts if part in written):
        texts.append(getattr(speech.turn.statement, "text", "") if speech.turn else speech.text)
    return "\n\n".join(filter(None, texts))


def _camel(data: Json) -> Json:
    return {to_camel(key): value for key, value in data.items()}


def _present(data: Json) -> Json:
    return {key: value for key, value in data.items() if value}
