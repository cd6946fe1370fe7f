import click


@click.command()
@click.argument("email", required=False)
def login(email: str | None) -> None:
    """Print a link that signs in the owner, or EMAIL, once."""
    from venus_site.startup import open_site

    open_site()

    from django.conf import settings

    from venus_site.accounts.services import account_named, link_create, owner_account
    from venus_site.data_folder import site_address

    user = owner_account() if email is None else account_named(email)
    click.echo(site_address(settings.VENUS) + link_create(user=user))
