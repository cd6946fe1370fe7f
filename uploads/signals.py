from django.dispatch import Signal

photo_deleting = Signal()
"""Sent with `photo` before it goes, so that apps above this one can let go of it."""
