"""What a file's numbers mean as color, and the way from there to sRGB."""

from dataclasses import dataclass
from functools import lru_cache
from io import BytesIO
from typing import Literal

from PIL import Image, ImageCms

Light = Literal["linear", "pq", "hlg"]
Chromaticities = tuple[float, ...]
"""x and y of white, red, green and blue."""

_D65 = (0.3127, 0.3290)
SRGB_PRIMARIES = (*_D65, 0.64, 0.33, 0.30, 0.60, 0.15, 0.06)
_ADOBE_PRIMARIES = (*_D65, 0.64, 0.33, 0.21, 0.71, 0.15, 0.06)

# The code points of ITU-T H.273, which HEIF, AVIF, PNG and newer ICC profiles use.
_PRIMARIES = {
    5: (*_D65, 0.64, 0.33, 0.29, 0.60, 0.15, 0.06),
    6: (*_D65, 0.63, 0.34, 0.31, 0.595, 0.155, 0.07),
    9: (*_D65, 0.708, 0.292, 0.170, 0.797, 0.131, 0.046),
    11: (0.314, 0.351, 0.68, 0.32, 0.265, 0.69, 0.15, 0.06),
    12: (*_D65, 0.68, 0.32, 0.265, 0.69, 0.15, 0.06),
}
_GAMMAS = {4: 2.2, 5: 2.8, 8: 1.0, 17: 2.6}
_HDR: dict[int, Light] = {16: "pq", 18: "hlg"}

_LINEAR_MIDDLE = 188
"""Half of full light, as an sRGB value."""


@dataclass(frozen=True)
class Color:
    icc: bytes | None = None
    """A profile that is known to work. None is sRGB, as in browsers."""
    light: Light | None = None
    """Set where the values are amounts of light, which need all their bits and a tone curve."""


def color_of_profile(icc: object) -> Color:
    """A broken profile counts as none."""
    if not isinstance(icc, bytes) or not (transform := _transform(icc)):
        return Color()
    primaries, transfer = _code_points(icc)
    if transfer in _HDR:
        return color_of_code_points(primaries, transfer)
    if transform.input_mode != "CMYK":
        middle = transform.apply(Image.new("L", (1, 1), 128).convert(transform.input_mode))
        if abs(middle.tobytes()[1] - _LINEAR_MIDDLE) <= 2:
            return Color(icc, "linear")
    return Color(icc)


def color_of_code_points(primaries: int, transfer: int) -> Color:
    """Video's camera curves are shown as sRGB's, as browsers do."""
    if primaries not in _PRIMARIES and transfer not in _GAMMAS and transfer not in _HDR:
        return Color()
    color = color_of_primaries(_PRIMARIES.get(primaries, SRGB_PRIMARIES), _GAMMAS.get(transfer))
    return Color(color.icc, _HDR.get(transfer, color.light))


def adobe_rgb() -> Color:
    return color_of_primaries(_ADOBE_PRIMARIES, 563 / 256)


@lru_cache(maxsize=16)
def color_of_primaries(xy: Chromaticities, gamma: float | None) -> Color:
    """With no `gamma`, the curve is sRGB's."""
    import imagecodecs
    import numpy as np

    ramp = np.linspace(0, 1, 256, dtype=np.float32)
    srgb_curve = np.where(ramp <= 0.04045, ramp / 12.92, ((ramp + 0.055) / 1.055) ** 2.4)
    try:
        icc = imagecodecs.cms_profile(
            "rgb",
            whitepoint=(*xy[:2], 1),
            primaries=(*xy[2:4], 1, *xy[4:6], 1, *xy[6:], 1),
            gamma=gamma,
            transferfunction=None if gamma else srgb_curve,
        )
    except imagecodecs.CmsError:
        return Color()
    return color_of_profile(icc)


def to_srgb(image: Image.Image, icc: bytes | None) -> Image.Image:
    """From 8-bit gray, RGB or CMYK. A profile for another kind of image is passed over."""
    transform = _transform(icc) if icc else None
    if transform and image.mode == "L" and transform.input_mode == "RGB":
        image = image.convert("RGB")
    if transform and transform.input_mode == image.mode and not _changes_nothing(transform):
        return transform.apply(image)
    return image if image.mode == "RGB" else image.convert("RGB")


@lru_cache(maxsize=8)
def _transform(icc: bytes) -> ImageCms.ImageCmsTransform | None:
    mode = {b"RGB ": "RGB", b"GRAY": "L", b"CMYK": "CMYK"}.get(icc[16:20])
    if not mode:
        return None
    try:
        return ImageCms.buildTransform(BytesIO(icc), ImageCms.createProfile("sRGB"), mode, "RGB")
    except ImageCms.PyCMSError:
        return None


def _changes_nothing(transform: ImageCms.ImageCmsTransform) -> bool:
    """Most profiles are one of the many copies of sRGB."""
    if transform.input_mode != "RGB":
        return False
    levels = (0, 16, 64, 128, 192, 255)
    before = bytes(v for r in levels for g in levels for b in levels for v in (r, g, b))
    after = transform.apply(Image.frombytes("RGB", (len(before) // 3, 1), before)).tobytes()
    return all(abs(a - b) <= 1 for a, b in zip(before, after, strict=True))


def _code_points(icc: bytes) -> tuple[int, int]:
    """The primaries and the transfer curve in a profile's `cicp` tag, which LittleCMS ignores."""
    table = icc[132 : 132 + 12 * int.from_bytes(icc[128:132])]
    for entry in range(0, len(table), 12):
        if table[entry : entry + 4] == b"cicp":
            start = int.from_bytes(table[entry + 4 : entry + 8])
            return divmod(int.from_bytes(icc[start + 8 : start + 10]), 256)
    return 0, 0
