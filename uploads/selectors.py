from typing import Any

from django.db.models import Sum

from uploads.models import Photo


def storage_used(owner: Any) -> int:
    """Bytes of original files."""
    return Photo.objects.filter(owner=owner).aggregate(used=Sum("size"))["used"] or 0
