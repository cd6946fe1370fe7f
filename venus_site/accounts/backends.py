from typing import Any

from django.contrib.auth.backends import BaseBackend
from django.http import HttpRequest

from venus_site.accounts.models import User
from venus_site.accounts.services import digest


class TokenBackend(BaseBackend):
    """`authenticate(request, token=...)` gives the holder of an API token."""

    def authenticate(
        self, request: HttpRequest | None, token: str | None = None, **others: Any
    ) -> User | None:
        if not token:
            return None
        return User.objects.filter(tokens__digest=digest(token), is_active=True).first()
