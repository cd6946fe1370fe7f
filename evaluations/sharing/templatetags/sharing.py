from typing import Any

from django import template

from evaluations.models import Review
from evaluations.sharing.forms import ShareForm
from evaluations.sharing.public import showing_of
from evaluations.sharing.selectors import share_of
from evaluations.web import is_local, site_origin

register = template.Library()


@register.simple_tag(takes_context=True)
def sharing_of(context: template.Context, review: Review) -> dict[str, Any] | None:
    share = share_of(review.pk)
    if share is None:
        return None
    request = context.get("request")  # None where the socket renders the page.
    link = (site_origin(request) if request else share.site) + share.get_absolute_url()
    return {
        "share": share,
        "link": link,
        "local": is_local(link),
        "form": ShareForm(share=share),
        "showing": showing_of(share),
    }
