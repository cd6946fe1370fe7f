from django import template
from pydantic import ByteSize

from venus.imaging import MAX_BYTES, PHOTO_SUFFIXES

register = template.Library()


@register.filter
def byte_size(size: int) -> str:
    """In powers of ten, as a quota is set. Django's `filesizeformat` calls 20 GB "18.6 GB"."""
    return ByteSize(size).human_readable(decimal=True, separator=" ").replace(".0 ", " ")


@register.simple_tag
def photo_limits() -> dict[str, object]:
    return {
        "max_bytes": MAX_BYTES,
        "megabytes": MAX_BYTES // 2**20,
        "suffixes": ",".join(sorted(PHOTO_SUFFIXES)),
    }
