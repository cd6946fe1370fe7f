import click


@click.command()
def worker() -> None:
    """Work the queue of reviews, and serve no pages."""
    import asyncio
    import signal

    from venus_site.startup import open_site

    open_site()

    from venus_site.background import work_until

    async def work() -> None:
        stopping = asyncio.Event()
        loop = asyncio.get_running_loop()
        for stop_signal in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop_signal, lambda *_: loop.call_soon_threadsafe(stopping.set))
        click.echo("Working the queue. Press Ctrl+C to stop.", err=True)
        await work_until(stopping)

    asyncio.run(work())
