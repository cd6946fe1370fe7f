"""What the jury remembers when it takes up a review."""

from collections.abc import Sequence
from typing import Any

from evaluations.models import Review
from venus.imaging import Picture


def recall_for(review: Review, pictures: Sequence[Picture]) -> dict[str, Any]:
    """The fields of `Case` that come from earlier reviews."""
    return {}
