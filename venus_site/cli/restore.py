from pathlib import Path

import click


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def restore(file: Path) -> None:
    """Fill an empty site from a FILE that `venus backup` wrote, on any database and storage."""
    from venus_site.startup import open_site

    open_site()

    from venus_site.backups import backup_restore

    backup_restore(file)
    click.echo("Restored. Unfinished reviews go on when the site starts.", err=True)
