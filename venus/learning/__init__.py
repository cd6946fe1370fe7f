"""Taste, lessons and habits, as pure functions. Keeping them is the caller's job."""

from venus.learning.evidence import Evidence
from venus.learning.fitting import Rated, fit_taste
from venus.learning.taste import Taste

__all__ = ["Evidence", "Rated", "Taste", "fit_taste"]
