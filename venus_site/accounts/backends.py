from typing import Any

from allauth.account.auth_backends import AuthenticationBackend
from django.contrib.auth.backends import BaseBackend
from django.db.models import QuerySet
from django.http import HttpRequest

from evaluations.compiled import compiled
from venus_site.accounts.models import User
from venus_site.accounts.services import digest


class PasswordBackend(AuthenticationBackend):  # type: ignore[misc]
    def get_user(self, user_id: int) -> User | None:
        """Asked for each page and socket."""
        return next(iter(_active(user_id)), None)


@compiled
def _active(user_id: int) -> QuerySet[User]:
    return User.objects.filter(pk=user_id, is_active=True)


class TokenBackend(BaseBackend):
    """`authenticate(request, token=...)` gives the holder of an API token."""

    def authenticate(
        self, request: HttpRequest | None, token: str | None = None, **others: Any
    ) -> User | None:
        if not token:
            return None
        return User.objects.filter(tokens__digest=digest(token), is_active=True).first()
