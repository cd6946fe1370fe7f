"""What the image model sees that pixels cannot tell: whether a color or a slope belongs there."""

from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from venus.jurors.builtin.likeness import Embedding


class Scene(NamedTuple):
    """Each is a chance, from 0 to 1."""

    horizon: float
    """That flat land or water runs into the distance."""
    level: float
    """That it has a horizon or a building, which ought to stand straight."""
    glow: float
    """That the light has a color of its own: sunset, dusk, night, fire or a stage."""
    warm: float
    """That the subject is brown or orange by nature, such as soil, brick or fur."""


def scene_of(embedding: "Embedding | None") -> Scene | None:
    return None if embedding is None else _scene(embedding.astype("float32").tobytes())


@lru_cache(maxsize=256)
def _scene(embedding: bytes) -> Scene:
    """Kept, because every check of a claim asks again."""
    # Imported here because NumPy would slow the start of every command.
    import numpy as np

    from venus.jurors.builtin.likeness import scene_odds

    odds = scene_odds(np.frombuffer(embedding, np.float32))
    places = odds["horizon"] + odds["built"] + odds["no_horizon"]
    ordinary = places + odds["plain_light"]
    return Scene(
        horizon=odds["horizon"] / places,
        level=(odds["horizon"] + odds["built"]) / places,
        glow=odds["glow"] / (odds["glow"] + ordinary),
        warm=odds["warm"] / (odds["warm"] + ordinary),
    )
