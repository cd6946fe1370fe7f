"""A verdict for the terminal. All text goes in as `Text`, so none of it is read as markup."""

from collections.abc import Iterator, Sequence
from typing import Any

from rich.console import RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from venus.genres import GENRES
from venus.totals import DECISION_LABELS
from venus.verdict import Opinion, Verdict


def verdict_data(verdict: Verdict, files: Sequence[str]) -> dict[str, Any]:
    data = verdict.model_dump(mode="json")
    for place in data["ranking"] or ():
        place["file"] = files[place["index"]]
    names = {"file": None, "files": files} if verdict.group else {"file": files[0]}
    return names | data


def report(verdict: Verdict, files: Sequence[str]) -> Iterator[RenderableType]:
    genre = GENRES[verdict.genre]
    unsure = " (unsure: set --genre if this is wrong)" if verdict.genre_unsure else ""
    total = "" if verdict.total is None else f"{verdict.total:.1f} / 10   "
    for number, file in enumerate(files, 1):
        yield Text(f"Photo {number}: {file}" if verdict.group else file, "bold")
    yield Text.assemble((total, "bold cyan"), f"{genre.label}{unsure}")
    if verdict.house_score is not None:
        yield Text(f"House score {verdict.house_score:.1f}")
    yield Padding(_ranking(verdict, files) if verdict.ranking else _scores(verdict), (1, 2))
    if verdict.summary:
        yield Text(f"{verdict.summary}\n")
    yield Text(verdict.critique)
    notes = enumerate(verdict.photo_notes or (), 1)
    yield from _section("Each photo", [f"Photo {n}, {x.score:.1f}: {x.comment}" for n, x in notes])
    tried = [f"{f.text} Tried: {f.before} to {f.after}." for f in verdict.fixes if f.edit]
    yield from _section("Edits that help", tried)
    yield from _section("Next time", [fix.text for fix in verdict.fixes if not fix.edit])
    yield from _section(
        "The debate",
        [
            f"{genre.dimensions.get(a.target, a.target.replace('photo_', 'Photo '))}, "
            f"{a.proposed:.1f} to {a.final:.1f}, {a.decision.replace('_', ' ')}: {a.reason}"
            for a in verdict.arguments
        ],
    )
    yield from _section(
        "The panel", [_opinion(o) for o in verdict.panel.opinions] if verdict.panel else []
    )
    yield from _section(f"Confidence {verdict.confidence:.0%}", [d.text for d in verdict.doubts])
    yield Text(f"\nJudged by {verdict.judge} {_cost(verdict)}\n", "dim")


def _scores(verdict: Verdict) -> Table:
    table = Table.grid(padding=(0, 2))
    for key, score in verdict.dimensions.items():
        table.add_row(
            Text(GENRES[verdict.genre].dimensions[key]),
            f"{score:4.1f}",
            Text("━" * round(score * 2), "cyan"),
            Text("estimate" if key in verdict.estimates else "", "dim"),
        )
    return table


def _ranking(verdict: Verdict, files: Sequence[str]) -> Table:
    table = Table.grid(padding=(0, 2))
    for place in verdict.ranking or ():
        about = Text.assemble((files[place.index], "bold"), "\n", place.reason)
        if close := ", ".join(files[index] for index in place.too_close_to):
            about.append(f"\nToo close to call against {close}", "yellow")
        table.add_row(f"{place.rank}.", f"{place.score:4.1f}", about)
    return table


def _opinion(opinion: Opinion) -> str:
    who = f"Reviewer {opinion.letter} ({opinion.speciality})"
    if opinion.decision is None:
        return f"{who}: {', '.join(f'{score:.1f}' for score in opinion.scores.values())}"
    return (
        f"{who}: {opinion.total:.1f}. {DECISION_LABELS[opinion.decision]}. {opinion.reason}".strip()
    )


def _section(title: str, lines: Sequence[str]) -> Iterator[RenderableType]:
    if lines:
        table = Table.grid(padding=(0, 1))
        for line in lines:
            table.add_row("-", Text(line))
        yield Text(f"\n{title}", "bold")
        yield table


def _cost(verdict: Verdict) -> str:
    usage = verdict.usage
    text = f"in {usage.seconds:.1f} s"
    if usage.calls:
        price = "cost unknown" if usage.cost is None else f"about ${usage.cost:.4f}"
        text += f", {usage.input_tokens + usage.output_tokens:,} tokens, {price}"
    return text
