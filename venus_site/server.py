"""Uvicorn, with the worker on its event loop."""

import asyncio
import os
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import uvicorn
from django.conf import settings

from venus.errors import Misconfigured
from venus.text import Phrase
from venus_site.asgi import application
from venus_site.background import run_until_signal
from venus_site.data_folder import queue_held
from venus_site.sqlite.base import connections_reused

BACKLOG = 2048
IDLE_SECONDS = 75
"""Longer than proxies keep an idle connection, so that none is closed as they take it up."""


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """They are the worker's, since pages are served until its reviews have ended."""
        yield

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """What is open by now waits for a review that will not end here."""
        for connection in list(self.server_state.connections):
            connection.transport.close()
        await super().shutdown(sockets)


def run_server(*, host: str, port: int, work: bool, on_ready: Callable[[int], None]) -> None:
    """Serves until a signal comes, and until its reviews have ended. `on_ready` gets the port."""
    config = uvicorn.Config(
        application,
        backlog=BACKLOG,
        lifespan="off",
        log_config=None,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=1,
        timeout_keep_alive=IDLE_SECONDS,
        # A page's socket only watches, and its fragments are too small to be worth compressing.
        ws_max_size=4096,
        ws_per_message_deflate=False,
    )
    config.load()

    async def serve() -> None:
        server, serving = _Server(config), list[asyncio.Task[None]]()

        def ready() -> None:
            # Until the queue was open, requests waited in the backlog.
            serving.append(asyncio.create_task(server.serve([listener])))
            on_ready(listener.getsockname()[1])

        await run_until_signal(work=work, on_ready=ready)
        server.should_exit = True
        await asyncio.gather(*serving)

    with (
        _listen(host, port) as listener,
        queue_held(settings.VENUS),
        connections_reused(),
        asyncio.Runner(loop_factory=config.get_loop_factory()) as runner,
    ):
        runner.run(serve())


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server(
            (host, port), family=family, backlog=BACKLOG, dualstack_ipv6=host == "::"
        )
    except OSError as error:
        message = Phrase(
            "Venus cannot listen on {host}, port {port}: {reason}. "
            "Choose another with --host or --port.",
            host=host,
            port=port,
            reason=os.strerror(error.errno or 0),
        )
        raise Misconfigured(message) from error
