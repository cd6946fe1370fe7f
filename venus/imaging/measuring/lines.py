"""Long straight lines near level and near plumb, by a Hough transform of thinned edges."""

import numpy as np
from PIL import Image

from venus.imaging.measurements import Line, Lines
from venus.imaging.measuring.arrays import Floats, floats, gradients, smoothed
from venus.region import Region

LONG_EDGE = 512
ANGLES = np.arange(-30, 31, dtype=np.float32) / 2
MOST_POINTS = 6000
SHORTEST = 0.2


def measure(small: Image.Image) -> Lines:
    image = small.convert("L")
    image.thumbnail((LONG_EDGE, LONG_EDGE), Image.Resampling.BILINEAR, reducing_gap=None)
    across, down = gradients(smoothed(np.pad(floats(image), 2, mode="edge")))
    plumb = [
        Line(
            angle=-line.angle,
            length=line.length,
            region=Region(x=box.y, y=box.x, width=box.height, height=box.width),
        )
        for line in _level_lines(down.T, across.T)
        for box in [line.region]
    ]
    return Lines(level=_level_lines(across, down), plumb=plumb, symmetry=_symmetry(image))


def _level_lines(across: Floats, down: Floats) -> list[Line]:
    height, width = down.shape
    if min(height, width) < 32:
        return []
    strength = np.abs(down)
    ridge = (strength >= np.roll(strength, 1, 0)) & (strength > np.roll(strength, -1, 0))
    ridge &= (strength > 1.2) & (np.abs(across) < 0.45 * strength)
    # The edge of a scan or a drawn border is no line of the scene.
    margin = max(3, height // 25)
    ridge[:margin] = ridge[-margin:] = False
    y, x = np.nonzero(ridge)
    keep = np.argsort(-strength[y, x], kind="stable")[:MOST_POINTS]
    y, x = y[keep], x[keep]
    slope = np.degrees(np.arctan(across[y, x] / down[y, x]))

    # An edge from dark to light and one from light to dark are different lines.
    span = height + width
    rise = np.tan(np.radians(ANGLES))[:, None] * (x - width / 2).astype(np.float32)
    start = y + width / 2 + span * (down[y, x] > 0)
    rows = np.rint(rise + start.astype(np.float32)).astype(np.int32)
    agrees = np.abs(slope - ANGLES[:, None]) < 8
    bins = rows + 2 * span * np.arange(len(ANGLES), dtype=np.int32)[:, None]

    lines = []
    votes = np.bincount(bins[agrees], minlength=2 * span * len(ANGLES))
    for _ in range(4):
        turn, row = divmod(int((votes[1:] + votes[:-1]).argmax()), 2 * span)
        distance = np.abs(rows[turn] - row - 0.5)
        on_line = agrees[turn] & (distance < 1)
        length = len(np.unique(x[on_line])) / width
        if length < SHORTEST:
            break
        left, right = x[on_line].min() / width, (x[on_line].max() + 1) / width
        top = max(y[on_line].min() / height - 0.02, 0)
        bottom = min(y[on_line].max() / height + 0.02, 1)
        left, right, top, bottom = (round(float(v), 3) for v in (left, right, top, bottom))
        region = Region(x=left, y=top, width=round(right - left, 3), height=round(bottom - top, 3))
        lines.append(Line(angle=float(ANGLES[turn]), length=round(length, 2), region=region))
        spent = np.flatnonzero(distance <= 4)
        np.subtract.at(votes, bins[:, spent][agrees[:, spent]], 1)
        agrees[:, spent] = False
    return sorted(lines, key=lambda line: -line.length)


def _symmetry(image: Image.Image) -> float:
    values = floats(image.resize((48, 48), Image.Resampling.BOX))
    # Each row loses its mean, or any sky above any ground would count as symmetry.
    values = values - values.mean(axis=1, keepdims=True)
    return round(float((values * values[:, ::-1]).sum() / ((values**2).sum() + values.size)), 2)
