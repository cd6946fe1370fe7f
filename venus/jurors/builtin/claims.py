"""What the measurements can tell a language model, and what they say of its claims."""

from statistics import fmean, median
from typing import TYPE_CHECKING

from venus.imaging import Picture
from venus.imaging.measurements import Measurements
from venus.jurors.builtin import diagnosis
from venus.jurors.builtin.grid import tiles_in
from venus.jurors.builtin.scene import scene_of
from venus.region import Region
from venus.statements import Check, Fault

if TYPE_CHECKING:
    from venus.jurors.builtin.likeness import Embedding

_FAULTS: dict[Fault, str] = {
    "soft_focus": "soft focus",
    "underexposed": "underexposed",
    "overexposed": "overexposed",
    "noise": "noise",
    "cast": "color cast",
    "tilt": "tilt",
}
UNLIKELY: dict[Fault, float] = {"overexposed": -2.0, "underexposed": -2.5, "cast": 0.0}
"""The odds below which a claim about the whole frame is dropped."""


def describe(picture: Picture) -> str:
    """One line for a prompt."""
    m = picture.measurements
    faults = [_FAULTS[kind] for kind in diagnosis.named(m, scene_of(picture.embedding))]
    return (
        f"{m.width}x{m.height} px; tones {m.tones.black:.0f}-{m.tones.white:.0f} of 255, "
        f"median {m.tones.median:.0f}, {diagnosis.blown(m):.0%} pure white; "
        f"{'monochrome; ' if diagnosis.is_monochrome(m) else ''}"
        f"faults found at full size: {', '.join(faults) or 'none'}"
    )


def check_claim(
    measurements: Measurements, kind: Fault, region: Region, embedding: "Embedding | None" = None
) -> Check:
    """Whether `region` has this fault. What is there but may be meant is a matter of judgement.

    The embedding helps to confirm a claim. Only the pixels can contradict one.
    """
    m, tiles = measurements, tiles_in(region)
    severity = diagnosis.severities(m)[kind]
    whole = len(tiles) > len(m.tones.brightness) / 2
    if whole or kind not in ("overexposed", "underexposed"):
        if kind in diagnosis.named(m, scene_of(embedding)):
            return "confirmed"
        if severity >= 1:
            return "judgement"
    match kind:
        case "soft_focus":
            return _soft(m, tiles, severity, whole)
        case "overexposed":
            return _bright(m, tiles, severity, whole)
        case "underexposed":
            return _dark(m, tiles, severity, whole)
        case "noise":
            grain = median(m.detail.grain[tile] for tile in tiles)
            # Shadows can be noisy in a photo whose other tones are clean.
            local = not whole and _brightness(m, tiles) < 70 and grain > diagnosis.noise_limit(m)
            return _unless(severity > 0.65 or local)
        case "cast":
            # Mixed light can tint a part of a frame that is balanced as a whole.
            local = not whole and m.color.colorfulness > 15 and m.color.neutral < 0.12
            return _unless(m.light.cast > UNLIKELY["cast"] or local)
        case "tilt":
            return _unless(abs(m.lean.angle) > 1.5 or m.lean.upright < 0.35)


def _unless(possible: bool) -> Check:
    return "judgement" if possible else "contradicted"


def _brightness(m: Measurements, tiles: list[int]) -> float:
    return fmean(m.tones.brightness[tile] for tile in tiles)


def _soft(m: Measurements, tiles: list[int], severity: float, whole: bool) -> Check:
    if whole:
        return _unless(severity > 0.8 or diagnosis.is_blank(m))
    spreads = [m.detail.blur[tile] for tile in tiles]
    crisp = sum(s is not None and s < 0.8 * diagnosis.blur_limit(m) for s in spreads)
    return _unless(crisp < 0.6 * len(tiles))


def _bright(m: Measurements, tiles: list[int], severity: float, whole: bool) -> Check:
    blown = [m.tones.blown[tile] for tile in tiles]
    if fmean(blown) >= (5 if severity >= 1 else 25) and not diagnosis.has_white_backdrop(m):
        return "confirmed"
    if whole:
        return _unless(m.light.overexposed > UNLIKELY["overexposed"] or fmean(blown) >= 5)
    # A small highlight can burn out within a region, but not make the whole frame overexposed.
    some = fmean(blown) >= 2 or (len(tiles) <= 16 and max(blown) >= 2)
    return _unless(severity > 0.7 or some or _brightness(m, tiles) > 195)


def _dark(m: Measurements, tiles: list[int], severity: float, whole: bool) -> Check:
    brightness = _brightness(m, tiles)
    if severity >= 1 and brightness < 120:
        return "confirmed"
    if whole:
        return _unless(m.light.underexposed > UNLIKELY["underexposed"])
    crushed = fmean(m.tones.crushed[tile] for tile in tiles)
    return _unless(severity > 0.85 or brightness < 80 or crushed >= 10)
