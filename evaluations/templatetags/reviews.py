from django import template
from django.utils.formats import number_format
from django.utils.html import format_html
from django.utils.safestring import SafeString

from evaluations.display import labels
from venus.totals import grade_of

register = template.Library()
register.filter("grade", grade_of)
register.filter("said", labels.said)
register.filter("genre_label", labels.genre_label)
register.filter("target_label", labels.target_label)


@register.filter
def tenths(score: float | None) -> str:
    """A quicker `floatformat:1`, for what is in tenths already: it rounds a mean differently."""
    return f"{score:.1f}" if isinstance(score, int | float) else ""


@register.filter
def percent_of_ten(score: float | None) -> str:
    """A length for SVG, which is never localized."""
    return f"{round((score or 0) * 10)}%"


@register.filter
def dollars(cost: float) -> str:
    return "$" + number_format(f"{cost:.2f}" if cost >= 1 else f"{cost:.4f}")


@register.simple_tag
def score_data(target: str, score: float | None) -> SafeString:
    shown = tenths(score) or "–"
    return format_html('<data id="score-{}" value="{}">{}</data>', target, str(score or 0), shown)
