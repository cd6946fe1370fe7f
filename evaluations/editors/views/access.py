from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import admin
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache

View = Callable[..., HttpResponse]


def editors_only(view: View) -> View:
    """The group is all that it takes: no permission, and no superuser."""

    @wraps(view)
    def checked(request: Any, **arguments: Any) -> HttpResponse:
        if not request.user.is_editor:
            raise Http404
        return view(request, **arguments)

    return never_cache(login_required(checked))


def admin_page(
    request: HttpRequest, template: str, context: dict[str, Any], status: int = 200
) -> HttpResponse:
    return render(request, template, admin.site.each_context(request) | context, status=status)
