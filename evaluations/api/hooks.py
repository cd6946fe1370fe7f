"""The operator's functions that see each submission first."""

from collections.abc import Callable
from inspect import iscoroutinefunction
from typing import Any

from channels.db import database_sync_to_async
from django.conf import settings
from django.http import HttpRequest
from django.utils.module_loading import import_string

from evaluations.api.submission import Submission
from venus.errors import Misconfigured
from venus.text import Phrase


def hook_named(path: str) -> Callable[..., Any]:
    try:
        hook: Callable[..., Any] = import_string(path)
    except ImportError as error:
        message = Phrase(
            "The API hook {path} cannot be loaded: {reason}", path=path, reason=str(error)
        )
        raise Misconfigured(message) from error
    return hook


async def after_hook(request: HttpRequest, submission: Submission) -> Submission:
    path = settings.VENUS.api_group_hook if submission.group else settings.VENUS.api_hook
    if not path:
        return submission
    hook = hook_named(path)
    call = hook if iscoroutinefunction(hook) else database_sync_to_async(hook)
    return Submission.model_validate(await call(request, submission) or submission)
