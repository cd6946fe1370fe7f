"""Failures whose message is written for the person who met them."""

from venus.text import Text


class VenusError(Exception):
    """Says what happened and what to do. Show `message`; no traceback is needed."""

    def __init__(self, message: Text) -> None:
        super().__init__(message)
        self.message = message


class Refused(VenusError):
    """The request is invalid or past a limit, and nothing was done."""


class UnreadablePhoto(Refused):
    """The file is not a photo, is damaged, or is past a limit."""


class Misconfigured(VenusError):
    """A wrong key, model name or setting. Trying again cannot help, so nothing degrades."""
