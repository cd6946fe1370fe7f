"""Rebuilds the built-in judge's examples.npz from the training photos.

    python -m training.judge FOLDER

Each photo is spoiled once in each aspect. What is kept is the mean step in the embedding from the
spoiled copy back to its original. The subject is the same on both sides, so it cancels out.
The mean embedding of each genre is kept too.
"""

import sys
from collections.abc import Callable, Iterator
from io import BytesIO
from pathlib import Path

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from PIL import Image, ImageEnhance, ImageFilter

from training.corpus import corpus
from venus.edit import Edit
from venus.genres import GENRES
from venus.imaging import encode_jpeg
from venus.imaging.editing import apply_edit
from venus.jurors.builtin import weights
from venus.jurors.builtin.compact import compacted
from venus.jurors.builtin.encoder import Encoder
from venus.jurors.builtin.likeness import Embedding, genre_odds

SHIPPED = Path(__file__).parents[1] / "venus/jurors/builtin/examples.npz"
SHORT_EDGE = 512

Spoil = Callable[[Image.Image, float, Generator], Image.Image]
"""The number is how badly, up to 1."""


def _levels(image: Image.Image) -> NDArray[np.floating]:
    return np.asarray(image, np.float32) / 255


def _image(levels: NDArray[np.floating]) -> Image.Image:
    return Image.fromarray(np.rint(levels.clip(0, 1) * 255).astype(np.uint8))


def _blurred(image: Image.Image, amount: float, random: Generator) -> Image.Image:
    return image.filter(ImageFilter.GaussianBlur(0.4 + 3 * amount**1.5))


def _misfocused(image: Image.Image, amount: float, random: Generator) -> Image.Image:
    rim = Image.radial_gradient("L").resize(image.size).point(lambda level: 4 * (level - 120))
    return Image.composite(image, _blurred(image, amount, random), rim)


def _shaken(image: Image.Image, amount: float, random: Generator) -> Image.Image:
    reach, angle = 1 + 7 * amount**1.5, random.uniform(0, np.pi)
    padded = np.pad(_levels(image), ((8, 8), (8, 8), (0, 0)), "reflect")
    path = np.linspace(-reach, reach, int(2 * reach) + 2)[:, None] * (np.sin(angle), np.cos(angle))
    corners = 8 + np.rint(path).astype(int)
    return _image(np.mean([padded[y:, x:][: image.height, : image.width] for y, x in corners], 0))


def _enlarged(image: Image.Image, amount: float, random: Generator) -> Image.Image:
    factor = 1.4 + 4 * amount**1.5
    small = image.resize((int(image.width / factor), int(image.height / factor)))
    return _compressed(small, random.uniform(0, 0.3), random).resize(image.size)


def _dark(image: Image.Image, amount: float, random: Generator) -> Image.Image:
    return _image(_levels(image) ** (1 + random.uniform(0, amount / 2)) * (0.8 - 0.6 * amount))


def _burnt(image: Image.Image, amount: float, random: Generator) -> Image.Image:
    return _image(_levels(image) * (1.2 + 1.8 * amount**1.5))


def _hazy(image: Image.Image, amount: float, random: Generator) -> Image.Image:
    veil = 0.12 + amount / 2
    return _image(_levels(image) * (1 - veil) + veil * random.uniform(0.35, 0.9))


def _noisy(image: Image.Image, amount: float, random: Generator) -> Image.Image:
    coarseness = random.uniform(1, 2)
    grain = random.normal(size=(int(image.height / coarseness), int(image.width / coarseness), 4))
    mixed = grain[..., :1] + random.random() * grain[..., 1:]
    noise = _levels(_image(0.5 + mixed / 10).resize(image.size)) - 0.5
    return _image(_levels(image) + noise / noise.std() * (0.01 + 0.08 * amount**1.5))


def _compressed(image: Image.Image, amount: float, random: Generator) -> Image.Image:
    return Image.open(BytesIO(encode_jpeg(image, int(60 * (8 / 60) ** amount))))


