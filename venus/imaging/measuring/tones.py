import numpy as np
from PIL import Image

from venus.imaging.measurements import Tones
from venus.imaging.measuring.arrays import tile_means, whole

BLOWN = 250
CRUSHED = 5


def measure(small: Image.Image) -> Tones:
    gray = np.asarray(small.convert("L"))
    red, green, blue = (np.asarray(band) for band in small.split())
    brightest = np.maximum(np.maximum(red, green), blue)
    black, shadows, median, highlights, white = _levels(gray, 0.005, 0.1, 0.5, 0.9, 0.995)
    blown = gray >= BLOWN
    return Tones(
        black=black,
        shadows=shadows,
        median=median,
        highlights=highlights,
        white=white,
        peak=_levels(brightest, 0.999)[0],
        clipped=round(float((brightest >= 253).mean()), 4),
        near_white=round(float(((gray >= 220) & ~blown).mean()), 4),
        washed=round(_washed(gray), 3),
        brightness=whole(tile_means(gray)),
        blown=whole(tile_means(blown) * 100),
        crushed=whole(tile_means(brightest <= CRUSHED) * 100),
    )


def _levels(values: np.ndarray, *shares: float) -> list[float]:
    below = np.cumsum(Image.fromarray(values).histogram()) / values.size
    return [float(level) for level in np.searchsorted(below, shares)]


def _washed(gray: np.ndarray) -> float:
    """A white backdrop meets its subject at an edge; a burnt-out surface fades into white."""
    reach = max(2, max(gray.shape) // 200)
    beside = []
    for view in (gray, gray[:, ::-1], gray.T, gray.T[:, ::-1]):
        leaving = (view[:, : -reach - 1] >= BLOWN) & (view[:, 1:-reach] < BLOWN)
        beside.append(view[:, reach + 1 :][leaving])
    levels = np.concatenate(beside)
    return float((levels >= 215).mean()) if levels.size else 0.0
