import click


@click.command()
def doctor() -> None:
    """Check every setting and service, with one small call to each model."""
    from venus_site.startup import load_site

    load_site()

    from venus_site.checkup import checkup

    healthy = True
    for result in checkup():
        mark = click.style("ok  ", fg="green") if result.ok else click.style("FAIL", fg="red")
        click.echo(f"{mark}  {result.subject}: {result.text}")
        healthy &= result.ok
    if not healthy:
        raise SystemExit(1)