def _smudged(image: Image.Image, amount: float, random: Generator) -> Image.Image:
    """As a cheap camera does: noise is wiped away with the detail, and the rest is sharpened."""
    wiped = image.filter(ImageFilter.MedianFilter(3 if amount < 0.6 else 5))
    return wiped.filter(ImageFilter.UnsharpMask(2 + 2 * amount, int(40 + 140 * amount), 2))


def _cast(image: Image.Image, amount: float, random: Generator) -> Image.Image:
    hues = random.uniform(0, 2 * np.pi) + np.arange(3) * 2 * np.pi / 3
    return _image(_levels(image) * (1 + (0.08 + 0.2 * amount) * np.cos(hues)))


def _muddy(image: Image.Image, amount: float, random: Generator) -> Image.Image:
    return _cast(ImageEnhance.Color(image).enhance(0.8 - amount / 2), amount / 4, random)


def _cut(image: Image.Image, amount: float, random: Generator) -> Image.Image:
    """To one corner, which cuts through most subjects."""
    width, height = (round(side * (0.75 - amount / 4)) for side in image.size)
    left, top = random.integers(2, size=2) * (image.width - width, image.height - height)
    return image.crop((left, top, left + width, top + height))


def _crooked(image: Image.Image, amount: float, random: Generator) -> Image.Image:
    turned = apply_edit(image, Edit(rotate=random.choice([1, -1]) * (4 + 10 * amount)))
    return _cut(turned, amount - 1, random)


SPOILS: dict[str, list[Spoil]] = {
    "focus": [_blurred, _misfocused, _shaken, _enlarged],
    "light": [_dark, _burnt, _hazy],
    "craft": [_noisy, _compressed, _smudged],
    "color": [_cast, _muddy],
    "composition": [_cut, _crooked],
}


def embeddings(encoder: Encoder, path: Path, number: int) -> Iterator[Embedding]:
    """Of the photo, of it in black and white, and of its spoiled copies."""

    def embedded(image: Image.Image) -> Embedding:
        return encoder.embed(Image.open(BytesIO(encode_jpeg(image))))

    random, photo = np.random.default_rng(number), Image.open(path).convert("RGB")
    scale = SHORT_EDGE / min(photo.size)
    photo = photo.resize((round(photo.width * scale), round(photo.height * scale)))
    yield embedded(photo)
    yield embedded(photo.convert("L"))
    for spoils in SPOILS.values():
        yield embedded(spoils[number % len(spoils)](photo, random.uniform(0.3, 1), random))


def ship(photos: list[list[Embedding]]) -> None:
    originals, grays, *copies = np.swapaxes(photos, 0, 1)
    vectors = {"all": originals.mean(axis=0)}
    steps = (originals - np.array(copies)).mean(axis=1)
    # Black and white is a choice, so it must move a photo along none of the steps.
    drained = (originals - grays).mean(axis=0)
    steps -= np.outer(steps @ drained, drained) / (drained @ drained)
    # Blur also looks a little like bad light. Each of these reads one step and none of the others.
    vectors |= zip(SPOILS, np.linalg.pinv(steps).T, strict=True)
    by_aspect = dict(zip(SPOILS, steps / (steps**2).sum(axis=1, keepdims=True), strict=True))
    vectors["technique"] = np.mean([by_aspect[each] for each in ("focus", "light", "craft")], 0)
    for genre in GENRES:
        odds = np.array([genre_odds(original)[genre] for original in originals])
        # A genre with few photos is drawn toward the mean of all.
        vectors[genre] = (odds @ originals + 3 * vectors["all"]) / (odds.sum() + 3)
    stacked = np.array(list(vectors.values()), np.float16)
    np.savez_compressed(SHIPPED, names=list(vectors), vectors=stacked)


def main(folder: str) -> None:
    original = weights.obtain(weights.cache_folder(), download=True, on_progress=None)
    encoder, entries = Encoder(compacted(original)), corpus(Path(folder))
    ship([list(embeddings(encoder, entry.file, n)) for n, entry in enumerate(entries)])


if __name__ == "__main__":
    main(*sys.argv[1:])
