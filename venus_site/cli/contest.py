from pathlib import Path
from typing import Any

import click

from venus_site.cli._options import language_option

_INPUT = click.Path(exists=True, dir_okay=False, path_type=Path)
_OUTPUT = click.Path(dir_okay=False, writable=True, path_type=Path)


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--entries", type=_INPUT, metavar="CSV", help="Columns: file, title, entrant, category."
)
@click.option("--brief", type=_INPUT, help="The call in plain words, or the form as TOML or JSON.")
@click.option(
    "--out", type=_OUTPUT, required=True, metavar="RANKED.csv", help="Where the ranking goes."
)
@click.option(
    "--shortlist",
    type=click.IntRange(1, 20_000),
    help="Places in each category.  [default: a tenth, at least 3]",
)
@click.option("--cap", type=click.FloatRange(0, 1e9), help="The most dollars to spend on models.")
@click.option("--xmp", type=_OUTPUT, metavar="NEW.zip", help="Also write the stars, as XMP.")
@click.option(
    "--xmp-for",
    type=click.Choice(["lightroom", "darktable", "digikam"], case_sensitive=False),
    default="lightroom",
    show_default=True,
    help="The program that will read them.",
)
@language_option
def contest(**options: Any) -> None:
    """Screen the contest entries in FOLDER. Run again, it goes on where it stopped."""
    from venus_site.startup import open_site

    open_site()

    from venus_site.cli._screening import Screening

    if not Screening(**options).run():
        raise SystemExit(1)
