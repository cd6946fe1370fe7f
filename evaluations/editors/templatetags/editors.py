from typing import Any

from django import template
from django.contrib import admin
from django.urls import reverse
from django.utils.translation import gettext as _

from evaluations.editors.outcome import Outcome, outcome_of
from evaluations.editors.selectors import editors, queue_length
from evaluations.models import Review

register = template.Library()


@register.simple_tag
def editors_outcome(review: Review) -> Outcome:
    return outcome_of(review)


@register.simple_tag
def queue_count(editor: Any) -> int:
    return queue_length(editor.pk)


@register.simple_tag(takes_context=True)
def admin_links(context: template.Context) -> list[tuple[str, str, bool]]:
    """Label, address and whether it is the current page, for all that this user may open."""
    request = context["request"]
    links = [
        (str(model["name"]), model["admin_url"], request.path.startswith(model["admin_url"]))
        for app in admin.site.get_app_list(request)
        for model in app["models"]
        if model["admin_url"]
    ]
    own = {"queue": _("Waiting"), "queue-decided": _("Decided"), "queue-dashboard": _("Dashboard")}
    pages = [(label, reverse(name)) for name, label in own.items() if request.user.is_editor]
    if request.user.is_superuser:
        pages += [(_("Judge"), reverse("judge")), (_("Invite"), reverse("invite"))]
    return [(label, url, request.path == url) for label, url in pages] + links


@register.simple_tag
def has_other_editors(user: Any) -> bool:
    return editors().exclude(pk=user.pk).exists()
