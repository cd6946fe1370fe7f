"""Standard error, shared by whatever reports progress."""

from functools import cached_property

from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, ProgressColumn, TimeRemainingColumn

errors = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)


def progress_bar(*columns: ProgressColumn) -> Progress:
    """It leaves no trace, and shows only on a terminal."""
    return Progress(
        *columns,
        console=errors,
        transient=True,
        redirect_stdout=False,
        disable=not errors.is_terminal,
    )


class DownloadBar:
    """The built-in judge's `on_progress`: a bar on a terminal, and one line in a log."""

    @cached_property
    def _progress(self) -> Progress:
        errors.print("Downloading the built-in judge's weights. This happens once.")
        progress = progress_bar(BarColumn(), DownloadColumn(), TimeRemainingColumn())
        progress.add_task("weights")
        progress.start()
        return progress

    def __call__(self, done: int, total: int) -> None:
        self._progress.update(self._progress.task_ids[0], completed=done, total=total)
        if done >= total:
            self._progress.stop()
