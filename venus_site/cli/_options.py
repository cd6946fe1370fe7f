"""What several commands ask for in the same way."""

import os
from pathlib import Path

import click

depth_option = click.option(
    "--depth",
    type=click.Choice(["quick", "standard", "panel", "auto"]),
    default="standard",
    help="quick: one juror, for culling. panel: separate Reviewers. auto: deeper while in doubt.",
)
language_option = click.option(
    "--language",
    type=click.Choice(["en", "zh-hans"], case_sensitive=False),
    help="Of what the jury writes. By default, English.",
)


def check_output(path: Path, *, not_over: Path) -> None:
    """Before the work, so that none is done for a file that cannot be written."""
    name = click.format_filename(path)
    if path.is_dir():
        raise click.ClickException(f"{name} is a folder. Name a file to write.")
    if not (path.parent.is_dir() and os.access(path if path.exists() else path.parent, os.W_OK)):
        raise click.ClickException(f"{name} cannot be written. Check that its folder exists.")
    if path.exists() and not_over.exists() and path.samefile(not_over):
        raise click.ClickException(f"{name} holds your scores. Name another file to write.")
