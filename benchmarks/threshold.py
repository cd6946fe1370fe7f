"""What each confidence threshold would send to editors, and how wrong those verdicts are.

    python -m benchmarks.threshold

The built-in judge's totals at the standard depth, against people's ratings. An error is in
people's points out of 10, once the totals are given the same mean and spread. A threshold is to be
chosen on the first half of each set, and judged on the second.
"""

from collections.abc import Sequence

import numpy as np

from benchmarks.rated import SCALES, Sample, halves
from venus.flows.confidence import EDITOR_BELOW
from venus.learning.agreement import Numbers, errors, estimate

THRESHOLDS = sorted({0.5, 0.55, 0.6, 0.65, 0.7, 0.75, 0.8, EDITOR_BELOW})
BAD_MISS = 2


def report(title: str, sets: Sequence[Sequence[Sample]]) -> None:
    confidence = np.array([sample.verdict.confidence for samples in sets for sample in samples])
    error = np.concatenate(
        [errors([s.verdict.total or 0 for s in each], [s.score for s in each]) for each in sets]
    )
    print(f"\n{title}: {len(error)} photos, {sum(error >= BAD_MISS)} missed by {BAD_MISS} or more")
    print("  below   sent  their error  the rest's  ratio (95%)       of those misses")
    for threshold in THRESHOLDS:
        sent = confidence < threshold
        row = f"{'*' if threshold == EDITOR_BELOW else ' '} {threshold:5.2f} {sent.mean():6.1%}"
        if 10 <= sent.sum() <= len(sent) - 10:
            ratio = estimate(_ratio, sent, error)
            row += (
                f" {error[sent].mean():12.2f} {error[~sent].mean():11.2f}  {ratio.value:.2f}"
                f" ({ratio.low:.2f}-{ratio.high:.2f})  {sent[error >= BAD_MISS].mean():.0%}"
            )
        print(row)


def _ratio(sent: Numbers, error: Numbers) -> float:
    return float(error[sent == 1].mean() / error[sent == 0].mean())


def main() -> None:
    for half, use in enumerate(("for choosing", "held out")):
        report(f"Both sets, {use}", [halves(name)[half] for name in SCALES])
    for name in SCALES:
        report(f"{name}, held out", [halves(name)[1]])
    print("\n* is the threshold in use.")


if __name__ == "__main__":
    main()
