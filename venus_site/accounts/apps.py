from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in
from django.utils.translation import gettext_lazy as _


class AccountsConfig(AppConfig):
    name = "venus_site.accounts"
    verbose_name = _("People")

    def ready(self) -> None:
        from venus_site.accounts.language import remember_language

        user_logged_in.connect(remember_language)
