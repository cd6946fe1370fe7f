from django.apps import AppConfig
from django.conf import settings


class ApiConfig(AppConfig):
    name = "evaluations.api"

    def ready(self) -> None:
        """A mistyped hook stops the start, not the first request."""
        if paths := list(filter(None, (settings.VENUS.api_hook, settings.VENUS.api_group_hook))):
            from evaluations.api.hooks import hook_named

            for path in paths:
                hook_named(path)
