from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from evaluations.editors.selectors import queue_of
from evaluations.editors.views.access import admin_page, editors_only


@require_safe
@editors_only
def items(request: Any) -> HttpResponse:
    return admin_page(request, "editors/queue.html", {})


@require_safe
@editors_only
def count(request: HttpRequest) -> HttpResponse:
    return render(request, "editors/_count.html", {"count": queue_of(request.user).count()})
