"""The admin's page that says who judges, and tests the connection."""

from asgiref.sync import async_to_sync
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_http_methods

from evaluations.display.labels import said
from venus_site.accounts.access import admin_page, superuser_required


@require_http_methods(["GET", "HEAD", "POST"])
@superuser_required
def judge(request: HttpRequest) -> HttpResponse:
    engine = settings.VENUS_ENGINE
    # By judge, since a wrong key would otherwise be reported once for each seat.
    results: dict[tuple[str, str], list[str]] = {}
    for check in async_to_sync(engine.check)() if request.method == "POST" else []:
        results.setdefault((said(check.judge), said(check.problem or "")), []).append(check.seat)
    return admin_page(request, "accounts/judge.html", {"engine": engine, "results": results})
