"""The header's switch, and the language in which a user gets mail."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.views.decorators.csrf import csrf_exempt
from django.views.i18n import set_language

from evaluations.display.labels import reader_language
from venus.text import LANGUAGES
from venus_site.accounts.models import User


@csrf_exempt  # A shared page has no token to send, and this can change only the language.
def choose_language(request: HttpRequest) -> HttpResponse:
    response = set_language(request)
    chosen = response.cookies.get(settings.LANGUAGE_COOKIE_NAME)
    if chosen and chosen.value in LANGUAGES and request.user.is_authenticated:
        User.objects.filter(pk=request.user.pk).update(language=chosen.value)
    return response


def remember_language(user: User, **_: Any) -> None:
    """At sign-in."""
    User.objects.filter(pk=user.pk).update(language=reader_language())
