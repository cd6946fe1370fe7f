from django.dispatch import Signal

editor_decided = Signal()
"""Sent once a decision is committed, with:

- `review`, `editor`, and `reason`, which may be empty for a confirmation;
- `blind`: the editor's scores by target from before they saw the jury's, or None;
- `before`: the `Verdict` that was decided on, or None if the jury had reached none;
- `after`: the `Verdict` that now stands;
- `self_reviewed`: the editor is the review's owner.
"""
