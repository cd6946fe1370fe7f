import asyncio
import logging
import threading
from concurrent.futures import Future
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from venus.case import Case
from venus.imaging.threads import PIXELS, on_pixels
from venus.jurors.builtin import weights as model
from venus.statements import Statement
from venus.tasks import (
    Advise,
    Arbitrate,
    Dispute,
    NameGenre,
    NotePhotos,
    Propose,
    Reconsider,
    Revise,
    S,
    Task,
    Write,
)
from venus.text import Phrase

if TYPE_CHECKING:
    from venus.imaging import Picture
    from venus.jurors.base import Attempt
    from venus.jurors.builtin.encoder import Encoder

logger = logging.getLogger(__name__)

VERSION = 2
"""Goes up when scores move, so that no stale verdict passes for current. A test pins some."""


class BuiltinJudge:
    """Fills any seat. Making one is cheap: the image model is loaded when it is first needed.

    `weights` is the folder of that model, by default in the user's cache. If it is not there and
    `download` is true, it is fetched once, and `on_progress` is called from another thread.
    """

    def __init__(
        self,
        weights: Path | None = None,
        *,
        download: bool = True,
        on_progress: model.Progress | None = None,
    ) -> None:
        self._folder = Path(weights).expanduser() if weights else model.cache_folder()
        self._download = download
        self._on_progress = on_progress
        self._encoder: Encoder | None = None
        self._warmed: Future[None] = Future()
        self._starting = threading.Lock()
        self._embedding = threading.Lock()

    @property
    def name(self) -> str:
        if self._sees:
            return Phrase("Built-in judge (SigLIP2 and measurements)")
        return Phrase("Built-in judge (measurements alone)")

    @property
    def fingerprint(self) -> str:
        """Equal for judges that give the same verdicts."""
        return f"builtin-{VERSION}-{'siglip2' if self._sees else 'measurements'}"

    @property
    def loaded(self) -> bool:
        return self._encoder is not None

    @property
    def _sees(self) -> bool:
        if self._warmed.done():
            return self.loaded
        return self._download or model.present(self._folder)

    async def warm(self) -> None:
        """Fetches and loads the image model, once. Without it, the judge goes on regardless."""
        with self._starting:
            if not (self._warmed.running() or self._warmed.done()):
                # A running future cannot be cancelled by one of its waiters, and a daemon thread
                # does not keep an interrupted program waiting for a download.
                self._warmed.set_running_or_notify_cancel()
                threading.Thread(target=self._load, name=PIXELS, daemon=True).start()
        await asyncio.wrap_future(self._warmed)

    async def embed(self, picture: "Picture") -> None:
        """Fills in `picture.embedding`, unless it is there or the image model is not."""
        if picture.embedding is None:
            await self.warm()
            await on_pixels(self._embed, picture)

    async def technical(self, picture: "Picture") -> float:
        """Technical quality alone, from 0 to 10."""
        from venus.jurors.builtin.scoring import technical

        await self.embed(picture)
        return technical(picture)

    async def answer(self, task: Task[S], case: Case, attempt: "Attempt") -> S:
        for picture in case.pictures:
            await self.embed(picture)
        return cast(S, await asyncio.to_thread(_answer, task, case))

    def _load(self) -> None:
        try:
            from venus.jurors.builtin.compact import kept_in

            original = partial(
                model.obtain, self._folder, download=self._download, on_progress=self._on_progress
            )
            tensors = kept_in(self._folder, original)
            from venus.jurors.builtin.encoder import Encoder

            self._encoder = Encoder(tensors)
        except Exception as error:
            # Doing without is expected where downloads are off, unless the folder holds a bad file.
            expected = not self._download and not model.present(self._folder)
            level = logging.INFO if expected else logging.WARNING
            logger.log(level, "The built-in judge runs on measurements alone: %s.", error)
        finally:
            self._warmed.set_result(None)

    def _embed(self, picture: "Picture") -> None:
        from PIL import Image

        # One at a time: a run uses every core, and a photo that two tasks want is embedded once.
        with self._embedding:
            if self._encoder and picture.embedding is None:
                picture.embedding = self._encoder.embed(Image.open(BytesIO(picture.jpeg)))


def _answer(task: Task[Any], case: Case) -> Statement:
    # Imported here because they need NumPy, which would slow the start of every command.
    from venus.jurors.builtin import debate, panel, report

    match task:
        case NameGenre():
            return debate.name_genre(case.pictures)
        case Propose(speciality="craft"):
            return panel.from_measurements(case, task.genre)
        case Propose(speciality=str()):
            return panel.from_embedding(case, task.genre)
        case Reconsider():
            return panel.reconsider(case, task)
        case Propose():
            return debate.propose(case, task.genre, alone=task.alone)
        case Dispute():
            return debate.dispute(case, task.genre, task.proposal)
        case Revise():
            return debate.revise(task.proposal, task.objection)
        case Arbitrate():
            return debate.arbitrate(task.proposal, task.objection, task.revision)
        case Write(topic="strengths"):
            return report.strengths(case, task.outcome)
        case Write(topic="weaknesses"):
            return report.weaknesses(case, task.outcome)
        case Write():
            return report.group(case, task.outcome)
        case Advise():
            return report.advise(case, task.outcome)
        case NotePhotos():
            return report.note_photos(case, task.outcome)
    raise TypeError(f"The built-in judge has no answer to {type(task).__name__}.")
