"""`venus review` at work: several photos at once, results in order, progress on a terminal."""

import asyncio
import json
from collections import deque
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
from rich.console import Console, Group
from rich.progress import BarColumn, SpinnerColumn, TaskProgressColumn, TextColumn

from venus.case import Case, check_request
from venus.errors import UnreadablePhoto
from venus.events import Event, StageStarted
from venus.genres import genre_named
from venus.imaging import Picture
from venus.imaging.folders import photo_paths
from venus.imaging.picture import prepare_async
from venus.learning import Taste
from venus.verdict import Verdict
from venus_site.cli._report import Report, verdict_data
from venus_site.config import load_config
from venus_site.jury import build_engine
from venus_site.terminal import errors, progress_bar

REVIEWS_AT_ONCE = 6

_STAGES = {
    "genre": "Finding the genre",
    "proposal": "The Proposer is scoring",
    "challenge": "The Critic is checking",
    "revision": "The Proposer is answering",
    "ruling": "The Arbiter is ruling",
    "report": "Writing the report",
}


def review_files(arguments: Sequence[Path], *, as_json: bool, **options: Any) -> bool:
    """Whether every file could be reviewed."""
    paths = photo_paths(arguments)
    options["genre"] = options["genre"] and genre_named(options["genre"]).key
    options["taste"] = options["taste"] and Taste.load(options["taste"])
    options["language"] = options["language"] or "en"
    batches = [paths] if options["group"] else [[path] for path in paths]
    check_request(
        photos=len(batches[0]),
        genre=options["genre"],
        group=options["group"],
        note=options["note"],
        language=options["language"],
    )
    return asyncio.run(_Run(batches, options, as_json).all())


class _Run:
    def __init__(self, batches: list[list[Path]], options: dict[str, Any], as_json: bool) -> None:
        self.batches, self.options, self.as_json = batches, options, as_json
        self.engine = build_engine(load_config())
        self.out = Console(highlight=False)
        self.out.width = min(self.out.width, 100)
        stage = TextColumn("{task.description}", markup=False)
        self.progress = progress_bar(SpinnerColumn(), stage, BarColumn(), TaskProgressColumn())
        self.bar = self.progress.add_task("Starting", total=len(batches) if batches[1:] else None)

    async def all(self) -> bool:
        waiting = deque(self.batches)
        running: deque[tuple[list[Path], asyncio.Task[Verdict | None]]] = deque()
        whole = True
        warming = asyncio.create_task(self.engine.warm())
        with self.progress:
            try:
                while waiting or running:
                    while waiting and len(running) < REVIEWS_AT_ONCE:
                        batch = waiting.popleft()
                        running.append((batch, asyncio.create_task(self._review(batch))))
                    batch, task = running.popleft()
                    if verdict := await task:
                        self._show(verdict, [click.format_filename(path) for path in batch])
                    whole &= verdict is not None
                    self.progress.advance(self.bar)
            finally:
                tasks = [warming, *(task for _, task in running)]
                for unfinished in tasks:
                    unfinished.cancel()
                await asyncio.gather(*tasks, return_exceptions=True)
        return whole

    async def _review(self, batch: list[Path]) -> Verdict | None:
        read = await asyncio.gather(*map(self._prepare, batch))
        pictures = tuple(picture for picture in read if picture)
        if len(pictures) < len(batch):
            return None
        case = Case(pictures=pictures, **self.options)
        verdict = await self.engine.judge(case, on_event=self._on_event)
        if case.depth == "quick":
            return verdict
        tried = await self.engine.try_fixes(case, verdict)
        return verdict.model_copy(update={"fixes": tried + verdict.fixes})

    async def _prepare(self, path: Path) -> Picture | None:
        try:
            return await prepare_async(path)
        except UnreadablePhoto as error:
            errors.print(f"{click.format_filename(path)}: {error.message}")
            return None

    def _show(self, verdict: Verdict, files: list[str]) -> None:
        if verdict.degraded:
            causes = dict.fromkeys(i.message for i in verdict.incidents if i.then != "retry")
            errors.print(f"{', '.join(files)}: degraded to the built-in judge. {' '.join(causes)}")
        if self.options["taste"] and verdict.house_score is None:
            errors.print(
                f"{', '.join(files)}: no house score. A taste needs one photo, and the image model."
            )
        # The bar would overwrite a report that shares its terminal.
        self.progress.stop()
        language = self.options["language"]
        if self.as_json:
            click.echo(json.dumps(verdict_data(verdict, files, language)))
        else:
            self.out.print(Group(*Report(verdict, files, language).parts()))
        self.progress.start()

    def _on_event(self, event: Event) -> None:
        if isinstance(event, StageStarted):
            stage = (
                _STAGES.get(event.slot.stage, "Reviewing")
                if len(self.batches) == 1
                else "Reviewing"
            )
            self.progress.update(self.bar, description=stage)
