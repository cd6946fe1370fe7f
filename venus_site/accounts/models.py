from typing import Any, ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.models import PermissionsMixin
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from evaluations.compiled import compiled
from evaluations.editors import EDITORS


class UserManager(BaseUserManager["User"]):
    def create_user(self, email: str, password: str | None = None, **flags: bool) -> "User":
        user = self.model(email=email.lower(), **flags)
        user.set_password(password)
        user.save()
        return user

    def create_superuser(self, email: str, password: str | None = None) -> "User":
        return self.create_user(email, password, is_staff=True, is_superuser=True)


class User(AbstractBaseUser, PermissionsMixin):
    # Blank only for the owner, whose account is made before anyone has typed anything.
    email = models.EmailField(_("email"), unique=True, blank=True)
    is_owner = models.BooleanField(_("owner"), default=False, editable=False)
    is_staff = models.BooleanField(_("may open the admin"), default=False)
    is_active = models.BooleanField(_("may sign in"), default=True)
    date_joined = models.DateTimeField(_("joined"), default=timezone.now, editable=False)
    # For mail that no request of theirs causes. Pages follow the browser.
    language = models.CharField(max_length=16, default="en", editable=False)

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = EMAIL_FIELD = "email"

    class Meta:
        verbose_name = _("user")
        verbose_name_plural = _("users")
        constraints = [
            models.UniqueConstraint(
                fields=["is_owner"], condition=models.Q(is_owner=True), name="one_owner"
            )
        ]

    def __str__(self) -> str:
        return self.email or gettext("The owner")

    def get_short_name(self) -> str:
        return str(self)

    @property
    def is_editor(self) -> bool:
        return bool(_as_editor(self.pk))


@compiled
def _as_editor(user_id: int) -> models.QuerySet[User, Any]:
    return User.objects.filter(pk=user_id, groups__name=EDITORS).values_list("pk")


class SignInLink(models.Model):
    """Signs its user in once. Only a digest of the secret is kept."""

    user = models.ForeignKey(User, models.CASCADE, related_name="links")
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Link for {self.user}"


class ApiToken(models.Model):
    """Only a digest of the secret is kept, and its last characters to tell tokens apart."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    digest = models.CharField(max_length=64, unique=True)
    ending = models.CharField(max_length=4)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"…{self.ending}"
