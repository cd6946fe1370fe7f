"""Taste and confidence against people's ratings.

python -m benchmarks.taste [taste|teaching|confidence|replay]

Settings were chosen on the even half of each set (by the CRC-32 of the theme or file name).
Tastes are fitted on that half too, and every figure is taken on the odd half.
"""

import sys
from collections.abc import Sequence

import numpy as np

from benchmarks.rated import SCALES, Sample, agreement, halves, shuffled
from benchmarks.replay import replay
from venus.learning import Rated, Taste, fit_taste
from venus.learning.agreement import error_ratio, errors, estimate, spearman
from venus.learning.teaching import most_instructive

DRAWS = 20


def _fitted(samples: Sequence[Sample]) -> Taste:
    return fit_taste([Rated(s.evidence, s.score) for s in samples], source="benchmark")


def taste() -> None:
    for name in SCALES:
        known, unseen = halves(name)
        jury = spearman([s.evidence.reading.total for s in unseen], [s.score for s in unseen])
        print(f"{name}: {len(unseen)} held-out photos; the jury's total: Spearman {jury:.3f}")
        for labels in (20, 50, 100, 200):
            tastes = [_fitted(shuffled(known, seed)[:labels]) for seed in range(DRAWS)]
            figures = [agreement(each, unseen) for each in tastes]
            print(
                f"  house_score after {labels} labels: Spearman {np.mean(figures):.3f} "
                f"({min(figures):.3f}-{max(figures):.3f} over {DRAWS} draws); "
                f"{sum(each.trial.wins for each in tastes)} would go live"
            )


def teaching() -> None:
    for name in SCALES:
        known, unseen = halves(name)
        for labels in (20, 50):
            chosen, drawn = [], []
            for seed in range(DRAWS):
                pool = shuffled(known, seed)[:200]
                picks = most_instructive([], [s.evidence for s in pool], labels)
                chosen.append(agreement(_fitted([pool[n] for n in picks]), unseen))
                drawn.append(agreement(_fitted(pool[:labels]), unseen))
            print(
                f"{name}, {labels} labels: Spearman {np.mean(chosen):.3f} for the photos that "
                f"teach most, {np.mean(drawn):.3f} for random ones"
            )


def confidence() -> None:
    for name, measured in (("oasis", "total"), ("biq2021", "total"), ("biq2021", "technical")):
        for half, samples in zip(("used for choosing", "held out"), halves(name), strict=True):
            scores = [getattr(s.verdict, measured) for s in samples]
            people = [s.score for s in samples]
            ratio = estimate(error_ratio, [s.verdict.confidence for s in samples], scores, people)
            queued, wrong = (
                np.array([s.verdict.needs_editor for s in samples]),
                errors(scores, people),
            )
            print(
                f"{name}, {measured}, {half}: the least confident fifth has {ratio.value:.2f}x "
                f"the error (95%: {ratio.low:.2f}-{ratio.high:.2f}); {queued.mean():.0%} need an "
                f"editor, with error {wrong[queued].mean():.2f} against {wrong[~queued].mean():.2f}"
            )


if __name__ == "__main__":
    parts = {"taste": taste, "teaching": teaching, "confidence": confidence, "replay": replay}
    for part in sys.argv[1:] or parts:
        parts[part]()
