"""A scripted model, for testing programs that use Venus without a key or a network.

It never looks at the picture. It proves plumbing, and says nothing about any photo.
"""

import json
from collections.abc import AsyncIterator, Callable, Iterable, Mapping
from typing import Any

from venus.genres import GENRES
from venus.providers import Chunk, Provider, Request
from venus.usage import Usage

_SEEN = [
    "clear subject, held steady",
    "relaxed, well balanced shapes",
    "soft light from the left",
    "quiet and consistent palette",
    "edges could be tidier",
]
_CHALLENGES = [
    "bright patch pulls the eye from the subject",
    "background lines cut through the main central shape",
    "shadow side loses most of its form",
]
_PROSE = {
    "strengths": "The subject is clear at first glance, and the soft light from the left gives it "
    "shape without losing the shadows. The palette stays quiet, so nothing competes with the main "
    "point of interest. Shapes balance one another across the frame, and the space around them is "
    "so generous that the picture feels calm and planned, not just lucky.",
    "weaknesses": "A bright patch near the upper edge pulls the eye away before it has settled on "
    "the subject, and several lines in the background cut straight through the main shape. "
    "Together they flatten the depth that the light has worked to build. The edges of the frame "
    "look accepted as they came, instead of being chosen with equal care and patience.",
    "group": "The photos share a quiet palette and one direction of light, which makes them easy "
    "to read together. The first states the idea most clearly, with the cleanest edges and the "
    "firmest subject. The last adds the least, since it repeats a viewpoint that has already been "
    "used with more effect, and leaves the sequence without a real ending.",
    "ping": "Red.",
}
_FIXES = [
    "Check the upper edge before releasing the shutter, and tilt down slightly until the bright "
    "patch has left the frame entirely, so that the subject is clearly brightest.",
    "Take one step to the right and lower the camera a little, so that the background lines pass "
    "beside the main shape instead of cutting straight through it.",
]
_DRAFT = {
    "criteria": [
        {"name": "Theme", "description": "It answers the call.", "basis": "content", "weight": 40},
        {"name": "Strength", "description": "It holds a wall.", "basis": "overall", "weight": 60},
    ],
    "rules": {},
    "implied": ["No watermark or signature in the frame."],
}

Scripted = str | Mapping[str, Any] | Exception


def task_name(prompt: str) -> str:
    """What a prompt asks for, such as `proposal` or `advice`."""
    return _task(prompt).split(maxsplit=1)[0]


def scripted_reply(prompt: str, *, serious: bool = False) -> str:
    """A valid reply, as long as `prompt` asks for. A `serious` Critic forces a revision."""
    return json.dumps(_reply(prompt, serious), separators=(",", ":"))


