from django.dispatch import Signal

review_changed = Signal()
"""Sent with `review` and `created`, inside the transaction: it was made, began or ended."""

verdict_appended = Signal()
"""Sent with `review`, inside the transaction: `review.version` is new."""

review_ended = Signal()
"""Sent with `review` once its run has ended, in whatever way, and that is committed."""

briefs_wanted = Signal()
"""Sent with `owner_id`. Receivers return that user's saved briefs, as (title, `Brief`) pairs."""
