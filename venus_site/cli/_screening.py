"""`venus contest` at work: the site's own services, with a terminal in place of the pages."""

import asyncio
import hashlib
import os
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import click
from django.conf import settings
from filelock import FileLock, Timeout
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from contests import services
from contests.briefs import read_brief
from contests.conductor import TICK_SECONDS, conduct
from contests.estimate import estimate
from contests.exports import RANKED_COLUMNS, ranked_sheet, stars_zip
from contests.importing import folder_files, folder_import, read_entries, sheet_set
from contests.judging import COMMAND
from contests.models import Contest, Phase, Status
from contests.ranking import standings, with_entries
from contests.selectors import tally
from evaluations.database import in_database
from venus.brief import Brief
from venus.errors import Refused
from venus.sheets import Row, read_sheet
from venus.text import Phrase
from venus_site.accounts.services import owner_account
from venus_site.terminal import errors, progress_bar


@dataclass
class Screening:
    folder: Path
    entries: Path | None
    brief: Path | None
    out: Path
    shortlist: int | None
    cap: float | None
    xmp: Path | None
    xmp_for: str
    language: str | None

    def run(self) -> bool:
        """Whether every file was there, and could be read and ranked."""
        self._check_outputs()
        rows = read_entries(self.entries) if self.entries else []
        brief = read_brief(self.brief) if self.brief else ""
        files = folder_files(self.folder, rows)
        folder = self.folder.resolve()
        source = hashlib.sha256(os.fsencode(folder)).hexdigest()
        try:
            held = FileLock(settings.VENUS.data_dir / f"contest-{source}.lock").acquire(timeout=0)
        except Timeout:
            raise Refused(Phrase("Another “venus contest” is at work on this folder.")) from None
        with held:
            owner = owner_account()
            contest = Contest.objects.filter(source=source).first() or services.contest_create(
                by=owner, name=click.format_filename(folder.name)[:200], source=source
            )
            contest.language = self.language or contest.language
            contest.save(update_fields=["language"])
            if contest.is_closed:
                errors.print("The results were finalized on the site, and are written as they are.")
            else:
                self._take_in(contest, files, rows, brief)
                self._judge(contest)
            self._write(contest)
        return _report(contest)

    def _check_outputs(self) -> None:
        """Before any work. All that may be replaced is an earlier ranking."""
        for path in filter(None, [self.out, self.xmp]):
            if not os.access(path.absolute().parent, os.W_OK):
                raise Refused(Phrase("Nothing can be written in {path}.", path=str(path.parent)))
        given = [path.resolve() for path in (self.entries, self.brief, self.xmp) if path]
        if self.out.resolve() in given or not _may_replace(self.out):
            raise _in_the_way(self.out)
        if self.xmp and self.xmp.exists():
            raise _in_the_way(self.xmp)

    def _take_in(
        self, contest: Contest, files: dict[str, Path], rows: list[Row], brief: Brief | str
    ) -> None:
        owner = contest.organizer
        services.contest_pause(contest=contest, by=owner)
        services.brief_adopt(contest=contest, given=brief, by=owner)
        _describe(contest.brief)
        given = {"cap": self.cap, "shortlist": self.shortlist}
        services.contest_configure(
            contest=contest, by=owner, **{k: v for k, v in given.items() if v is not None}
        )
        sheet_set(contest=contest, rows=rows, by=owner)
        errors.print(f"Files to read: {len(files):,}.")
        with _progress() as progress:
            for _ in progress.track(folder_import(contest=contest, files=files), total=len(files)):
                pass

    def _judge(self, contest: Contest) -> None:
        # Not before the files are read: photos are then embedded while other reviews go on.
        asyncio.run(settings.VENUS_ENGINE.builtin.warm())
        services.contest_start(contest=contest, by=contest.organizer, by_command=True)
        ahead = estimate(contest)
        cost = "at an unknown price" if ahead.cost is None else f"for about ${ahead.cost:,.2f}"
        if ahead.cost == 0:
            cost = "at no cost"
        if ahead.entries:
            errors.print(f"Entries to judge: {ahead.entries:,}, in {ahead.minutes} min, {cost}.")
        asyncio.run(_conduct(contest))
        if contest.phase != Phase.SCREENED:
            message = Phrase(
                "{why} Judged so far: {judged:,} of {all:,}. Run this again to go on.",
                why=contest.notice or Phrase("The judging was stopped on the site."),
                judged=(counts := tally(contest)).judged,
                all=counts.admitted,
            )
            raise Refused(message)

    def _write(self, contest: Contest) -> None:
        try:
            self.out.write_bytes(ranked_sheet(contest, language=contest.language))
            if self.xmp:
                with self.xmp.open("xb") as file:
                    for problem in stars_zip(
                        contest,
                        file,
                        program="lightroom" if self.xmp_for == "lightroom" else "darktable",
                        language=contest.language,
                    ):
                        errors.print(f"No stars for {problem}")
        except OSError as error:
            message = Phrase(
                "The results could not be written: {cause}. They are kept, so run this again.",
                cause=str(error),
            )
            raise Refused(message) from error


async def _conduct(contest: Contest) -> None:
    async def show(progress: Progress) -> None:
        bar = progress.add_task("judging")
        while True:
            counts = await in_database(partial(tally, contest))
            progress.update(bar, completed=counts.judged, total=counts.admitted)
            await asyncio.sleep(1)

    with _progress() as progress:
        showing = asyncio.create_task(show(progress))
        try:
            # A server that was judging it finishes the reviews it has begun, and lets go.
            while not await conduct(contest, holder=COMMAND):  # noqa: ASYNC110
                await asyncio.sleep(TICK_SECONDS)
        finally:
            showing.cancel()


def _progress() -> Progress:
    return progress_bar(BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())


def _may_replace(path: Path) -> bool:
    if not path.is_file() or not path.stat().st_size:
        return True
    try:
        read_sheet(path, required=RANKED_COLUMNS)
    except Refused:
        return False
    return True


def _in_the_way(path: Path) -> Refused:
    return Refused(
        Phrase("{path} is a file of yours, so it is not replaced. Name another.", path=str(path))
    )


def _describe(brief: Brief) -> None:
    criteria = ", ".join(f"{criterion.name} ({criterion.weight})" for criterion in brief.criteria)
    rules = ", ".join(f"{name} = {value}" for name, value in brief.rules if value is not None)
    errors.print(f"Brief {brief.version}. Criteria: {criteria}. Rules: {rules or 'none'}.")
    for point in brief.open_points:
        errors.print(f"  {point}")
    unseen = [criterion.name for criterion in brief.criteria if criterion.basis == "content"]
    if unseen and not settings.VENUS_ENGINE.uses_models:
        errors.print(f"  Left to people: {', '.join(unseen)}.")


def _report(contest: Contest) -> bool:
    everyone = standings(contest)
    # A judged entry has no rank if the model failed on it.
    amiss = (Status.UNREADABLE, Status.MISSING, Status.JUDGED)
    bad = [each for each in everyone if each.rank is None and each.entry.status in amiss]
    for standing, entry in with_entries(bad):
        errors.print(f"{entry.file or '(no file)'}: {standing.reason(entry)}")
    counts = tally(contest)
    parts = [f"{n:,} {status}" for status, n in counts.counts.items() if status != Status.PENDING]
    click.echo(f"{counts.received:,} received: {', '.join(parts)}.")
    click.echo(
        f"{sum(standing.shortlisted for standing in everyone):,} shortlisted, "
        f"{sum(standing.needs_editor for standing in everyone):,} for an editor to look at."
    )
    return not bad
