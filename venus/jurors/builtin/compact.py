"""The image model's large matrices as small integers, which multiply almost twice as fast.

A few channels of each token are far larger than the rest, and rounding would leave the rest
nothing. So tokens and weights are first turned by the same rotation, which spreads those channels
over their neighbors and does not change the product.
"""

import logging
import zipfile
from collections.abc import Callable
from contextlib import suppress
from functools import reduce
from pathlib import Path
from typing import Any
from uuid import uuid4

import numpy as np
from numpy.typing import NDArray

from venus.jurors.builtin.weights import tensors

logger = logging.getLogger(__name__)

Tensors = dict[str, NDArray[Any]]

COMPACT_FILE = "siglip2-base-patch16-224-vision.int8.npz"
"""Needs a new name whenever `compacted` changes."""
BLOCK = 32
_LARGEST = 63
"""Seven bits: with eight, processors without VNNI overflow when they add two products."""


def is_rounded(name: str, shape: tuple[int, ...]) -> bool:
    return name.startswith("encoder.") and len(shape) == 2


def rotation() -> NDArray[np.float32]:
    """Hadamard's, with some rows negated, or a level that all channels share would pile up."""
    hadamard = reduce(np.kron, [np.array([[1, 1], [1, -1]])] * 5)
    signs = [1 if 0x4B3E_375C >> bit & 1 else -1 for bit in range(BLOCK)]
    return np.array(hadamard * np.c_[signs] / BLOCK**0.5, dtype=np.float32)


def compacted(weights: NDArray[np.float32]) -> Tensors:
    """Each large matrix becomes integers, inputs by outputs, and a `.step` for each output."""
    result: Tensors = {}
    for name, tensor in tensors(weights).items():
        if is_rounded(name, tensor.shape):
            turned = (tensor.reshape(-1, BLOCK) @ rotation()).reshape(tensor.shape)
            step = np.abs(turned).max(axis=1) / _LARGEST
            result[name] = np.rint(turned / step[:, None]).astype(np.int8).T.copy()
            result[f"{name}.step"] = step
        else:
            result[name] = np.array(tensor)
    return result


def kept_in(folder: Path, weights: Callable[[], NDArray[np.float32]]) -> Tensors:
    """Made once and kept beside the weights. The archive's own checksums show any damage."""
    path = folder / COMPACT_FILE
    try:
        with path.open("rb") as file, np.load(file) as archive:
            return dict(archive)
    except (OSError, ValueError, EOFError, zipfile.BadZipFile):
        made = compacted(weights())
    partial = path.with_suffix(f".{uuid4().hex}.npz")
    try:
        np.savez(partial, allow_pickle=False, **made)
        partial.replace(path)
    except OSError as error:
        logger.info("The image model is compacted at every start: %s.", error)
        with suppress(OSError):
            partial.unlink()
    return made
