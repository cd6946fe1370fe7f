from typing import TYPE_CHECKING, Any

from django import template

if TYPE_CHECKING:
    from venus.learning.habits import Habit

register = template.Library()


@register.simple_tag
def own_habits(user: Any) -> "list[Habit]":
    # Late, since Django's checks import every tag library, and this one would load NumPy.
    from evaluations.learning.selectors import habits_of

    return habits_of(user.pk)
