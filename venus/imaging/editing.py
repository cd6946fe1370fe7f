"""Applies an `Edit`, at any size."""

import math

from PIL import Image

from venus.edit import Edit

GAMMA = 2.2
WARMTH = 0.006
"""The natural logarithm of red over blue, in encoded levels, for one step of temperature."""
GREEN = 0.004
"""The same for green over the others, for one step of tint."""


def apply_edit(image: Image.Image, edit: Edit) -> Image.Image:
    """`image` is upright sRGB, and is left as it is."""
    image = image.convert("RGB")
    if edit.rotate:
        image = _straightened(image, edit.rotate)
    if edit.crop:
        image = image.crop(edit.crop.box(*image.size))
    warm, green = edit.temperature * WARMTH, -edit.tint * GREEN
    balance = (warm / 2 - green / 3, 2 * green / 3, -warm / 2 - green / 3)
    gains = [2 ** (edit.exposure / GAMMA) * math.exp(shift) for shift in balance]
    return image.point(
        [_level(level / 255, gain, edit.contrast) for gain in gains for level in range(256)]
    )


def _level(value: float, gain: float, contrast: int) -> int:
    # Darkening eases off toward white, or whatever was burnt out would turn a flat gray.
    value = min(value * (gain + max(1 - gain, 0) * 0.8 * value**8), 1)
    value += contrast / 100 * (value * value * (3 - 2 * value) - value)
    return round(255 * value)


def _straightened(image: Image.Image, degrees: float) -> Image.Image:
    width, height = image.size
    angle = math.radians(abs(degrees))
    kept = 1 / (math.cos(angle) + math.sin(angle) * max(width / height, height / width))
    left, top = (min(math.ceil(side * (1 - kept) / 2) + 1, (side - 1) // 2) for side in image.size)
    turned = image.rotate(-degrees, Image.Resampling.BICUBIC)
    return turned.crop((left, top, width - left, height - top))
