"""A verdict for the terminal. All text goes in as `Text`, so none of it is read as markup."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from rich.console import RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from venus.case import target_name
from venus.genres import GENRES
from venus.text import Phrase, joined, say
from venus.totals import DECISION_LABELS
from venus.verdict import Argument, Opinion, Verdict


def verdict_data(verdict: Verdict, files: Sequence[str], language: str) -> dict[str, Any]:
    data = verdict.model_dump(mode="json", context={"language": language})
    for place in data["ranking"] or ():
        place["file"] = files[place["index"]]
    names = {"file": None, "files": files} if verdict.group else {"file": files[0]}
    return names | data


@dataclass(frozen=True)
class Report:
    verdict: Verdict
    files: Sequence[str]
    language: str

    def parts(self) -> Iterator[RenderableType]:
        verdict = self.verdict
        for number, file in enumerate(self.files, 1):
            yield self._text(_about(number, file) if verdict.group else file, "bold")
        genre = GENRES[verdict.genre].label
        if verdict.genre_unsure:
            genre = Phrase("{genre} (unsure: set --genre if this is wrong)", genre=genre)
        total = "" if verdict.total is None else f"{verdict.total:.1f} / 10   "
        yield Text.assemble((total, "bold cyan"), self._text(genre))
        if verdict.house_score is not None:
            yield self._text(Phrase("House score {score:.1f}", score=verdict.house_score))
        yield Padding(self._ranking() if verdict.ranking else self._scores(), (1, 2))
        yield self._text(joined(verdict.summary or "", verdict.critique, separator="\n\n"))

        notes = (
            _about(number, joined(f"{note.score:.1f}.", note.comment))
            for number, note in enumerate(verdict.photo_notes or (), 1)
        )
        tried = (
            joined(
                fix.text, Phrase("Tried: {before} to {after}.", before=fix.before, after=fix.after)
            )
            for fix in verdict.fixes
            if fix.before is not None and fix.after is not None
        )
        opinions = verdict.panel.opinions if verdict.panel else []
        confidence = Phrase("Confidence {share:.0%}", share=verdict.confidence)
        yield from self._section(Phrase("Each photo"), notes)
        yield from self._section(Phrase("Edits that help"), tried)
        yield from self._section(Phrase("Next time"), (f.text for f in verdict.fixes if not f.edit))
        yield from self._section(Phrase("The debate"), map(self._argument, verdict.arguments))
        yield from self._section(Phrase("The panel"), map(_opinion, opinions))
        yield from self._section(confidence, (doubt.text for doubt in verdict.doubts))
        yield Padding(self._text(_credit(verdict), "dim"), (1, 0), expand=False)

    def _text(self, text: str, style: str = "") -> Text:
        return Text(say(text, self.language), style)

    def _scores(self) -> Table:
        table, verdict = Table.grid(padding=(0, 2)), self.verdict
        for key, score in verdict.dimensions.items():
            table.add_row(
                self._text(GENRES[verdict.genre].dimensions[key]),
                f"{score:4.1f}",
                Text("━" * round(score * 2), "cyan"),
                self._text(Phrase("estimate") if key in verdict.estimates else "", "dim"),
            )
        return table

    def _ranking(self) -> Table:
        table = Table.grid(padding=(0, 2))
        for place in self.verdict.ranking or ():
            lines = [Text(self.files[place.index], "bold"), self._text(place.reason)]
            if close := ", ".join(self.files[index] for index in place.too_close_to):
                warning = Phrase("Too close to call against {files}", files=close)
                lines.append(self._text(warning, "yellow"))
            table.add_row(f"{place.rank}.", f"{place.score:4.1f}", Text("\n").join(lines))
        return table

    def _argument(self, argument: Argument) -> str:
        return Phrase(
            "{target}, {proposed:.1f} to {final:.1f}: {reason}",
            target=target_name(self.verdict.genre, argument.target),
            proposed=argument.proposed,
            final=argument.final,
            reason=argument.reason,
        )

    def _section(self, title: str, lines: Iterable[str]) -> Iterator[RenderableType]:
        table = Table.grid(padding=(0, 1))
        for line in lines:
            table.add_row("-", self._text(line))
        if table.rows:
            yield Text("\n") + self._text(title, "bold")
            yield table


def _about(number: int, text: str) -> str:
    return Phrase("Photo {number}: {text}", number=number, text=text)


def _opinion(opinion: Opinion) -> str:
    who = Phrase("Reviewer {letter}:", letter=opinion.letter)
    if opinion.decision is None:
        return joined(who, ", ".join(f"{score:.1f}" for score in opinion.scores.values()))
    decision = Phrase("{text}.", text=DECISION_LABELS[opinion.decision])
    return joined(who, f"{opinion.total:.1f}.", decision, opinion.reason)


def _credit(verdict: Verdict) -> str:
    usage = verdict.usage
    parts = [
        Phrase("Judged by {judge} in {seconds:.1f} s", judge=verdict.judge, seconds=usage.seconds)
    ]
    if usage.calls:
        parts.append(Phrase("{count:,} tokens", count=usage.input_tokens + usage.output_tokens))
        unknown = Phrase("cost unknown")
        parts.append(
            unknown if usage.cost is None else Phrase("about ${cost:.4f}", cost=usage.cost)
        )
    return joined(*parts, separator=", ")
