"""The figures of `venus bench`: as a table, and as one page that needs no other file."""

from collections.abc import Callable
from html import escape

import numpy as np

from venus.learning.agreement import Estimate, errors
from venus.learning.bench import Bench
from venus.plots import bar_plot, scatter_plot

MOST_DOTS = 2000
MISSES = 10

_STYLE = """
:root { color-scheme: light dark; --accent: light-dark(#a8480f, #f0a35e); }
body { max-width: 64rem; margin: 2rem auto; padding: 0 1rem; font: 1rem/1.5 system-ui, sans-serif; }
h1, h2 { font-family: Charter, Georgia, serif; font-weight: 400; }
h2 { margin: 2rem 0 0.5rem; font-size: 1.25rem; }
table { width: 100%; border-collapse: collapse; }
th, td { padding: 0.4rem 1rem 0.4rem 0; border-bottom: 1px solid #8884; text-align: left; }
td { overflow-wrap: anywhere; }
th { font-weight: 600; vertical-align: top; }
div { display: grid; gap: 0 2.5rem; }
@media (min-width: 50rem) { div { grid-template-columns: 1fr 1fr; } }
"""
_NOTE = (
    "Ranges are 95% intervals. An error is the distance from people's score, in their points, "
    "once the judge's scores are given the same mean and spread."
)


def table(bench: Bench) -> str:
    return "\n".join([*(f"{name:<20}{value}" for name, value in _rows(bench)), "", _NOTE])


def page(bench: Bench) -> str:
    results = bench.results
    scores, people = [r.score for r in results], [r.people for r in results]
    wrong = errors(scores, people)
    fifths = np.array_split(wrong[np.argsort([r.confidence for r in results], kind="stable")], 5)
    counts = np.histogram(scores, bins=10, range=(0, 10))[0]
    plots: dict[str, Callable[[str], str]] = {
        "The judge against people": lambda title: scatter_plot(
            list(zip(people, scores, strict=True))[:: len(scores) // MOST_DOTS + 1],
            title=title,
            x_label="People",
            y_label=bench.measured,
        ),
        "Error by confidence": lambda title: bar_plot(
            [
                (label, round(float(fifth.mean()), 2))
                for label, fifth in zip(["Lowest", "2", "3", "4", "Highest"], fifths, strict=True)
            ],
            title=title,
            y_label="Mean error of each fifth",
        ),
        "Use of the scale": lambda title: bar_plot(
            [(str(low), int(count)) for low, count in enumerate(counts)],
            title=title,
            y_label="Photos",
        ),
        "First opinion and verdict": lambda title: scatter_plot(
            [(r.first_total, r.total) for r in results][:: len(scores) // MOST_DOTS + 1],
            title=title,
            x_label="First opinion",
            y_label="total",
            same_scale=(0, 10),
        ),
    }
    misses = [results[index] for index in np.argsort(-wrong, kind="stable")[:MISSES]]
    lines = [
        '<!doctype html><html lang="en"><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>Venus bench: {escape(bench.judge)}</title><style>{_STYLE}</style>",
        "<h1>The jury against people</h1><table>",
        *(f"<tr><th>{name}<td>{escape(value)}" for name, value in _rows(bench)),
        f"</table><p><small>{_NOTE}</small></p><div>",
        *(f"<section><h2>{title}</h2>{plot(title)}</section>" for title, plot in plots.items()),
        "</div><h2>The largest errors</h2><table><tr><th>File<th>People<th>Judge<th>Confidence",
        *(
            f"<tr><td>{escape(r.file)}<td>{r.people:.2f}<td>{r.score:.1f}<td>{r.confidence:.2f}"
            for r in misses
        ),
        "</table></html>",
    ]
    return "\n".join(lines)


def _rows(bench: Bench) -> list[tuple[str, str]]:
    confidence, cost = bench.confidence, bench.cost
    rows = {
        "Judge": f"{bench.judge}, at {bench.depth} depth",
        "Measured": f"{bench.measured} of {bench.photos} photos",
        "Spearman": _range(bench.spearman),
        "Pearson": _range(bench.pearson),
        "Pairwise agreement": f"{bench.pairwise:.1%} of pairs are in people's order",
    }
    if repeats := bench.repeats:
        rows["Repeats"] = (
            f"{repeats.runs} runs of {repeats.photos} photos spread by {repeats.mean_spread:.2f} "
            f"points on average, {repeats.widest_spread:.1f} at most"
        )
    if order := bench.order:
        rows["Order"] = f"flipped {order.flipped} of {order.pairs} comparisons; {order.tied} tied"
    if debate := bench.debate:
        gain = debate.gain
        effect = "helped" if gain.low > 0 else "hurt" if gain.high < 0 else "no clear effect"
        rows["Debate"] = (
            f"{effect}: Spearman {debate.first:.2f} at first, {debate.final:.2f} after; "
            f"gain {_range(gain)}"
        )
    rows["Low confidence"] = (
        f"error {confidence.doubted_error:.2f} in the lowest fifth, {confidence.other_error:.2f} "
        f"in the rest; ratio {_range(confidence.ratio)}"
    )
    rows["For an editor"] = f"{confidence.to_editor:.0%} of verdicts"
    rows["Time"] = f"{cost.median_seconds:.2f} s a review, {cost.slowest_seconds:.2f} s at most"
    rows["Cost"] = f"unknown, for {cost.calls} calls"
    if cost.dollars is not None and cost.dollars_a_photo is not None:
        rows["Cost"] = (
            f"${cost.dollars_a_photo:.4f} a photo; ${cost.dollars:.2f} for all {cost.calls} calls"
        )
    return list(rows.items())


def _range(estimate: Estimate) -> str:
    return f"{estimate.value:.2f} ({estimate.low:.2f} to {estimate.high:.2f})"
