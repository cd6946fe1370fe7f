from typing import Any

from channels.db import database_sync_to_async
from django.contrib.auth import authenticate
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import path, re_path
from django.views.decorators.csrf import csrf_exempt
from django.views.generic import RedirectView
from ninja import Swagger
from ninja.errors import HttpError, ValidationError
from ninja.security import HttpBearer

from evaluations.api import reviews
from evaluations.api.core import routes
from evaluations.api.errors import STATUSES, Failure, problem_of
from evaluations.api.openapi import Api
from evaluations.api.wire import json_response


class Token(HttpBearer):
    """Runs before a body is read. A session never counts, so there is no request to forge."""

    async def authenticate(self, request: HttpRequest, token: str) -> Any:
        # It closes its connection, which a stream would otherwise hold to its end.
        return await database_sync_to_async(authenticate)(request, token=token.strip())


def fail(request: Any, error: Any) -> HttpResponse:
    problem = problem_of(error)
    response = json_response(request, Failure(error=problem), STATUSES[problem.code])
    if problem.code == "UNAUTHORIZED":
        response["WWW-Authenticate"] = "Bearer"
    return response


api = Api(
    title="Venus API",
    description="Make a token under Account, or with `venus token`, and enter it under Authorize.",
    urls_namespace="api",
    auth=Token(),
    docs=Swagger(settings={"validatorUrl": None, "defaultModelsExpandDepth": 0}),
)
api.add_router("", reviews.router)
api.add_router("", routes.router)
for kind in (Exception, Http404, HttpError, ValidationError):
    api.add_exception_handler(kind, fail)

urlpatterns = [
    path("", RedirectView.as_view(pattern_name="api:openapi-view")),
    path("", api.urls),
    re_path("", csrf_exempt(lambda request: fail(request, Http404()))),
]
