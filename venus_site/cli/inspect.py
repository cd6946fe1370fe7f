import json
from pathlib import Path
from typing import Any

import click

from venus.errors import UnreadablePhoto


@click.command()
@click.argument(
    "photos",
    metavar="PHOTO...",
    nargs=-1,
    required=True,
    type=click.Path(readable=False, path_type=Path),
)
@click.option("--json", "as_json", is_flag=True, help="Print each line as a JSON object.")
@click.option(
    "--preview",
    metavar="OUT.jpg",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the picture that jurors and visitors get: upright, sRGB, with no metadata.",
)
def inspect(photos: tuple[Path, ...], as_json: bool, preview: Path | None) -> None:
    """Show what Venus reads from photos or folders of them."""
    from venus.imaging import encode_jpeg, open_photo
    from venus.imaging.folders import photo_paths

    paths = photo_paths(photos)
    if preview:
        _check_preview(preview, paths)

    def describe(path: Path) -> dict[str, Any]:
        photo = open_photo(path)
        # Only decoding shows that a picture is whole, so it is done with no preview too.
        image = photo.display() if preview else photo.image(1)
        if preview:
            _write(preview, encode_jpeg(image))
        size = {"width": photo.width, "height": photo.height}
        return {"file": str(path), **size, **photo.metadata.model_dump(mode="json")}

    failed = False
    for path in paths:
        try:
            facts = describe(path)
        except UnreadablePhoto as error:
            click.echo(f"{click.format_filename(path)}: {error.message}", err=True)
            failed = True
        else:
            click.echo(json.dumps(facts) if as_json else _line(facts))
    if failed:
        raise SystemExit(1)


def _line(facts: dict[str, Any]) -> str:
    shown = facts | {"file": click.format_filename(facts["file"])}
    return " ".join(f"{k}={json.dumps(v, ensure_ascii=False)}" for k, v in shown.items())


def _check_preview(preview: Path, paths: list[Path]) -> None:
    if len(paths) > 1:
        raise click.UsageError(f"--preview takes one photo, and {len(paths)} were given.")
    if preview.exists() and paths[0].exists() and preview.samefile(paths[0]):
        raise click.UsageError("--preview would overwrite the photo itself. Name another file.")


def _write(path: Path, jpeg: bytes) -> None:
    try:
        path.write_bytes(jpeg)
    except OSError as error:
        raise click.ClickException(f"Cannot write {path}: {error.strerror}.") from error
