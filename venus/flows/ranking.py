"""Models favor a position, so a comparison is debated in two orders, and code does the ranking."""

from dataclasses import replace

from venus.case import Case, photo_target
from venus.tasks import Outcome
from venus.text import Phrase, joined
from venus.verdict import Place


def reversed_case(case: Case) -> Case:
    return replace(case, pictures=case.pictures[::-1], backward=True)


def rank(forward: Outcome, backward: Outcome) -> list[Place]:
    """By the mean of both orders. A pair that flips or ties in either is too close to call."""
    photos = range(len(forward.scores))
    first = [forward.scores[photo_target(index)] for index in photos]
    second = [backward.scores[photo_target(index)] for index in reversed(photos)]
    twentieths = [round(first[index] * 10) + round(second[index] * 10) for index in photos]
    return [
        Place(
            index=index,
            rank=place,
            score=(twentieths[index] + 1) // 2 / 10,
            reason=_reason(forward, index),
            too_close_to=[
                other
                for other in photos
                if other != index
                and (first[index] - first[other]) * (second[index] - second[other]) <= 0
            ],
        )
        for place, index in enumerate(sorted(photos, key=lambda index: -twentieths[index]), 1)
    ]


def _reason(outcome: Outcome, index: int) -> str:
    texts = [finding.text for finding in outcome.findings if finding.photo == index]
    if not texts:
        return Phrase("None of the jury's claims about this photo held up.")
    sentences = all(text.endswith((".", "。", "!", "?")) for text in texts[:-1])
    return joined(*texts[:3], separator=" " if sentences else "; ")
