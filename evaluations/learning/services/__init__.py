"""Everything that changes what the jury has learned."""

from evaluations.learning.services.lessons import lesson_update, lessons_drop_faded
from evaluations.learning.services.reviews import (
    decision_learn,
    rating_record,
    rating_withdraw,
    review_learn,
    teaching_queue,
)
from evaluations.learning.services.tastes import (
    taste_hold,
    taste_refit,
    taste_release,
    tastes_delete,
    tastes_refit_due,
)

__all__ = [
    "decision_learn",
    "lesson_update",
    "lessons_drop_faded",
    "rating_record",
    "rating_withdraw",
    "review_learn",
    "taste_hold",
    "taste_refit",
    "taste_release",
    "tastes_delete",
    "tastes_refit_due",
    "teaching_queue",
]
