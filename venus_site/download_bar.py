import sys

import click

WIDTH = 20


class DownloadBar:
    """Shows the weights' download on standard error, without taking over the terminal.

    A server logs while it downloads, and its log may be a file: there each tenth gets a line.
    """

    _shown = -1

    def __call__(self, done: int, total: int) -> None:
        terminal = sys.stderr.isatty()
        step = done * (100 if terminal else 10) // total
        if step == self._shown:
            return
        self._shown = step
        bar = ("#" * (done * WIDTH // total)).ljust(WIDTH, "-")
        line = f"Downloading the built-in judge [{bar}] {done / 1e6:.0f} of {total / 1e6:.0f} MB"
        click.echo(line + ("\r" if terminal and done < total else "\n"), nl=False, err=True)
