"""Sharpness and noise, from two small patches of real pixels in each tile.

The work is the same for any size of photo, and nothing is resampled: shrinking hides both faults.
"""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from venus.imaging.measurements import GRID, Detail
from venus.imaging.measuring.arrays import Floats, floats, gradients, smoothed, tile_means, whole

PATCH = 72
CELLS = 8
"""A patch is placed on one of `CELLS` x `CELLS` spots in its tile."""
BLOCK = 8
MOST_BLUR = 8.0
SHRUNK = 1200
"""A photo with a shorter long edge has most likely been scaled down."""
FINE, COARSE = 0.33, 2.33
"""The variances by which the two gradients are blurred, their own differencing included."""


def measure(small: Image.Image, luma: NDArray[np.uint8]) -> Detail:
    energy = _energy(small)
    side = GRID * CELLS
    cells = floats(Image.fromarray(energy).resize((side, side), Image.Resampling.BOX))
    tiles = cells.reshape(GRID, CELLS, GRID, CELLS).swapaxes(1, 2).reshape(GRID**2, -1)

    noise, grain = _noise(_patches(luma, tiles.argmin(axis=1)), max(luma.shape))
    blur, smear = _blur(_patches(luma, tiles.argmax(axis=1)), noise)
    contrast = tile_means(np.sqrt(energy))
    return Detail(
        blur=blur,
        smear=smear,
        noise=round(noise, 2),
        grain=[round(float(value), 1) for value in grain],
        interest=_interest(small, contrast),
        bite=_bite(small),
        texture=round(float(contrast.mean()), 2),
    )


def interest(small: Image.Image) -> list[int]:
    """`Detail.interest` alone, which is all that a crop changes."""
    return _interest(small, tile_means(np.sqrt(_energy(small))))


def _energy(small: Image.Image) -> Floats:
    across, down = gradients(smoothed(np.pad(floats(small.convert("L")), 2, mode="edge")))
    return across**2 + down**2


