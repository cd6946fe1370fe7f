"""A review, as the API shows it."""

from datetime import datetime
from typing import Any, Self
from uuid import UUID

from django.urls import reverse
from pydantic import BaseModel, ConfigDict

from evaluations.api.errors import Problem, problem_of, why_stopped
from evaluations.api.selectors import has_ended
from evaluations.models import Review
from evaluations.states import STOPPED, State
from venus.statements import Fix
from venus.verdict import Verdict


class StoredPhoto(BaseModel):
    model_config = ConfigDict(from_attributes=True)

    id: UUID
    name: str
    width: int
    height: int


class ReviewSummary(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)

    id: UUID
    state: State
    done: bool
    """It has a verdict, or it stopped."""
    created_at: datetime
    photos: list[StoredPhoto]
    group: str | None
    depth: str
    genre: str | None
    """The verdict's, or else the one that was asked for."""
    total: float | None
    error: Problem | None
    """Why it stopped."""
    url: str
    events_url: str
    page_url: str

    @classmethod
    def of(cls, review: Review, **more: Any) -> Self:
        """It makes no query for a review from `review_owned_by`."""
        version = review.version if review.is_judged else None
        return cls(
            id=review.pk,
            state=State(review.state),
            done=has_ended(review),
            created_at=review.created_at,
            photos=[StoredPhoto.model_validate(photo) for photo in review.photos],
            group=review.group or None,
            depth=review.depth,
            genre=version.genre if version else review.genre or None,
            total=version.total if version else None,
            error=problem_of(why_stopped(review)) if review.state in STOPPED else None,
            url=reverse("api:review", args=[review.pk]),
            events_url=reverse("api:events", args=[review.pk]),
            page_url=review.get_absolute_url(),
            **more,
        )


class ReviewDetail(ReviewSummary):
    note: str
    context: dict[str, Any]
    verdict: Verdict | None
    tried_fixes: list[Fix]
    """Edits that were tried and found to help. They come a little after the verdict."""

    @classmethod
    def of(cls, review: Review, **more: Any) -> Self:
        verdict = review.verdict if review.is_judged else None
        return super().of(
            review,
            note=review.note,
            context=review.context,
            verdict=verdict,
            tried_fixes=review.tried_fixes,
        )


class ReviewPage(BaseModel):
    results: list[ReviewSummary]
    next: str | None
