"""Runs the small networks in `networks.npz`, which `python -m training.fit` makes."""

from functools import cache
from importlib.resources import files

import numpy as np

from venus.imaging.measuring.arrays import Floats

LAYERS = 3


def predict(name: str, rows: Floats) -> Floats:
    """The outputs for each row of inputs: the mean of several networks that were fitted alike."""
    stored = _stored()
    values = (rows - stored[f"{name}.mean"]) / stored[f"{name}.spread"]
    for layer in range(LAYERS):
        values = np.maximum(values, 0) if layer else values
        values = values @ stored[f"{name}.weights{layer}"] + stored[f"{name}.biases{layer}"]
    outputs: Floats = values.mean(axis=0)
    return outputs


@cache
def _stored() -> dict[str, Floats]:
    with (files(__package__) / "networks.npz").open("rb") as file, np.load(file) as stored:
        return {name: array.astype(np.float32) for name, array in stored.items()}
