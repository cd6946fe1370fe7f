from typing import Annotated

from pydantic import Field

from venus.record import Record
from venus.region import Region
from venus.text import Phrase

Slider = Annotated[int, Field(ge=-100, le=100)]


class Edit(Record):
    """Changes to a photo, in the units of a photo editor's basic panel."""

    exposure: Annotated[float, Field(ge=-4, le=4)] = 0
    """In stops."""
    contrast: Slider = 0
    temperature: Slider = 0
    """Positive is warmer."""
    tint: Slider = 0
    """Positive is more magenta."""
    rotate: Annotated[float, Field(ge=-15, le=15)] = 0
    """Degrees clockwise. The frame is then cut to hide the empty corners."""
    crop: Region | None = None

    @property
    def steps(self) -> list[Phrase]:
        """The numbers to type into an editor."""
        amounts = [
            (self.exposure, Phrase("Exposure {value:+.1f} EV", value=self.exposure)),
            (self.contrast, Phrase("Contrast {value:+d}", value=self.contrast)),
            (self.temperature, Phrase("Temperature {value:+d}", value=self.temperature)),
            (self.tint, Phrase("Tint {value:+d}", value=self.tint)),
            (self.rotate > 0, Phrase("Rotate {value:.1f}° clockwise", value=self.rotate)),
            (self.rotate < 0, Phrase("Rotate {value:.1f}° counterclockwise", value=-self.rotate)),
        ]
        steps = [step for amount, step in amounts if amount]
        if crop := self.crop:
            trim = Phrase(
                "Trim {left:.0%} left, {top:.0%} top, {right:.0%} right, {bottom:.0%} bottom",
                left=crop.x,
                top=crop.y,
                right=max(1 - crop.x - crop.width, 0),
                bottom=max(1 - crop.y - crop.height, 0),
            )
            steps.append(trim)
        return steps
