from django.dispatch import Signal

review_ended = Signal()
"""Sent with `review` once its run has ended, in whatever way, and that is committed.

Receivers hold up the database work of other running reviews, so they should be quick.
"""

briefs_wanted = Signal()
"""Sent with `owner_id`. Receivers return that user's saved briefs, as (title, `Brief`) pairs."""
