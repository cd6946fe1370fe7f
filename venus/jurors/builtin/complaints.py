"""What the judge holds against a photo, in words, with what to do about it."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from venus.imaging.measurements import Measurements
from venus.jurors.builtin import diagnosis
from venus.jurors.builtin.grid import heaviest, patch_around_peak, place
from venus.jurors.builtin.remark import Complaint
from venus.jurors.builtin.scene import scene_of
from venus.region import Region
from venus.statements import Fault
from venus.text import Phrase

if TYPE_CHECKING:
    from venus.imaging import Picture

TINY = 300
"""The long edge, in pixels, below which a picture is too small to be judged fairly."""

_Make = Callable[..., Complaint]


def complaints(picture: "Picture") -> list[Complaint]:
    """The costliest first."""
    m = picture.measurements
    named = diagnosis.named(m, scene_of(picture.embedding))
    found = [
        _WORDING[kind](m, partial(Complaint, kind=kind, cost=_cost(kind, severity)))
        for kind, severity in named.items()
    ]
    found += _unusable(m)
    if not diagnosis.is_blank(m):
        found += _reservations(m, named)
    return sorted(found, key=lambda complaint: (not complaint.certain, -complaint.cost))


def _cost(kind: Fault, severity: float) -> float:
    least = 0.8 if kind in ("overexposed", "cast", "tilt") else 1.4
    return least + 2 * (1 - 1 / severity)


def _soft(m: Measurements, make: _Make) -> Complaint:
    region = heaviest(m.detail.interest)
    spread = diagnosis.blur(m)
    if diagnosis.crispest(m) < diagnosis.blur_limit(m) and m.detail.smear > 2 * diagnosis.crispest(
        m
    ):
        text = Phrase("Edges are smeared in one direction, as from camera shake or movement.")
    elif spread > 3 * diagnosis.blur_limit(m):
        text = Phrase("The picture is heavily blurred: no edge is in focus anywhere in the frame.")
    else:
        text = Phrase(
            "Focus is soft: even the crispest edges are blurred over {pixels:.0f} pixels or more, "
            "so nothing in the frame snaps.",
            # An edge blurred by a Gaussian rises from 10% to 90% over 2.56 deviations.
            pixels=int(2.56 * diagnosis.crispest(m)),
        )
    fix = Phrase(
        "Put a single focus point on the subject, and use a faster shutter speed or a support. "
        "Sharpening afterward recovers only a little."
    )
    return make("focus", text, region, fix=fix)


def _dark(m: Measurements, make: _Make) -> Complaint:
    text = Phrase(
        "The picture is underexposed: its highlights stop at {white:.0%} brightness and half of "
        "the frame is darker than {median:.0%}, so it looks dim.",
        white=round(m.tones.white / 255, 2),
        median=round((m.tones.median + 1) / 255, 2),
    )
    stops = diagnosis.stops_short(m)
    if stops > 4:
        fix = Phrase("Shoot again with far more light, or a much longer exposure.")
    else:
        fix = Phrase(
            "In light like this, give about {stops:.1f} EV more exposure, and check that the "
            "histogram reaches toward its right edge.",
            stops=max(round(stops * 2) / 2, 0.5),
        )
    return make("light", text, fix=fix)


def _bright(m: Measurements, make: _Make) -> Complaint:
    if diagnosis.blown(m) >= 0.02:
        region = patch_around_peak(m.tones.blown, 25)
        text = Phrase(
            "The highlights are overexposed: {share:.0%} of the frame is burnt to pure white, "
            "mostly {place}, and holds no detail.",
            share=round(diagnosis.blown(m), 2),
            place=place(region),
        )
    else:
        region = heaviest(m.tones.brightness)
        text = Phrase(
            "The picture is overexposed: its bright tones are washed out, most of all {place}.",
            place=place(region),
        )
    fix = Phrase(
        "Next time, expose for the highlights: turn on the camera's highlight warning, and lower "
        "the exposure until it stops blinking."
    )
    return make("light", text, region, fix=fix)


def _noisy(m: Measurements, make: _Make) -> Complaint:
    region = heaviest([-grain if grain > 1 else -255 for grain in m.detail.grain], 2)
    text = Phrase(
        "Noise or grain speckles even the smoothest areas, by about {levels:.0f} levels in 255. "
        "It is easiest to see {place}.",
        levels=max(round(m.detail.noise), 1),
        place=place(region),
    )
    fix = Phrase(
        "Apply noise reduction before any sharpening. Next time, trade a lower ISO for a wider "
        "aperture or a longer exposure."
    )
    return make("craft", text, region, fix=fix)


def _cast(m: Measurements, make: _Make) -> Complaint:
    tint = m.light.tint
    if abs(tint.warm) > 1.5 * abs(tint.green):
        hue = Phrase("yellow-orange") if tint.warm > 0 else Phrase("blue")
    elif tint.green > 0:
        hue = Phrase("blue-green") if tint.warm < -0.1 else Phrase("green")
    else:
        hue = Phrase("magenta")
    text = Phrase(
        "A {hue} color cast runs through the frame, as from a wrong white balance.", hue=hue
    )
    fix = Phrase("In this light, set the white balance from something white or gray, or shoot raw.")
    return make("color", text, fix=fix)


def _tilted(m: Measurements, make: _Make) -> Complaint:
    angle = m.lean.angle
    along = (line.region for line in m.lines.level if abs(line.angle - angle) <= 1)
    text = Phrase(
        "The picture tilts {degrees:.1f}° down to the {side}: enough to notice, too little to "
        "look intended.",
        degrees=round(abs(angle) * 2) / 2,
        side=Phrase("left") if angle > 0 else Phrase("right"),
    )
    fix = Phrase("Turn on the viewfinder's level or grid, and check the long lines against it.")
    return make("composition", text, next(along, Region()), fix=fix)


_WORDING: dict[Fault, Callable[[Measurements, _Make], Complaint]] = {
    "soft_focus": _soft,
    "underexposed": _dark,
    "overexposed": _bright,
    "noise": _noisy,
    "cast": _cast,
    "tilt": _tilted,
}


def _unusable(m: Measurements) -> Iterator[Complaint]:
    if diagnosis.is_blank(m):
        yield Complaint(
            "composition",
            Phrase("The frame is almost one flat tone, with no subject to judge."),
            cost=3.5,
            fix=Phrase("Check that this is the file that you meant to send."),
        )
    if max(m.width, m.height) < TINY:
        yield Complaint(
            "craft",
            Phrase(
                "At {width} × {height} pixels, the picture is too small to hold fine detail.",
                width=m.width,
                height=m.height,
            ),
            cost=1.5,
            fix=Phrase("Send the full-size file instead of a thumbnail."),
        )


def _reservations(m: Measurements, named: dict[Fault, float]) -> Iterator[Complaint]:
    make = partial(Complaint, certain=False)
    tones = m.tones
    exposed = not named.keys() & {"underexposed", "overexposed"}
    if exposed and tones.black > 45 and tones.white - tones.black < 165:
        yield make(
            "light",
            Phrase(
                "Contrast is low: the tones run only from {black:.0%} to {white:.0%} brightness, "
                "with no true black to anchor them.",
                black=round(tones.black / 255, 2),
                white=round(tones.white / 255, 2),
            ),
            cost=0.8,
            fix=Phrase(
                "Unless you want the muted look, shade the lens and seek light from the side."
            ),
        )
    if exposed and max(tones.blown) >= 35 and not diagnosis.has_white_backdrop(m):
        region = patch_around_peak(tones.blown, 20)
        yield make(
            "light",
            Phrase("An area {place} goes to pure white and can pull the eye.", place=place(region)),
            region,
            cost=0.6,
            fix=Phrase("Before you shoot, look for very bright patches, and frame them out."),
        )
    crushed = sum(tones.crushed) / len(tones.crushed) / 100
    if exposed and crushed > 0.08 and tones.median > 70:
        region = patch_around_peak(tones.crushed, 30)
        yield make(
            "light",
            Phrase("The shadows {place} fall to solid black.", place=place(region)),
            region,
            cost=0.4,
            fix=Phrase(
                "Where the shadows matter, fill them with a reflector or wait for softer light."
            ),
        )
    interest = sorted(m.detail.interest)
    if m.detail.texture > 6 and interest[len(interest) // 4] > 0.5 * interest[-3]:
        yield make(
            "composition",
            Phrase("Detail is dense from edge to edge, which leaves the eye little room to rest."),
            cost=0.6,
            fix=Phrase("Simplify: move closer, or find an angle with a plainer background."),
        )
