"""Exposure and white balance, as a small network estimates them from statistics of the pixels."""

import numpy as np
from PIL import Image

from venus.imaging.measurements import Light, Tint
from venus.imaging.measuring.arrays import Floats, floats
from venus.imaging.measuring.networks import predict

SIDE = 256
UNITS = (1, 0.15, 0.09)
"""Of the network's outputs for stops, warm and green."""
_SHARES = (0.005, 0.05, 0.25, 0.5, 0.75, 0.9, 0.97, 0.99, 0.998, 0.9999)
_LIMITS = (200, 225, 240, 248, 253)
_OPPONENTS = np.array([[1, -0.5], [0, 1], [-1, -0.5]], np.float32)
"""From the logarithms of red, green and blue to warm and green, as in a `Tint`."""


def measure(small: Image.Image) -> Light:
    outputs = predict("light", statistics(small)[None])[0] * (1, 1, 1, *UNITS)
    over, under, cast, stops, warm, green = outputs.round(3).tolist()
    tint = Tint(warm=warm, green=green)
    return Light(overexposed=over, underexposed=under, cast=cast, stops=stops, tint=tint)


def statistics(small: Image.Image) -> Floats:
    # Picked, not averaged, so that small highlights keep their level.
    picked = small.resize((SIDE, SIDE), Image.Resampling.NEAREST)
    planes = np.stack([np.asarray(band) for band in picked.split()])
    gray, brightest = np.asarray(picked.convert("L")), planes.max(axis=0)
    parts = [
        *_levels([*planes, gray, brightest, planes.min(axis=0)]),
        *_burnt(gray >= 248, gray),
        *_burnt(brightest >= 250, gray),
        *_illuminants(np.stack([floats(band) for band in picked.reduce(2).split()])),
        *_layout(floats(picked.reduce(8))),
    ]
    return np.concatenate(parts, axis=None, dtype=np.float32)


def _levels(planes: list[np.ndarray]) -> list[np.ndarray]:
    """Wrong light moves the ceiling of each channel, and too much piles levels up against it."""
    below = np.cumsum([Image.fromarray(plane).histogram() for plane in planes], axis=1) / SIDE**2
    levels = np.array([np.searchsorted(each, _SHARES) for each in below])
    above = 1 - below[:, _LIMITS]
    ceilings = (levels[:, -2:-1] * np.array([0.9, 0.97])).astype(np.intp)
    piled = 1 - np.take_along_axis(below, ceilings, axis=1)
    return [levels / 255, _tints(levels[:3].T), _share(above), np.sqrt(above[3:]), _share(piled)]


def _burnt(burnt: np.ndarray, gray: np.ndarray) -> list[np.ndarray]:
    """A lamp or a backdrop has a steep, short outline. A burnt-out subject frays into its tones."""
    outline = burnt[:, 2:] != burnt[:, :-2]
    steps = np.abs(gray[:, 2:].astype(np.int16) - gray[:, :-2])[outline]
    tiles = burnt.reshape(8, SIDE // 8, -1).sum(axis=1).reshape(8, 8, -1).sum(axis=2)
    tiles = tiles / (SIDE // 8) ** 2
    places = [tiles[:2], tiles[-3:], tiles[2:-2, 2:-2], tiles[:, [0, -1]], tiles > 0.02, outline]
    lit = burnt.sum() / ((gray > 60).sum() + SIDE)
    return [
        _share(np.array([place.mean() for place in places] + [lit])),
        np.array([(steps < limit).sum() / (len(steps) + 20) for limit in (8, 25, 70)]),
    ]


def _illuminants(planes: Floats) -> list[np.ndarray]:
    """Classic guesses at the color of the light, and how the colors spread around gray."""
    logs = np.log(planes + 4)
    steps, contrast = (
        (2 * p[:, 1:, 1:] - p[:, :-1, 1:] - p[:, 1:, :-1]).reshape(3, -1) for p in (planes, logs)
    )
    pixels = planes[:, 1:, 1:].reshape(3, -1)
    level, darkest = pixels.mean(axis=0), pixels.min(axis=0)
    tints = _OPPONENTS.T @ logs[:, 1:, 1:].reshape(3, -1)
    held = (darkest < 245) * (level > 25) + np.float32(1e-4)
    # Across a gray surface all channels change in proportion, whatever the color of the light.
    gray = np.abs(contrast).min(axis=0) / (np.ptp(contrast, axis=0) + 0.03) * held
    pale = darkest * held
    weights = [held, gray, gray**2, (gray * level / 255) ** 2, (level < 50) + np.float32(1e-4)]
    weights += [pale >= least for least in np.quantile(pale, [0.8, 0.97, 0.997])]
    stacked = np.array(weights, np.float32)
    stacked /= stacked.sum(axis=1, keepdims=True) + 1e-9
    means = stacked @ tints.T
    spreads = np.sqrt(np.maximum(stacked @ (tints**2).T - means**2, 0))
    squares = steps**2
    edges = [np.abs(steps).mean(axis=1), squares.mean(axis=1) ** 0.5]
    edges += [(squares * squares * squares).mean(axis=1) ** (1 / 6)]
    off = np.sqrt(tints[0] ** 2 + 3 * tints[1] ** 2)
    neutral = np.array([off < limit for limit in (0.04, 0.1, 0.2)], np.float32) @ stacked.T
    lit = np.sort(tints[:, held >= held.max()], axis=1)
    range_ = lit[:, (np.array([0.01, 0.1, 0.5, 0.9, 0.99]) * lit.shape[1]).astype(int)]
    return [
        np.tanh(1.5 * means),
        np.log(spreads + 0.02),
        _tints(np.array(edges) * 20),
        np.sqrt(neutral),
        np.tanh(1.5 * range_),
        np.log(np.array([gray.mean(), edges[0].mean()]) + 0.02),
    ]


def _layout(frame: Floats) -> list[np.ndarray]:
    """A cast is the same everywhere. A sunset's color changes with height and with brightness."""
    bands = frame.reshape(4, -1, 3)
    tints, level = _tints(frame).reshape(-1, 2), frame.mean(axis=2)
    tones = frame.reshape(-1, 3)[level.argsort(axis=None)].reshape(8, -1, 3).mean(axis=1)
    bright = level.ravel() >= np.quantile(level, 0.7)
    rough = np.abs(np.diff(level, axis=1)).reshape(2, -1)
    return [
        bands.mean(axis=(1, 2)) / 255,
        _tints(bands.mean(axis=1)),
        np.diff(_tints(tones[[1, 3, 5, 6, 7]]), axis=0),
        np.log(tints[bright].std(axis=0) + 0.02),
        np.log(np.median(rough, axis=1) + 0.5),
    ]


def _tints(colors: np.ndarray) -> np.ndarray:
    tints: np.ndarray = np.tanh(1.5 * np.log(colors + 4) @ _OPPONENTS)
    return tints


def _share(shares: np.ndarray) -> np.ndarray:
    logs: np.ndarray = np.log(shares + 0.001)
    return logs
