from pathlib import Path

import click


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--no-photos", is_flag=True, help="The database alone, if the photos stay in place.")
def backup(file: Path, no_photos: bool) -> None:
    """Write the site's accounts, reviews and photos to one tar FILE, even while it runs."""
    from venus_site.startup import open_site

    if file.exists():
        raise click.BadParameter("it exists already. Choose a new name.", param_hint="FILE")
    open_site()

    from venus_site.backups import backup_write

    missing = backup_write(file, with_photos=not no_photos)
    for key in missing:
        click.echo(f"Left out, since it is missing or was deleted meanwhile: {key}", err=True)
    click.echo(f"Wrote {file}. Keep it private: it holds the site's secret key.", err=True)
    if missing:
        raise SystemExit(1)
