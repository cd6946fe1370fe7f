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

    def box(self, width: int, height: int) -> tuple[int, int, int, int]:
        """Left, top, right and bottom on a picture of that size: at least one pixel."""
        left, top = min(int(self.x * width), width - 1), min(int(self.y * height), height - 1)
        right, bottom = round((self.x + self.width) * width), round((self.y + self.height) * height)
        return left, top, min(width, max(right, left + 1)), min(height, max(bottom, top + 1))

    def overlap(self, other: "Region") -> float:
        """The area in both, as a share of the area in either."""
        across = min(self.x + self.width, other.x + other.width) - max(self.x, other.x)
        down = min(self.y + self.height, other.y + other.height) - max(self.y, other.y)
        both = max(across, 0) * max(down, 0)
        return both and both / (self.width * self.height + other.width * other.height - both)
