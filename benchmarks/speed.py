"""A standard review against Venus Core's trace, both played on the paced scripted model.

python -m benchmarks.speed

Model time is simulated. This proves the flow's shape and our own overhead, not any critique.
"""

import asyncio
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image
from rich.console import Console
from rich.table import Table

from benchmarks import interfaces, peer
from benchmarks.interfaces import Run
from benchmarks.judge import QUALITY
from tests.model_server import ModelServer
from venus.testing import scripted_reply

PHOTO_BYTES = 12_000_000


@dataclass(frozen=True)
class Row:
    name: str
    theirs: float | None
    ours: float
    unit: str
    must: float | None = None
    """The least ratio of theirs to ours or, with no peer, the most that ours may be."""

    @property
    def met(self) -> bool:
        if self.must is None:
            return True
        return (
            self.ours < self.must if self.theirs is None else self.theirs / self.ours >= self.must
        )


def photos() -> Iterator[bytes]:
    """One portrait at 12 megapixels and about 12 MB, with new grain each time so none is cached."""
    source = Image.open(QUALITY / "sample" / "images" / "singer-with-score.jpg").convert("RGB")
    pixels = np.asarray(source.resize((3000, 4000)), np.int16)
    random = np.random.default_rng(0)
    while True:
        grainy = (pixels + random.integers(-3, 4, pixels.shape, np.int16)).clip(0, 255)
        file = BytesIO()
        Image.fromarray(grainy.astype(np.uint8)).save(file, "JPEG", quality=99, subsampling=0)
        yield file.getvalue()


def rows(theirs: Run, ours: dict[str, Run], *, binding: bool) -> Iterator[Row]:
    def row(name: str, run: Run, figure: Callable[[Run], float], unit: str, must: float) -> Row:
        return Row(name, figure(theirs), figure(run), unit, must if binding else None)

    for name, run in ours.items():
        yield row(f"Verdict: {name}", run, lambda r: r.seconds, "s", 2)
    page = ours["page"]
    yield row("First score on the page", page, lambda r: r.first_score, "s", 1.5)
    yield row("Tokens not from cache", page, lambda r: r.tokens - r.cached_tokens, "", 2)
    yield row("All tokens", page, lambda r: r.tokens, "", 1.001)
    yield row("Sent to the model", page, lambda r: r.model_bytes / 1e3, "KB", 25)
    yield row("Streamed to the browser", page, lambda r: r.streamed_bytes / 1e3, "KB", 5)
    yield Row(
        "Our own share, on the page", None, page.own_seconds * 1e3, "ms", 300 if binding else None
    )
    yield Row("Prose in the report", None, ours["library"].prose, f"tokens (peer {theirs.prose})")
    yield Row(
        "Prose short of the peer's", None, max(theirs.prose - ours["library"].prose, 0), "", 1
    )


def measure(*, cache: bool) -> Iterator[tuple[str, list[Row]]]:
    supply = photos()
    with (
        ModelServer(paced=True, cache=cache) as server,
        tempfile.TemporaryDirectory() as folder,
        interfaces.all_of(server, Path(folder)) as ways,
    ):
        # Once unmeasured: both sides' system prompts are then cached, and the processes warm.
        for way in ways.values():
            way(next(supply))
        asyncio.run(peer.replay(server, revision=False, photo_bytes=PHOTO_BYTES))
        for revision in (False, True):
            theirs = asyncio.run(peer.replay(server, revision=revision, photo_bytes=PHOTO_BYTES))
            server.reply = lambda call, serious=revision: scripted_reply(
                call.prompt, serious=serious
            )  # type: ignore[misc]
            ours = {name: way(next(supply)) for name, way in ways.items()}
            title = f"Cache {'on' if cache else 'off'}, {'with' if revision else 'no'} revision"
            yield title, list(rows(theirs, ours, binding=cache))


def main() -> None:
    met = True
    for cache in (True, False):
        for title, measured in measure(cache=cache):
            table = Table("", "Venus Core", "Venus", "Ratio", "Must", title=title, box=None)
            for row in measured:
                digits = 2 if row.unit == "s" else 0
                table.add_row(
                    row.name,
                    f"{row.theirs:,.{digits}f}" if row.theirs else "",
                    f"{row.ours:,.{digits}f} {row.unit}",
                    f"{row.theirs / row.ours:.2f}x" if row.theirs else "",
                    "" if row.must is None else "met" if row.met else "MISSED",
                )
                met &= row.met
            Console(width=100).print(table, "")
    sys.exit(not met)


if __name__ == "__main__":
    main()
