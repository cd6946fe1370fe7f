import numpy as np
from PIL import Image

from venus.imaging.measurements import Color, Swatch, Tint
from venus.imaging.measuring.arrays import Floats, floats

SIDE = 128
HUES = 24


def measure(small: Image.Image) -> Color:
    image = small.resize((SIDE, SIDE), Image.Resampling.BOX)
    frame = floats(image)
    pixels = frame.reshape(-1, 3)
    level = pixels.mean(axis=1)
    red, green, blue = pixels.T
    opponents = np.stack([red - green, (red + green) / 2 - blue], axis=1)
    colorfulness = np.hypot(*opponents.std(axis=0)) + 0.3 * np.hypot(*opponents.mean(axis=0))

    # Pure white has lost the color of its light, so it is no evidence either way.
    held = pixels[pixels.min(axis=1) < 245]
    held = held if len(held) > SIDE else pixels
    darkest = held.min(axis=1)
    brighter = held[held.sum(axis=1) >= np.median(held.sum(axis=1))]
    grayish = np.ptp(brighter, axis=1) <= 0.09 * brighter.max(axis=1)
    steps = np.concatenate([np.abs(np.diff(frame, axis=axis)).reshape(-1, 3) for axis in (0, 1)])
    return Color(
        colorfulness=round(float(colorfulness), 1),
        variety=round(_variety(level, opponents), 2),
        neutral=round(float(grayish.mean()), 3),
        average=_tint(held.mean(axis=0)),
        highlights=_tint(held[darkest >= np.quantile(darkest, 0.97)].mean(axis=0)),
        edges=_tint(np.sqrt((steps**2).mean(axis=0))),
        palette=_palette(image),
    )


def _tint(rgb: Floats) -> Tint:
    red, green, blue = (float(value) for value in np.log(rgb + 1))
    return Tint(warm=round(red - blue, 3), green=round(green - (red + blue) / 2, 3))


def _variety(level: Floats, opponents: Floats) -> float:
    """In a toned print, color is a smooth function of level. This is what that leaves over."""
    curve = np.vander(level / 255, 4)
    left_over = opponents - curve @ np.linalg.lstsq(curve, opponents)[0]
    return float(np.sqrt((left_over**2).sum(axis=1).mean()))


def _palette(image: Image.Image) -> list[Swatch]:
    hue, saturation, value = floats(image.convert("HSV")).reshape(-1, 3).T
    colored = (saturation > 55) & (value > 45)
    # A small vivid area is named before a large dull one, as a viewer would.
    steps, hues = hue[colored].astype(np.intp), np.arange(256) * 360 / 255
    vividness = np.bincount(steps, (saturation * value)[colored] ** 2, minlength=256)
    counts = np.bincount(steps, minlength=256)
    centers = np.arange(HUES) * 360 / HUES
    swatches = []
    for _ in range(3):
        offsets = (hues[None] - centers[:, None] + 180) % 360 - 180
        best = int(((np.abs(offsets) <= 20) * vividness).sum(axis=1).argmax())
        near = np.abs(offsets[best]) <= 30
        share = float(counts[near].sum()) / SIDE**2
        if share >= 0.03:
            typical = centers[best] + np.average(offsets[best][near], weights=vividness[near])
            swatches.append(Swatch(hue=round(float(typical)) % 360, share=round(share, 2)))
        hues, vividness, counts = hues[~near], vividness[~near], counts[~near]
    return swatches
