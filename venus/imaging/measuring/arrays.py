import numpy as np
from numpy.typing import NDArray
from PIL import Image

from venus.imaging.measurements import GRID

Floats = NDArray[np.float32]


def floats(image: Image.Image) -> Floats:
    return np.asarray(image, dtype=np.float32)


def tile_means(values: NDArray[np.generic]) -> Floats:
    """The mean of each tile of the grid, as a flat array."""
    image = Image.fromarray(values.astype(np.float32, copy=False))
    return floats(image.resize((GRID, GRID), Image.Resampling.BOX)).ravel()


def whole(values: Floats) -> list[int]:
    return [round(float(value)) for value in values]


def smoothed(values: Floats, times: int = 1) -> Floats:
    """Blurs the last two axes by a variance of `times / 2`, and trims `times` from each side."""
    for _ in range(2 * times):
        values = values[..., 1:] + values[..., :-1]
        values = values[..., 1:, :] + values[..., :-1, :]
    return values / np.float32(16**times)


def gradients(values: Floats) -> tuple[Floats, Floats]:
    """Central differences across and down the last two axes, trimmed by one on each side."""
    across = values[..., 1:-1, 2:] - values[..., 1:-1, :-2]
    down = values[..., 2:, 1:-1] - values[..., :-2, 1:-1]
    return across / 2, down / 2
