"""How well the picture's structure lines up with each angle near level and near plumb.

A small network weighs these profiles. Fine scales see crisp lines, and coarse ones the edge of a
field or a row of trees.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image

from venus.imaging.measurements import Lean
from venus.imaging.measuring.arrays import Floats, floats, gradients, smoothed
from venus.imaging.measuring.networks import predict

STEP = 0.5
ANGLES = np.arange(-15, 15 + STEP, STEP)
"""Degrees counterclockwise."""
STRIPS = 32
_HORIZON = 17
"""The cue for the boldest line across the frame, at the middle scale."""


def measure(small: Image.Image) -> Lean:
    cues = profiles(small)
    scores = predict("lean", cues)[:, 0]
    chances = np.exp(scores.clip(-50, 50), dtype=np.float64)
    near = (np.abs(ANGLES - ANGLES[:, None]) <= 1) * chances
    best = near.sum(axis=1).argmax()
    return Lean(
        angle=round(float(np.average(ANGLES, weights=near[best] ** 2)), 1),
        # A score of 0 stands for having nothing to go by.
        certainty=round(float(near[best].sum() / (chances.sum() + 1)), 3),
        horizon=round(float(np.exp(cues[max(best - 1, 0) : best + 2, _HORIZON].max())), 2),
        upright=round(float(near[len(ANGLES) // 2].sum() / chances.sum()), 3),
    )


def profiles(small: Image.Image) -> Floats:
    """One row for each of `ANGLES`, and one column for each cue."""
    scale = 384 / (small.width * small.height) ** 0.5
    size = [min(max(round(side * scale / 4), STRIPS + 8), 256) * 4 for side in small.size]
    image = small.resize((size[0], size[1]), Image.Resampling.BILINEAR)
    cues: list[np.ndarray] = []
    for planes, blur, floor in [
        (floats(image.convert("L"))[None], 1, 1.0),
        (floats(image.reduce(2).convert("L"))[None], 2, 1.0),
        (np.stack([floats(band) for band in image.reduce(4).convert("YCbCr").split()]), 1, 1.5),
    ]:
        across, down = gradients(smoothed(planes, blur))
        cues += _lines(across, down, floor)
        cues += [cue[::-1] for cue in _lines(down.swapaxes(1, 2), across.swapaxes(1, 2), floor)]
        cues += _grain(across, down, floor)
    logs = np.log(np.array(cues, np.float32).T + 0.01)
    return np.hstack([logs, logs - logs.mean(axis=0), logs - logs.max(axis=0)])


def _lines(across: Floats, down: Floats, floor: float) -> list[np.ndarray]:
    """Edges of one sign add up along a line at the right angle, and all else cancels."""
    power = (down**2).sum(axis=0)
    edges = down / np.sqrt(power + 4 * (across**2).sum(axis=0) + floor**2)
    ridge = np.zeros_like(power, bool)
    ridge[1:-1] = (power[1:-1] >= power[:-2]) & (power[1:-1] > power[2:])
    bold = down / np.sqrt(power + (6 * floor) ** 2)
    cues = []
    for values in (edges * ridge, bold):
        quarters = _sums_along_lines(values)
        whole = quarters.sum(axis=0)
        strength = (whole**2).sum(axis=1)
        # A horizon shows at both ends of the frame, and a branch or a slope seldom does.
        shown = (quarters * whole).sum(axis=2) / np.sqrt(strength + 1e-6)
        ends = 4 * np.minimum(shown[0], shown[-1]).max(axis=1).clip(0)
        cues += [np.sqrt(strength.max(axis=1)), (strength**2).mean(axis=1) ** 0.25, ends]
    return cues


def _sums_along_lines(planes: Floats) -> Floats:
    """Along each line across the frame: by quarter of its length, angle, plane and row."""
    _, height, width = planes.shape
    cuts = np.linspace(0, width, STRIPS + 1).astype(np.intp)
    strips = np.add.reduceat(planes, cuts[:-1], axis=2).transpose(2, 0, 1) / width
    rises = np.tan(np.radians(ANGLES))[:, None] * (cuts[1:] + cuts[:-1] - width) / 2
    reach = int(rises.max()) + 2
    padded = np.pad(strips, ((0, 0), (0, 0), (reach, reach)))
    # Each strip is spread over its neighboring rows, so that no angle gains by rounding.
    padded = (padded[..., :-2] + 2 * padded[..., 1:-1] + padded[..., 2:]) / 2
    windows = sliding_window_view(np.ascontiguousarray(padded), height, axis=2)
    starts = np.rint(reach - 1 - rises).astype(np.intp)
    shifted = windows[np.arange(STRIPS)[:, None], :, starts.T]
    sums: Floats = shifted.reshape(4, -1, *shifted.shape[1:]).sum(axis=1)
    return sums


def _grain(across: Floats, down: Floats, floor: float) -> list[np.ndarray]:
    """The directions of short straight pieces, such as windows, trunks and ripples."""
    xx, yy, xy = (
        floats(Image.fromarray(product.sum(axis=0)).reduce(6)).ravel()
        for product in (across**2, down**2, across * down)
    )
    straight = (np.hypot(yy - xx, 2 * xy) / (xx + yy + floor**2 / 2)) ** 8
    angle = np.degrees(np.arctan2(2 * xy, yy - xx) / 2)
    cues = []
    for offsets in (angle, angle % 180 - 90):
        near = np.abs(offsets) < 20
        closeness = np.exp(-((offsets[near] - ANGLES[:, None].astype(np.float32)) ** 2) / 2)
        cues.append(closeness @ straight[near] * 20 / len(angle))
    return cues
