"""Health, readiness and metrics, and the record of each request.

It is the first middleware: probes come by IP address over plain http, so they must be answered
before the host is checked or the request is sent on to https.
"""

import logging
import threading
import time
from collections.abc import Awaitable, Callable

import redis
from asgiref.sync import sync_to_async
from django.conf import settings
from django.db import Error
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.utils.crypto import constant_time_compare
from django.utils.decorators import async_only_middleware
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from venus_site.metrics import REGISTRY, REQUESTS
from venus_site.startup import database_ping

logger = logging.getLogger(__name__)

Handler = Callable[[HttpRequest], Awaitable[HttpResponseBase]]

TIMEOUT = 2
stopping = threading.Event()
unanswered: set[HttpRequest] = set()


def redis_ping() -> None:
    url = str(settings.VENUS.redis_url)
    with redis.Redis.from_url(url, socket_timeout=TIMEOUT, socket_connect_timeout=TIMEOUT) as ask:
        ask.ping()


def _health(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"alive": True})


def _readiness(request: HttpRequest) -> HttpResponse:
    """Not the bucket or a model: most pages work without them."""
    checks = {"serving": not stopping.is_set(), "database": _answers(database_ping)}
    if settings.VENUS.redis_url:
        checks["redis"] = _answers(redis_ping)
    return JsonResponse(checks, status=200 if all(checks.values()) else 503)


def _answers(ping: Callable[[], None]) -> bool:
    try:
        ping()
    except (Error, redis.RedisError):
        return False
    return True


def _metrics(request: HttpRequest) -> HttpResponse:
    token = settings.VENUS.metrics_token
    if token is None:
        return HttpResponse(status=404)
    given = request.headers.get("Authorization", "")
    if not constant_time_compare(given, f"Bearer {token.get_secret_value()}"):
        return HttpResponse(status=401, headers={"WWW-Authenticate": "Bearer"})
    return HttpResponse(generate_latest(REGISTRY), content_type=CONTENT_TYPE_PLAIN_0_0_4)


PROBES = {"/healthz": _health, "/readyz": _readiness, "/metrics": _metrics}


@async_only_middleware
def monitoring(get_response: Handler) -> Handler:
    async def answer(request: HttpRequest) -> HttpResponseBase:
        if probe := PROBES.get(request.path.removesuffix("/")):
            probed = await sync_to_async(probe)(request)
            probed["Cache-Control"] = "no-store"
            return probed
        began = time.monotonic()
        unanswered.add(request)
        try:
            response = await get_response(request)
        finally:
            unanswered.remove(request)
        seconds = time.monotonic() - began
        # The route's name and never the path, which may be a secret link.
        route = request.resolver_match.view_name if request.resolver_match else ""
        status = response.status_code
        REQUESTS.labels(route, f"{status // 100}xx").observe(seconds)
        fields = {"method": request.method, "route": route, "status": status}
        logger.info("A request.", extra={"fields": fields | {"seconds": round(seconds, 3)}})
        return response

    return answer
