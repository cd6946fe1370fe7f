"""A jury for photographs. Start with `Engine`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from venus.brief import Brief
    from venus.case import Case
    from venus.engine import Engine
    from venus.errors import Misconfigured, Refused, UnreadablePhoto, VenusError
    from venus.seating import Reviewer
    from venus.transcript import Transcript
    from venus.verdict import Verdict

__all__ = [
    "Brief",
    "Case",
    "Engine",
    "Misconfigured",
    "Refused",
    "Reviewer",
    "Transcript",
    "UnreadablePhoto",
    "VenusError",
    "Verdict",
]

_HOMES = {
    "Brief": "brief",
    "Case": "case",
    "Reviewer": "seating",
    "Engine": "engine",
    "Transcript": "transcript",
    "Verdict": "verdict",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        """Imports on first use, so that commands which need no jury start fast."""
        if name not in __all__:
            raise AttributeError(f"module 'venus' has no attribute {name!r}")
        return getattr(import_module(f"venus.{_HOMES.get(name, 'errors')}"), name)
