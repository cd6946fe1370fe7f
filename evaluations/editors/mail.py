"""Email, where it is set up. It never holds a photo, a score or a file's name."""

import logging
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from django.conf import settings
from django.core.mail import send_mail
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from evaluations.editors.models import Act

logger = logging.getLogger(__name__)

# A slow mail server must not keep an editor from the next photo.
_postman = ThreadPoolExecutor(1, thread_name_prefix="editors-mail")


def decision_mail(act: Act) -> None:
    review = act.review
    with translation.override(review.language):
        confirmed = act.kind == Act.Kind.CONFIRMED
        subject = (
            _("An editor confirmed your verdict")
            if confirmed
            else _("An editor decided your review")
        )
        _post(review.owner, subject, _("The verdict is final:"), review.get_absolute_url())


def queue_mail(editor: Any, count: int) -> None:
    with translation.override(editor.language):
        subject = ngettext(
            "%(count)d new review waits for an editor",
            "%(count)d new reviews wait for an editor",
            count,
        )
        _post(editor, subject % {"count": count}, _("Your queue:"), reverse("queue"))


def _post(user: Any, subject: str, lead: str, path: str) -> None:
    if user.email:
        body = f"{lead} {settings.VENUS.public_url or ''}{path}\n"
        _postman.submit(_send, f"[Venus] {subject}", body, user.email)


def _send(subject: str, body: str, address: str) -> None:
    try:
        send_mail(subject, body, None, [address])
    except Exception:
        logger.exception("The mail “%s” could not be sent.", subject)
