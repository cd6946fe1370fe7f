"""An editor's changes to a verdict: making them, and telling what they were."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from venus.case import photo_target
from venus.statements import Finding, Fix, PhotoNote
from venus.text import Phrase, is_joined, rejoined
from venus.verdict import Place, Verdict

_ABOUT_SCORES = ({"dimension", "score"}, {"low", "high"}, {"first", "second", "gap"})


def scores_of(verdict: Verdict) -> dict[str, float]:
    """By target."""
    if verdict.ranking is None:
        return verdict.dimensions
    places = sorted(verdict.ranking, key=lambda place: place.index)
    return {photo_target(place.index): place.score for place in places}


def texts_of(verdict: Verdict) -> dict[str, str]:
    """The prose that an editor may rewrite, by name."""
    texts = {"critique": verdict.critique}
    if verdict.summary is not None:
        texts["summary"] = verdict.summary
    texts |= {f"note_{n}": note.comment for n, note in enumerate(verdict.photo_notes or [], 1)}
    return texts | {f"fix_{n}": fix.text for n, fix in enumerate(verdict.fixes, 1)}


def amended(
    verdict: Verdict,
    *,
    scores: Mapping[str, float],
    texts: Mapping[str, str],
    struck: Collection[int],
) -> Verdict:
    """`struck` holds indexes of findings. A fix with no text left is dropped."""
    texts = texts_of(verdict) | dict(texts)
    moved = {target for target, score in scores.items() if score != scores_of(verdict)[target]}
    if moved:
        texts = {name: _without_scores(text) for name, text in texts.items()}
    if moved and verdict.ranking:
        verdict = verdict.model_copy(update={"ranking": ranked(verdict.ranking, scores)})
    elif moved:
        verdict = verdict.rescored(scores)
    placed = scores_of(verdict)
    return verdict.model_copy(
        update={
            "critique": texts["critique"],
            "summary": texts.get("summary"),
            "photo_notes": verdict.photo_notes
            and [
                PhotoNote(
                    score=placed.get(photo_target(index), note.score),
                    comment=texts[f"note_{index + 1}"],
                )
                for index, note in enumerate(verdict.photo_notes)
            ],
            "fixes": [
                fix if text == fix.text else Fix(text=text)
                for n, fix in enumerate(verdict.fixes, 1)
                if (text := texts[f"fix_{n}"])
            ],
            "findings": [f for index, f in enumerate(verdict.findings) if index not in struck],
            "estimates": [target for target in verdict.estimates if target not in moved],
            # It was predicted from the jury's scores, to stand in for an editor's.
            "house_score": None if moved else verdict.house_score,
            "needs_editor": False,
        }
    )


def _without_scores(text: str) -> str:
    """The built-in judge's sentences about scores and places, which would now be untrue."""
    if not isinstance(text, Phrase):
        return text
    if any(text.values.keys() >= names for names in _ABOUT_SCORES):
        return ""
    return rejoined(text, _without_scores) if is_joined(text) else text


def ranked(places: Sequence[Place], scores: Mapping[str, float]) -> list[Place]:
    """Best first. Only photos that the editor scores alike are too close to call."""
    now = {place.index: scores.get(photo_target(place.index), place.score) for place in places}
    return [
        Place(
            index=place.index,
            rank=rank,
            score=now[place.index],
            reason=place.reason,
            too_close_to=[
                i for i in sorted(now) if i != place.index and now[i] == now[place.index]
            ],
        )
        for rank, place in enumerate(sorted(places, key=lambda place: -now[place.index]), 1)
    ]


@dataclass(frozen=True, kw_only=True)
class Changes:
    total: tuple[float | None, float | None] | None
    scores: list[tuple[str, float, float]]
    """Target, before, after."""
    struck: list[Finding]
    replaced: list[str]
    """Passages that were rewritten or dropped, as they were before."""

    def __bool__(self) -> bool:
        return bool(self.scores or self.struck or self.replaced)


def changes_between(before: Verdict, after: Verdict) -> Changes:
    old, kept = scores_of(before), texts_of(after).values()
    return Changes(
        total=(before.total, after.total) if before.total != after.total else None,
        scores=[(t, old[t], new) for t, new in scores_of(after).items() if old.get(t, new) != new],
        struck=[finding for finding in before.findings if finding not in after.findings],
        replaced=[text for text in texts_of(before).values() if text not in kept],
    )
