import click


@click.command()
def worker() -> None:
    """Work the queue of reviews, and serve no pages."""
    import asyncio

    from venus_site.config import load_config
    from venus_site.data_folder import queue_held
    from venus_site.startup import open_site

    open_site()

    from venus_site.background import run_until_signal

    def announce() -> None:
        click.echo("Working the queue. Press Ctrl+C to stop.", err=True)

    with queue_held(load_config()):
        asyncio.run(run_until_signal(work=True, on_ready=announce))
