import os
from typing import Any

import django
from channels.routing import ProtocolTypeRouter, URLRouter
from channels.security.websocket import WebsocketDenier
from django.conf import settings
from django.http.request import split_domain_port, validate_host
from django.urls import re_path

from venus_site.handler import Handler

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "venus_site.settings")
django.setup(set_prefix=False)
pages = Handler()

# These import models, so they come after Django is set up.
from channels.auth import AuthMiddlewareStack  # noqa: E402

from evaluations.routing import websocket_urlpatterns  # noqa: E402

deny: Any = WebsocketDenier.as_asgi()
sockets: Any = AuthMiddlewareStack(URLRouter([*websocket_urlpatterns, re_path("", deny)]))


async def same_origin_sockets(scope: Any, receive: Any, send: Any) -> None:
    """Browsers send our cookies with a socket that any page opens, so only ours may open one.

    Channels' own validator would let in pages on other ports of an allowed host.
    """
    headers = {name: value.decode("latin-1") for name, value in scope["headers"]}
    host, origin = headers.get(b"host", ""), headers.get(b"origin")
    ours = origin in (None, f"http://{host}", f"https://{host}", *settings.CSRF_TRUSTED_ORIGINS)
    allowed = ours and validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)
    await (sockets if allowed else deny)(scope, receive, send)


application = ProtocolTypeRouter({"http": pages, "websocket": same_origin_sockets})
