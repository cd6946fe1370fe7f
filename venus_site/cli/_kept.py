"""Many reviews, each kept on disk turn by turn, so that a second run pays for nothing twice."""

import asyncio
import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import TypeAdapter, ValidationError

from venus.case import Case
from venus.errors import Refused, UnreadablePhoto
from venus.imaging.picture import prepare_async
from venus.imaging.threads import DECODES_AT_ONCE
from venus.learning.evidence import Evidence, Reading
from venus.record import Record
from venus.text import Phrase
from venus.transcript import Incident, Transcript, Turn
from venus.verdict import Verdict
from venus_site.cli._reviewing import REVIEWS_AT_ONCE
from venus_site.cli._scores import Scored
from venus_site.config import load_config
from venus_site.data_folder import open_data_folder
from venus_site.jury import build_engine
from venus_site.terminal import errors, progress_bar

GIVE_UP_AFTER = 10
"""Reviews in a row that a model failed."""


@dataclass(frozen=True)
class Job:
    """One photo, or two to compare. Each `run` of the same photos is judged anew."""

    photos: tuple[Scored, ...]
    run: int = 0


class Finished(Record):
    builtin: str
    verdict: Verdict
    reading: Reading | None
    embedding: list[float] | None

    @property
    def evidence(self) -> Evidence:
        assert self.reading
        embedding = np.array(self.embedding, np.float32) if self.embedding else None
        return Evidence(self.reading, embedding)


_LINE: TypeAdapter[Turn | Incident | Finished] = TypeAdapter(Turn | Incident | Finished)


class KeptTranscript(Transcript):
    """A file of JSON lines: the entries, and at last the verdict."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.finished: Finished | None = None
        super().__init__()
        for line in path.read_bytes().splitlines() if path.exists() else ():
            # A run that was killed may have left half a line.
            with suppress(ValidationError):
                record = _LINE.validate_json(line)
                if isinstance(record, Finished):
                    self.finished = record
                elif not (isinstance(record, Turn) and record.degraded):
                    self.entries.append(record)

    async def append(self, entry: Turn | Incident) -> None:
        self.keep(entry)
        await super().append(entry)

    def keep(self, record: Record) -> None:
        with self._path.open("a", encoding="ascii") as file:
            file.write(f"\n{json.dumps(record.stored())}")


class KeptReviews:
    """`options` are fields of `Case`."""

    def __init__(self, **options: Any) -> None:
        config = load_config()
        self.engine, self._options = build_engine(config), options
        open_data_folder(config.data_dir)
        self._folder = config.data_dir / "bench"
        self._folder.mkdir(exist_ok=True)
        self._failures = self._reused = 0

    def run(self, jobs: Sequence[Job]) -> dict[Job, Finished]:
        """Without those that failed, which are named on standard error."""
        try:
            finished = asyncio.run(self._all(jobs))
        except ExceptionGroup as group:
            raise group.exceptions[0] from None
        if self._reused:
            errors.print(f"{self._reused} of {len(jobs)} reviews were kept from an earlier run.")
        return {job: finished[job] for job in jobs if job in finished}

    async def _all(self, jobs: Sequence[Job]) -> dict[Job, Finished]:
        # First, since the fingerprint says whether the image model could be loaded.
        await self.engine.warm()
        waiting, finished = iter(jobs), {}
        progress = progress_bar()
        bar = progress.add_task("Reviewing", total=len(jobs))

        async def work() -> None:
            for job in waiting:
                if result := await self._one(job):
                    finished[job] = result
                progress.advance(bar)

        # The built-in judge keeps the cores busy, so more at once would only make each look slow.
        at_once = REVIEWS_AT_ONCE if self.engine.uses_models else DECODES_AT_ONCE
        with progress:
            async with asyncio.TaskGroup() as group:
                for _ in range(at_once):
                    group.create_task(work())
        return finished

    def _key(self, job: Job) -> str:
        asked = [self.engine.fingerprint, self._options, [p.sha256 for p in job.photos], job.run]
        return hashlib.sha256(json.dumps(asked, sort_keys=True).encode()).hexdigest()

    async def _one(self, job: Job) -> Finished | None:
        transcript = KeptTranscript(self._folder / f"{self._key(job)}.jsonl")
        # Even among models, the built-in judge gives `technical` and the embedding.
        builtin = self.engine.builtin.fingerprint
        if transcript.finished and transcript.finished.builtin == builtin:
            self._reused += 1
            return transcript.finished
        names = ", ".join(photo.name for photo in job.photos)
        try:
            pictures = tuple([await prepare_async(photo.path) for photo in job.photos])
        except UnreadablePhoto as error:
            errors.print(f"{names}: {error.message}")
            return None
        group = "compare" if pictures[1:] else None
        case = Case(pictures=pictures, group=group, **self._options)  # type: ignore[arg-type]
        verdict = await self.engine.judge(case, transcript=transcript)
        if verdict.degraded:
            self._failed(names, verdict)
            return None
        self._failures = 0
        embedding = None if group else pictures[0].embedding
        finished = Finished(
            builtin=builtin,
            verdict=verdict,
            reading=None if group else Reading.of(pictures[0].measurements, verdict),
            embedding=None if embedding is None else embedding.tolist(),
        )
        transcript.keep(finished)
        return finished

    def _failed(self, names: str, verdict: Verdict) -> None:
        """The built-in judge's stand-in verdict must not pass for the model's."""
        cause = verdict.incidents[-1].message
        errors.print(f"{names}: left out, since the model failed. {cause}")
        self._failures += 1
        if self._failures >= GIVE_UP_AFTER:
            raise Refused(
                Phrase("The model keeps failing. Run this again later to go on from here.")
            )
