from pathlib import Path
from typing import Any

import click

from venus_site.cli._options import depth_option, language_option


@click.command()
@click.argument("photos", metavar="PHOTO...", nargs=-1, required=True, type=Path)
@click.option("--genre", metavar="G", help="Judge under this genre, rather than have it found.")
@depth_option
@click.option(
    "--group",
    type=click.Choice(["joint", "compare"]),
    help="Judge 2 to 10 photos as one series, or rank them.",
)
@click.option("--photo-notes", is_flag=True, help="In a group, also comment on each photo.")
@click.option("--note", metavar="TEXT", default="", help="What you intended. Models read it.")
@click.option(
    "--taste", metavar="FILE", type=Path, help="Add a house score, from `venus calibrate`."
)
@language_option
@click.option("--json", "as_json", is_flag=True, help="One line for each photo, or for the group.")
def review(photos: tuple[Path, ...], as_json: bool, **options: Any) -> None:
    """Review photos, or folders of them, with no server."""
    from venus_site.cli._reviewing import review_files

    if not review_files(photos, as_json=as_json, **options):
        raise SystemExit(1)
