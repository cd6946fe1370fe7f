import click


@click.command()
def token() -> None:
    """Print a new API token for the owner."""
    from venus_site.startup import open_site

    open_site()

    from venus_site.accounts.services import owner_account, token_create

    click.echo(token_create(user=owner_account()))
