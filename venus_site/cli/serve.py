import os
from ipaddress import ip_address

import click


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="0.0.0.0 serves your network.")
@click.option("--port", default=8000, show_default=True, type=click.IntRange(0, 65535))
@click.option("--no-worker", is_flag=True, help="Leave the queue to `venus worker`s.")
def serve(host: str, port: int, no_worker: bool) -> None:
    """Run the site and work its queue of reviews."""
    from venus_site.config import load_config
    from venus_site.data_folder import remember_address, site_address
    from venus_site.startup import open_site

    config = load_config()
    if no_worker and not config.shared:
        raise click.UsageError("--no-worker needs VENUS_DATABASE_URL and VENUS_REDIS_URL.")
    try:
        interface = ip_address("127.0.0.1" if host == "localhost" else host)
    except ValueError:
        raise click.BadParameter(
            "give an IP address of this machine.", param_hint="--host"
        ) from None
    name = f"[{interface}]" if interface.version == 6 else str(interface)
    if not config.public_url and not config.allowed_hosts:
        # On a network we cannot know by which names and addresses others reach this machine.
        os.environ["VENUS_ALLOWED_HOSTS"] = name if interface.is_loopback else "*"
    open_site()

    from venus_site.accounts.services import link_create, owner_account
    from venus_site.server import run_server

    owner = owner_account()
    link = None if owner.has_usable_password() else link_create(user=owner)

    def announce(port: int) -> None:
        remember_address(
            config, f"http://{'127.0.0.1' if interface.is_unspecified else name}:{port}"
        )
        if link:
            click.echo(f"Open this link to sign in. It works once.\n{site_address(config)}{link}")
        else:
            click.echo(f"Venus is at {site_address(config)}/")
        if interface.is_unspecified and not config.public_url:
            click.echo("On another device, use this machine's address for 127.0.0.1.", err=True)
        click.echo(f"Data is kept in {config.data_dir}. Press Ctrl+C to stop.", err=True)

    run_server(host=str(interface), port=port, work=not no_worker, on_ready=announce)
