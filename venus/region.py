from typing import Annotated

from pydantic import Field

from venus.record import Record

Fraction = Annotated[float, Field(ge=0, le=1)]


class Region(Record):
    """A box on the upright frame, in fractions of its width and height from the top left."""

    x: Fraction = 0
    y: Fraction = 0
    width: Fraction = 1
    height: Fraction = 1
