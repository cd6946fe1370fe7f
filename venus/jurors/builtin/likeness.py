"""What an embedding says of a photo: its likeness to prompts, and to example photos.

The prompts are in `prompts.toml`. `training/judge.py` makes `examples.npz`.
"""

import math
import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from statistics import fmean
from typing import Any

import numpy as np
from numpy.typing import NDArray

from venus.genres import GENRES
from venus.jurors.builtin.embed_prompts import strings_in

Embedding = NDArray[np.float32]

TAUGHT = ("focus", "light", "craft", "color", "composition")
"""The aspects in which the examples were spoiled."""

_SHARPNESS = 113
"""Turns likenesses into probabilities. It is the factor that the model learned."""


def standing(embedding: Embedding, scale: str) -> float:
    """Where the photo lies between a scale's poor and good prompts: about -2 to 2."""
    table = _prompts()["scales"][scale]
    direction = directions()[scale] - table.get("discount", 0) * directions()["subject"]
    return float((embedding @ direction - table["middle"]) / table["spread"])


def soundness(embedding: Embedding, aspect: str, among: str = "all") -> float:
    """0 for the mean example, of all or of one genre, and -1 for its copy spoiled in `aspect`.

    That is one of `TAUGHT`, or `technique` for focus, light and craft together.
    """
    return float((embedding - _examples()[among]) @ _examples()[aspect])


@cache
def directions() -> dict[str, Embedding]:
    """From poor toward good: `appeal`, `quality`, and how pleasant the `subject` is."""
    return {name: _mean_difference(table["pairs"]) for name, table in _prompts()["scales"].items()}


def familiarity(embedding: Embedding) -> float:
    """The greatest likeness to any genre's prompt. It is low for what no genre describes."""
    return max(_likeness(embedding, "genres").values())


def leaning(embedding: Embedding, genre: str, dimension: str) -> float:
    """How one dimension's pair of prompts sets the photo apart from its genre: -1 to 1."""
    direction = _mean_difference([_prompts()["dimensions"][dimension]])
    return float(np.tanh((embedding - _examples()[genre]) @ direction / 0.04))


def genre_odds(embedding: Embedding, sharpness: float = _SHARPNESS) -> dict[str, float]:
    likeness = np.array([max(each.values()) for each in _subtypes(embedding).values()])
    odds = np.exp(sharpness * (likeness - likeness.max()))
    return dict(zip(GENRES, (odds / odds.sum()).tolist(), strict=True))


def subtype(embeddings: Sequence[Embedding], genre: str) -> str:
    likeness = _subtypes(np.mean(embeddings, axis=0))[genre]
    return max(likeness, key=likeness.__getitem__)


def scene_odds(embedding: Embedding) -> dict[str, float]:
    """For each group of prompts under `scenes`. Only their ratios mean anything."""
    likeness = _likeness(embedding, "scenes")
    return {
        key: sum(math.exp(_SHARPNESS * likeness[prompt]) for prompt in prompts)
        for key, prompts in _prompts()["scenes"].items()
    }


def _subtypes(embedding: Embedding) -> dict[str, dict[str, float]]:
    """By genre. A subtype covers unlike subjects, so its two nearest prompts speak for it."""
    likeness = _likeness(embedding, "genres")
    return {
        genre: {
            key: fmean(sorted(likeness[prompt] for prompt in prompts)[-2:])
            for key, prompts in _prompts()["genres"][genre].items()
        }
        for genre in GENRES
    }


def _likeness(embedding: Embedding, table: str) -> dict[str, float]:
    """To each prompt of one table."""
    prompts, matrix = _stacked(table)
    return dict(zip(prompts, (matrix @ embedding).tolist(), strict=True))


@cache
def _stacked(table: str) -> tuple[list[str], Embedding]:
    prompts = list(strings_in(_prompts()[table]))
    return prompts, np.array([_vectors()[prompt] for prompt in prompts])


def _mean_difference(pairs: list[list[str]]) -> Embedding:
    mean: Embedding = np.mean([_vectors()[good] - _vectors()[poor] for good, poor in pairs], axis=0)
    return mean


@cache
def _prompts() -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "prompts.toml").read_text("utf-8"))


def _vectors() -> dict[str, Embedding]:
    return _shipped("prompts.npz")


def _examples() -> dict[str, Embedding]:
    return _shipped("examples.npz")


@cache
def _shipped(name: str) -> dict[str, Embedding]:
    with (files(__package__) / name).open("rb") as file, np.load(file) as stored:
        vectors = stored["vectors"].astype(np.float32)
        return dict(zip(stored["names"].tolist(), vectors, strict=True))