def _patches(luma: NDArray[np.uint8], spots: NDArray[np.intp]) -> Floats:
    def span(tile: NDArray[np.intp], cell: NDArray[np.intp], size: int) -> NDArray[np.intp]:
        middle = (tile * CELLS + cell + 0.5) * size / (GRID * CELLS)
        start = np.clip(middle - PATCH / 2, 0, max(size - PATCH, 0)).astype(np.intp)
        indexes: NDArray[np.intp] = start[:, None] + np.arange(PATCH)
        return indexes.clip(max=size - 1)

    tiles = np.arange(GRID**2)
    rows = span(tiles // GRID, spots // CELLS, luma.shape[0])
    columns = span(tiles % GRID, spots % CELLS, luma.shape[1])
    return luma[rows[:, :, None], columns[:, None, :]].astype(np.float32)


def _blur(patches: Floats, noise: float) -> tuple[list[float | None], float]:
    """Blurring a crisp edge flattens it much and a soft one little, whatever its contrast."""
    fine = np.stack(gradients(patches[:, 4:-4, 4:-4])).reshape(2, len(patches), -1)
    coarse = np.stack(gradients(smoothed(patches, 4))).reshape(2, len(patches), -1)
    strength = (coarse**2).sum(axis=0)
    # Edges are picked on the coarse gradient, so that noise is not taken for crispness.
    picked = np.argpartition(strength, -150, axis=1)[None, :, -150:]
    fine, coarse = np.take_along_axis(fine, picked, 2), np.take_along_axis(coarse, picked, 2)
    floor = 0.6 + 0.5 * noise
    # Noise and rounding show in both gradients, more in the fine one, and would look crisp.
    product = (fine * coarse).sum(axis=0) - 0.15 * (noise**2 + 0.1)
    spread, has_edge = _spread(product, (coarse**2).sum(axis=0), floor)

    by_direction = []
    for angle in np.arange(4) * np.pi / 4:
        along_fine, along_coarse = (
            g[0] * np.cos(angle) + g[1] * np.sin(angle) for g in (fine, coarse)
        )
        facing = along_coarse**2 > 0.6 * (coarse**2).sum(axis=0)
        along_coarse *= facing
        spreads, seen = _spread(along_fine * along_coarse, along_coarse**2, floor / 2)
        if seen.sum() >= 3:
            by_direction.append(float(np.quantile(spreads[seen], 0.1)))
    blur = [round(float(s), 2) if seen else None for s, seen in zip(spread, has_edge, strict=True)]
    crispest = float(spread[has_edge].min(initial=MOST_BLUR))
    return blur, round(max(by_direction, default=crispest), 2)


def _spread(product: Floats, power: Floats, floor: float) -> tuple[Floats, NDArray[np.bool_]]:
    """The blur of an ideal edge whose two gradients have this ratio, and whether there is one."""
    ratio = (product.sum(axis=1).clip(0) / (power.sum(axis=1) + 1e-6)) ** 2
    variance = (COARSE - FINE) / np.maximum(ratio - 1, 1e-3) - FINE
    return np.sqrt(np.clip(variance, 0, MOST_BLUR**2)), power.mean(axis=1) > floor**2


def _noise(patches: Floats, long_edge: int) -> tuple[float, Floats]:
    """A second difference both ways cancels shading and straight edges (Immerkær, 1996)."""

    def blocks(values: Floats) -> Floats:
        return _block_means(values, BLOCK).reshape(len(values), -1)

    # Neighbors two apart, since demosaicing and compression smooth noise between adjacent ones.
    rows = patches[:, 4:] - 2 * patches[:, 2:-2] + patches[:, :-4]
    residual = rows[:, :, 4:] - 2 * rows[:, :, 2:-2] + rows[:, :, :-4]
    fine = blocks(residual**2) / 36
    inner = patches[:, 2:-2, 2:-2]
    level = blocks(inner)
    total = blocks(inner**2) - level**2
    # Noise is cut off near black and white, so those blocks would hide it.
    usable = (level > 16) & (level < 240)
    if usable.sum() < 100:
        usable[:] = True
    smoothest = usable & (total <= np.quantile(total[usable], 0.01))
    # Noise has all of its variance at the finest scale, and texture only a part.
    # That part is large in a photo that has been shrunk, and small at a camera's own size.
    part = min(max(400 / long_edge, 0.15), 0.5)
    texture = max(float(np.median(total[smoothest]) - np.median(fine[smoothest])), 0) / (1 - part)
    variance = max(float(np.median(fine[smoothest])) - part * texture, 0)
    noise = variance**0.5
    if long_edge < SHRUNK:
        # Gravel or fur from edge to edge passes so far, but unlike noise it outlasts averaging.
        noise *= min(1.9 * noise / (_coarse_noise(patches) + 1e-3), 1) ** 4
    return noise, np.sqrt(np.quantile(fine, 0.25, axis=1))


def _coarse_noise(patches: Floats) -> float:
    """The noise that would account for the smoothest area after averaging 3 x 3 pixels."""
    averaged = _block_means(patches, 3)
    residual = np.diff(np.diff(averaged, 2, axis=1), 2, axis=2)
    deviation = np.sqrt(_block_means(residual**2, 11)) / 2
    level = _block_means(averaged[:, 1:-1, 1:-1], 11)
    usable = deviation[(level > 16) & (level < 240)]
    return float((usable if usable.size > 5 else deviation).min())


def _block_means(patches: Floats, side: int) -> Floats:
    count = patches.shape[1] // side
    cut = patches[:, : count * side, : count * side]
    means: Floats = cut.reshape(-1, count, side, count, side).mean(axis=(2, 4))
    return means


def _bite(small: Image.Image) -> list[float]:
    image = small.convert("L")
    image.thumbnail((512, 512), Image.Resampling.BICUBIC, reducing_gap=None)
    gray = np.pad(floats(image), 1, mode="edge")
    around = gray[2:, 1:-1] + gray[:-2, 1:-1] + gray[1:-1, 2:] + gray[1:-1, :-2]
    laplacian = 4 * gray[1:-1, 1:-1] - around
    return [round(float(value), 1) for value in np.sqrt(tile_means(laplacian**2))]


def _interest(small: Image.Image, contrast: Floats) -> list[int]:
    colors = floats(small.resize((32, 32), Image.Resampling.BOX).convert("YCbCr")) * (1, 2, 2)
    unusual = tile_means(np.linalg.norm(colors - np.median(colors, axis=(0, 1)), axis=2))
    interest = contrast / (contrast.max() + 0.1) + unusual / (unusual.max() + 1)
    return whole(interest * 50)
