from django import template
from pydantic import ByteSize

from venus.imaging import MAX_BYTES, PHOTO_SUFFIXES

register = template.Library()


@register.filter
def byte_size(size: int) -> str:
    """In powers of ten, like our limits. Django's `filesizeformat` calls 200 MB "190.7 MB"."""
    return ByteSize(size).human_readable(decimal=True, separator=" ").replace(".0 ", " ")


@register.simple_tag
def photo_limits() -> dict[str, object]:
    return {"max_bytes": MAX_BYTES, "suffixes": ",".join(sorted(PHOTO_SUFFIXES))}