class ScriptedProvider(Provider):
    """`ScriptedProvider({"proposal": ["not json", ModelFault(...)]})` plays those for the task's
    first calls, and valid replies after that. `requests` holds all that it was sent."""

    model = "scripted"

    def __init__(
        self,
        script: Mapping[str, Iterable[Scripted]] | None = None,
        *,
        reply: Callable[[str], str] = scripted_reply,
    ) -> None:
        self.requests: list[Request] = []
        self._script = {task: iter(replies) for task, replies in (script or {}).items()}
        self._reply = reply

    async def stream(self, request: Request) -> AsyncIterator[Chunk]:
        self.requests.append(request)
        parts = (request.system, *request.shared, *request.task)
        prompt = "\n".join(part for part in parts if isinstance(part, str))
        reply = next(self._script.get(task_name(prompt), iter(())), None)
        if isinstance(reply, Exception):
            raise reply
        if reply is None:
            reply = self._reply(prompt)
        text = reply if isinstance(reply, str) else json.dumps(reply)
        for start in range(0, len(text), 24):
            yield text[start : start + 24]
        yield Usage(calls=1, input_tokens=len(prompt) // 4, output_tokens=len(text) // 4)


def _task(prompt: str) -> str:
    return f"\n{prompt}".rpartition("\nTask: ")[2]


def _listed(label: str, task: str) -> list[str]:
    return task.partition(f"\n{label}: ")[2].partition("\n")[0].split(", ")


def _reply(prompt: str, serious: bool) -> dict[str, Any]:
    task = _task(prompt)
    has_data = ": {" in task.split("\n")[1]
    given = json.JSONDecoder().raw_decode(task, task.find("{"))[0] if has_data else {}
    match task_name(prompt):
        case "genre":
            return {"genre": _listed("Genres", task)[0].split()[0], "confidence": 0.9}
        case "proposal":
            seen = _SEEN[_turn_of(task) :] + _SEEN
            marks = {
                target: _mark(prompt, seen[n % 5], (7.4, 6.8, 7.1, 6.5, 6.2)[n % 5] - n // 5)
                for n, target in enumerate(_listed("Targets", task))
            }
            return {"marks": marks, "subtype": _listed("Subtypes", task)[0]}
        case "correction":
            mark = _mark(prompt, "shapes sit calmly in the frame", 6.6)
            return {"marks": dict.fromkeys(_listed("Targets", task), mark)}
        case "objection":
            drop, count = (2.5, 3) if serious else (0.8, 2)
            challenges = [
                [target, *_mark(prompt, words, max(0, given[target][0] - drop))]
                for target, words in zip(list(given)[-count:], _CHALLENGES, strict=False)
            ]
            return {"challenges": challenges}
        case "revision":
            why = "On a second look it does distract from the subject."
            return {"answers": {t: [why, _between(dispute)] for t, dispute in given.items()}}
        case "arbitration" | "reassessment":
            why = "It is there and it distracts, though the subject still leads clearly."
            return {"rulings": {t: [why, "partly_upheld", _between(d)] for t, d in given.items()}}
        case "position":
            why = "I looked again at what the others describe, and I still read the picture my way."
            return {"why": why, "scores": {t: dispute["you"][0] for t, dispute in given.items()}}
        case "verification":
            return {"absent": []}
        case "weighing":
            weighed = ["The theme is plain in the main subject.", 7]
            return {"marks": dict.fromkeys(given["criteria"], weighed), "breaches": []}
        case "draft":
            return _DRAFT
        case "completeness":
            return {"gaps": ["The call does not say whether composites may enter."], "score": 0.85}
        case "defense":
            target = min(given, key=lambda target: given[target][0])
            evidence = "The loose edge is deliberate: it repeats the diagonal and leads inward."
            mark = _mark(prompt, evidence, min(10, given[target][0] + 1.6))
            return {"challenges": [[target, *mark]], "accepts": False}
        case "advice":
            return {"fixes": _FIXES}
        case "photo_notes":
            comment = (
                "A clear subject in soft light. It suits its neighbors, though the upper edge "
                "would gain from a tighter crop."
            )
            return {"photos": {target: [comment, 6.5] for target in _listed("Targets", task)}}
        case name:
            return {"text": _PROSE[name]}


def _turn_of(task: str) -> int:
    """Reviewers of different specialities word their marks differently."""
    specialities = ["craft", "story", "composition", ""]
    return next((n for n, name in enumerate(specialities, 1) if f"speciality is {name}" in task), 0)


def _mark(prompt: str, seen: str, score: float) -> list[Any]:
    lead: list[Any] = []
    if "<photo number>" in _task(prompt):
        lead = [1]
    elif "<rubric key>" in _task(prompt):
        genre = next(genre for genre in GENRES.values() if f"\n# {genre.label}\n" in prompt)
        lead = [next(iter(genre.dimensions))]
    left = len(seen) * 7 % 50
    return [*lead, seen, [left, left // 2 + 10, left + 40, 75], round(score, 1)]


def _between(dispute: dict[str, list[Any]]) -> float:
    return round(sum(float(side[0]) for side in list(dispute.values())[:2]) / 2, 1)
