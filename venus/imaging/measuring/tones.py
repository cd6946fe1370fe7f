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
        brightness=whole(tile_means(gray)),
        blown=whole(tile_means(blown) * 100),
        crushed=whole(tile_means(brightest <= CRUSHED) * 100),
    )


def _levels(values: np.ndarray, *shares: float) -> list[float]:
    below = np.cumsum(Image.fromarray(values).histogram()) / values.size
    return [float(level) for level in np.searchsorted(below, shares)]
