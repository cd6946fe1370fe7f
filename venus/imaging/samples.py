"""From arrays of any depth to 8 bits: scaled, or tone-mapped where they hold amounts of light."""

from functools import cache
from io import BytesIO
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageCms

from venus.imaging.color import Color, Light
from venus.imaging.raster import Raster

Floats = NDArray[np.float32]

_WHITE_NITS = 203
"""Paper white in HDR, by ITU-R BT.2408. Light is counted in multiples of it."""
_PEAK = 1000 / _WHITE_NITS
_KNEE = 0.5
_LEVELS = 65535
_LUMINANCE = np.array([0.2627, 0.6780, 0.0593], np.float32)


def array_raster(
    samples: NDArray[Any], color: Color, *, bits: int | None = None, premultiplied: bool = False
) -> Raster:
    """`samples` is rows of gray or RGB, with or without alpha. `bits` of each are in use."""
    samples = np.atleast_3d(samples)
    height, width, channels = samples.shape
    colors = 3 if channels >= 3 else 1
    white, peak = _range(samples, color, bits)
    mode = ("L", "La", "RGB", "RGBa")[channels - 1] if premultiplied else None
    matrix = _matrix(color.icc) if color.light else None

    def rows(top: int, bottom: int) -> Image.Image:
        band = samples[top:bottom]
        if color.light or band.dtype != np.uint8 or white != 255:
            values = np.nan_to_num(band.astype(np.float32) / np.float32(white), copy=False)
            if color.light:
                light = _light(values[..., :colors], color.light)
                values[..., :colors] = _displayed(light, matrix, peak)
            band = (values.clip(0, 1) * 255 + 0.5).astype(np.uint8)
        image = Image.fromarray(band[..., 0] if channels == 1 else band)
        return Image.frombytes(mode, image.size, image.tobytes()) if mode else image

    return Raster((width, height), rows, None if color.light else color.icc)


def _range(samples: NDArray[Any], color: Color, bits: int | None) -> tuple[float, float]:
    """The value that stands for white, and the most light to make room for."""
    peak = _PEAK if color.light in ("pq", "hlg") else 1
    if samples.dtype.kind == "u" and samples.itemsize <= 2:
        return 2 ** (bits or 8 * samples.itemsize) - 1, peak
    # Floats and 32-bit integers have no agreed white, so the values must tell.
    thinned = samples[:: len(samples) // 512 + 1]
    highest = float(thinned.max(initial=0, where=np.isfinite(thinned)))
    if color.light == "linear" and samples.dtype.kind == "f":
        return 1, min(highest, _PEAK)
    for white in (1, 255, 65535):
        if highest <= white * (8 if white == 1 else 1.5):
            return white, peak
    return (highest if samples.dtype.kind == "f" else np.iinfo(samples.dtype).max), peak


def _light(values: Floats, kind: Light) -> Floats:
    if kind == "linear":
        return values.clip(-1e4, 1e4)
    light = _curve(kind)[_levels(values)]
    if kind == "hlg":
        # HLG holds the scene's light. A display of 1000 nits shows it with a gamma of 1.2.
        luminance = light @ _LUMINANCE if light.shape[2] == 3 else light[..., 0]
        light *= _PEAK * luminance[..., None] ** 0.2
    return light


def _displayed(light: Floats, matrix: Floats | None, peak: float) -> Floats:
    """sRGB values. Shadows and midtones keep their light; the rest is bent to end at `peak`."""
    if matrix is not None and light.shape[2] == 3:
        light = light @ matrix
    if peak > 1:
        # One factor for a pixel's three channels keeps its hue.
        brightest = np.maximum.reduce([light[..., c] for c in range(light.shape[2])]).clip(_KNEE)
        over, most = (brightest - _KNEE) / (1 - _KNEE), (peak - _KNEE) / (1 - _KNEE)
        bent = _KNEE + (1 - _KNEE) * over * (1 + over / most**2) / (1 + over)
        light = light * (bent / brightest)[..., None]
    return _curve("srgb")[_levels(light)]


def _levels(values: Floats) -> NDArray[np.uint16]:
    return np.asarray(values.clip(0, 1) * _LEVELS + 0.5, np.uint16)


@cache
def _curve(name: str) -> Floats:
    """PQ and HLG values to light (ITU-R BT.2100), and light to sRGB values, as tables."""
    x = np.linspace(0, 1, _LEVELS + 1)
    if name == "pq":
        root = x ** (1 / 78.84375)
        share = (root - 0.8359375).clip(0) / (18.8515625 - 18.6875 * root)
        y = share ** (1 / 0.1593017578125) * 10_000 / _WHITE_NITS
    elif name == "hlg":
        y = np.where(x <= 0.5, x**2 / 3, (np.exp((x - 0.55991073) / 0.17883277) + 0.28466892) / 12)
    else:
        y = np.where(x <= 0.0031308, x * 12.92, 1.055 * x ** (1 / 2.4) - 0.055)
    return np.asarray(y, np.float32)


def _matrix(icc: bytes | None) -> Floats | None:
    """Takes a row of light in the profile's primaries to sRGB's."""
    if not icc:
        return None
    source, target = (
        [c[0] for c in (p.red_colorant, p.green_colorant, p.blue_colorant) if c]
        for p in (ImageCms.ImageCmsProfile(BytesIO(icc)).profile, ImageCms.createProfile("sRGB"))
    )
    if icc[16:20] != b"RGB " or len(source) != 3:
        return None
    return np.asarray(np.array(source) @ np.linalg.inv(np.array(target)), np.float32)
