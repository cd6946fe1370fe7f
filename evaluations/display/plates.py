from dataclasses import dataclass, field
from datetime import datetime

from django.urls import reverse
from django.utils.translation import gettext as _

from uploads.models import Photo
from venus.imaging.metadata import Metadata
from venus.region import Region


@dataclass(frozen=True, kw_only=True)
class Plate:
    """A photo as one reader may see it. What is left out here cannot reach the page."""

    display_url: str
    full_url: str
    width: int
    height: int
    name: str = ""
    camera: list[str] = field(default_factory=list)
    taken: datetime | None = None
    """By the camera's own clock."""


def owner_plate(photo: Photo) -> Plate:
    metadata = Metadata.model_validate(photo.metadata)
    return Plate(
        display_url=reverse("photo-image", args=[photo.pk, "display"]),
        full_url=reverse("photo-image", args=[photo.pk, "full"]),
        width=photo.width,
        height=photo.height,
        name=photo.name,
        camera=camera_settings(metadata),
        taken=metadata.capture_time and metadata.capture_time.replace(tzinfo=None),
    )


def box_of(region: Region) -> dict[str, str]:
    """The attributes of an SVG rectangle."""
    sides = {
        "x": region.x,
        "y": region.y,
        "width": min(region.width, 1 - region.x),
        "height": min(region.height, 1 - region.y),
    }
    return {name: f"{side:.2%}" for name, side in sides.items()}


def camera_name(metadata: Metadata) -> str:
    make, model = metadata.make or "", metadata.model or ""
    # Many cameras repeat the make in the model, or its first word: NIKON CORPORATION, NIKON D850.
    if make.lower().partition(" ")[0] in model.lower():
        make = ""
    return f"{make} {model}".strip()


def camera_settings(metadata: Metadata) -> list[str]:
    """As photographers write them: `Canon EOS R5`, `50 mm`, `f/1.8`, `1/250 s`, `ISO 100`."""
    settings = [camera_name(metadata), metadata.lens or ""]
    if millimeters := metadata.focal_length_mm:
        settings.append(_("%(length)s mm") % {"length": f"{round(millimeters, 1):g}"})
    if metadata.f_number:
        settings.append(f"f/{round(metadata.f_number, 2):g}")
    if seconds := metadata.exposure_time_s:
        time = f"1/{round(1 / seconds)}" if seconds < 0.3 else f"{round(seconds, 1):g}"
        settings.append(_("%(time)s s") % {"time": time})
    if metadata.iso:
        settings.append(f"ISO {metadata.iso}")
    return [setting for setting in settings if setting]
