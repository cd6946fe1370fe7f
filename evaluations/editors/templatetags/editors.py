from typing import Any

from django import template

from evaluations.editors.outcome import Outcome, outcome_of
from evaluations.editors.selectors import editors, queue_of
from evaluations.models import Review

register = template.Library()


@register.simple_tag
def editors_outcome(review: Review) -> Outcome:
    return outcome_of(review)


@register.simple_tag
def queue_count(editor: Any) -> int:
    return queue_of(editor).count()


@register.simple_tag
def has_other_editors(user: Any) -> bool:
    return editors().exclude(pk=user.pk).exists()
