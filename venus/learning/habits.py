"""A photographer's recurring strengths and weaknesses."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import get_args

from venus.genres import GENRES
from venus.learning.lessons import fault_label
from venus.statements import Fault
from venus.text import Phrase
from venus.verdict import Verdict

RECENT_PHOTOS = 20
MOST_HABITS = 3

_FEWEST = 3
_STANDS_OUT = 0.5
_LABELS = {key: label for genre in GENRES.values() for key, label in genre.dimensions.items()}


@dataclass(frozen=True)
class Habit:
    text: Phrase
    strength: bool
    trait: str
    """As `traits_of` gives it."""


def traits_of(verdict: Verdict) -> list[str]:
    """What one verdict says of its photographer, in a form that is small enough to keep."""
    faults = {f.kind for f in verdict.findings if f.check == "confirmed"}
    traits = [f"fault:{kind}" for kind in get_args(Fault) if kind in faults]
    mean = fmean(verdict.dimensions.values())
    for key, score in verdict.dimensions.items():
        if key not in verdict.estimates:
            lead = round(score - mean, 2)
            standing = "even" if abs(lead) < _STANDS_OUT else "strong" if lead > 0 else "weak"
            traits.append(f"{standing}:{key}")
    return traits


def habits_in(photos: Sequence[Collection[str]]) -> list[Habit]:
    """From the traits of each recent photo. Weaknesses come first, the commonest ahead."""
    counts = Counter(tuple(trait.split(":")) for traits in photos for trait in traits)
    habits = []
    for (kind, key), count in counts.most_common():
        if count < _FEWEST:
            break
        if kind == "fault" and count >= len(photos) / 4:
            habits.append(_fault(key, count, len(photos)))
        elif kind in ("strong", "weak"):
            scored = sum(counts[standing, key] for standing in ("strong", "even", "weak"))
            if count > scored / 2:
                habits.append(_dimension(key, count, scored, strength=kind == "strong"))
    weaknesses = [habit for habit in habits if not habit.strength][: MOST_HABITS - 1]
    return [*weaknesses, *(habit for habit in habits if habit.strength)][:MOST_HABITS]


def _fault(kind: str, count: int, photos: int) -> Habit:
    text = Phrase(
        "Watch for {fault}: it showed in {count} of your last {photos} photos.",
        fault=fault_label(kind),
        count=count,
        photos=photos,
    )
    return Habit(text, strength=False, trait=f"fault:{kind}")


def _dimension(key: str, count: int, photos: int, *, strength: bool) -> Habit:
    values: dict[str, str | float] = {"dimension": _LABELS[key], "count": count, "photos": photos}
    if strength:
        text = Phrase(
            "{dimension} is a strength to build on: it led in {count} of {photos} recent photos.",
            **values,
        )
    else:
        text = Phrase(
            "{dimension} is the thing to practice: it lagged in {count} of {photos} recent photos.",
            **values,
        )
    return Habit(text, strength, trait=f"{'strong' if strength else 'weak'}:{key}")
