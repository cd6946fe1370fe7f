import click


@click.command()
@click.argument("email")
@click.option("--editor", is_flag=True, help="They may decide the reviews in the editors' queue.")
def invite(email: str, editor: bool) -> None:
    """Make an account for EMAIL, and print a link that signs them in once."""
    from venus_site.startup import open_site

    open_site()

    from django.conf import settings

    from venus_site.accounts.services import account_invite
    from venus_site.data_folder import site_address

    click.echo(site_address(settings.VENUS) + account_invite(email=email, editor=editor))
