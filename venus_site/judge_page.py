"""The admin's page that says who judges, and tests the connection."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_http_methods

from venus_site.accounts.access import admin_page, superuser_required
from venus_site.jury import seats_checked


@require_http_methods(["GET", "HEAD", "POST"])
@superuser_required
def judge(request: HttpRequest) -> HttpResponse:
    engine = settings.VENUS_ENGINE
    results = seats_checked(engine) if request.method == "POST" else {}
    return admin_page(request, "accounts/judge.html", {"engine": engine, "results": results})
