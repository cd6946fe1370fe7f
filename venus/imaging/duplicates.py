"""Finds photos that are one picture resized, cropped or saved again.

Small sketches name a few suspects for each photo. A suspect is then laid over the photo, and is a
copy only if it fits inside it and no patch differs. Frames of a burst fail one test or the other.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import product

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Pixels = NDArray[np.float32]
Window = tuple[float, float, float, float]
"""Left, top, right and bottom, as fractions of the frame."""

_SKETCH = 32
_SPANS = [(0, 1), (0.07, 0.93), (0, 0.86), (0.14, 1), (0.16, 0.84)]
_WINDOWS: list[Window] = [(x0, y0, x1, y1) for (x0, x1), (y0, y1) in product(_SPANS, _SPANS)]
_WAVES = 6
_SUSPECTS = 4
_LEAST_LIKENESS = 0.6
_LEAST_SKETCH_FIT = 0.96
_FINE = 96
_PATCH = 8
_MOST_PATCH_ERROR = 0.3
_GRAIN = 8
"""Gray levels of contrast below which a difference may come from compression."""
_MOST_TONE_SHIFT = 10


def sketch(image: Image.Image) -> bytes:
    """A kilobyte that stands for the photo in `copy_groups`."""
    return image.convert("L").resize((_SKETCH, _SKETCH), Image.Resampling.BILINEAR).tobytes()


def copy_groups(sketches: Sequence[bytes], load: Callable[[int], Image.Image]) -> list[int]:
    """For each photo, the index of the first of its copies, or its own.

    `load` gives a photo in RGB, a few hundred pixels long. It is called only for close suspects.
    """
    load = lru_cache(64)(load)
    first = list(range(len(sketches)))

    def root(index: int) -> int:
        while first[index] != index:
            first[index] = index = first[first[index]]
        return index

    for part, whole, window in _suspects(sketches):
        if root(part) == root(whole):
            continue
        small = [
            Image.frombytes("L", (_SKETCH, _SKETCH), sketches[i]).convert("F")
            for i in (part, whole)
        ]
        window, fit = _align(small[0], small[1], window, sizes=(16, 24))
        if fit >= _LEAST_SKETCH_FIT and _is_copy(load(part), load(whole), window):
            low, high = sorted((root(part), root(whole)))
            first[high] = low
    return [root(index) for index in range(len(sketches))]


def _suspects(sketches: Sequence[bytes]) -> Iterator[tuple[int, int, Window]]:
    """A photo, another of which it may be a part, and about which part."""
    twins = defaultdict(list)
    for index, one in enumerate(sketches):
        twins[one].append(index)
    for first, *others in twins.values():
        yield from ((other, first, _WINDOWS[0]) for other in others)
    indexes = [first for first, *_ in twins.values()]
    if len(indexes) < 2:
        return
    frames = np.frombuffer(b"".join(twins), np.uint8).reshape(-1, _SKETCH, _SKETCH)
    windows = np.stack([_describe(frames, window) for window in _WINDOWS])
    count = min(_SUSPECTS, len(indexes) - 1)
    for start in range(0, len(indexes), 64):
        parts = windows[0, start : start + 64]
        likeness = parts @ windows[0].T
        for described in windows[1:]:
            np.maximum(likeness, parts @ described.T, out=likeness)
        np.fill_diagonal(likeness[:, start:], -1)
        for row, wholes in enumerate(np.argpartition(likeness, -count)[:, -count:]):
            for whole in wholes[likeness[row, wholes] >= _LEAST_LIKENESS]:
                window = _WINDOWS[np.argmax(windows[:, whole] @ parts[row])]
                yield indexes[start + row], indexes[whole], window


def _describe(frames: NDArray[np.uint8], window: Window) -> Pixels:
    """The window's coarsest waves of light and dark, as unit vectors."""
    left, top, right, bottom = window
    waves = (_cosines(top, bottom) @ frames @ _cosines(left, right).T).reshape(len(frames), -1)
    # Most photos share their slowest waves, such as a bright sky, so those count for less.
    waves *= np.hypot(*np.indices((_WAVES, _WAVES))).ravel() ** 0.75
    unit: Pixels = waves / (np.linalg.norm(waves, axis=1, keepdims=True) + 1e-6)
    return unit


@cache
def _cosines(start: float, end: float) -> Pixels:
    edges = np.clip((np.arange(_SKETCH + 1) / _SKETCH - start) / (end - start), 0, 1)
    middles = (edges[1:] + edges[:-1]) / 2
    cosines = np.cos(np.pi * np.outer(np.arange(_WAVES), middles)) * np.diff(edges)
    return np.asarray(cosines, np.float32)


def _cut(image: Image.Image, window: Window, size: int) -> Pixels:
    left, top, right, bottom = window
    box = (left * image.width, top * image.height, right * image.width, bottom * image.height)
    return np.asarray(image.resize((size, size), Image.Resampling.BILINEAR, box), np.float32)


def _align(
    part: Image.Image, whole: Image.Image, window: Window, *, sizes: Sequence[int]
) -> tuple[Window, float]:
    """The window of `whole` that looks most like `part`, by Gauss-Newton, and their correlation."""
    for size in sizes:
        wanted = _cut(part, _WINDOWS[0], size)
        down, across = np.gradient(wanted, 1 / size)
        ramp = (np.arange(size) + 0.5) / size
        slopes = [across * (1 - ramp), down * (1 - ramp[:, None]), across * ramp]
        moves = np.stack([*slopes, down * ramp[:, None]]).reshape(4, -1)
        solve = np.linalg.solve(moves @ moves.T + np.eye(4), moves)
        for _ in range(6):
            error = (wanted - _cut(whole, window, size)).ravel()
            step = np.clip(solve @ (error - error.mean()), -0.08, 0.08)
            span = [window[2] - window[0], window[3] - window[1]] * 2
            moved = np.clip(window + step * span, (0, 0, 0.55, 0.55), (0.45, 0.45, 1, 1))
            window = tuple(moved.tolist())
            if np.abs(step).max() < 0.03 / size:
                break
    found = _cut(whole, window, size)
    spread = float(found.std() * wanted.std())
    return window, float(np.mean((found - found.mean()) * wanted)) / max(spread, 1)


def _is_copy(part: Image.Image, whole: Image.Image, window: Window) -> bool:
    gray = part.convert("F"), whole.convert("F")
    fine = max(3, min(_FINE, *(edge * 2 // 3 for edge in part.size + whole.size)) // _PATCH)
    window, _ = _align(*gray, window, sizes=(32, fine * _PATCH))
    tones = _cut(part, _WINDOWS[0], 8) - _cut(whole, window, 8)
    if np.abs(tones).mean(axis=(0, 1)).max() > _MOST_TONE_SHIFT:
        return False
    ours, theirs = (
        _cut(image, cut, fine * _PATCH).reshape(fine, _PATCH, fine, _PATCH)
        for image, cut in zip(gray, (_WINDOWS[0], window), strict=True)
    )
    contrast = np.maximum(ours.std(axis=(1, 3)), theirs.std(axis=(1, 3)))
    error = (ours - theirs).std(axis=(1, 3))
    # A plain sky or a dark frame has too little in it to tell one from another.
    has_detail = error.mean() < 0.35 * contrast.mean()
    return bool(has_detail and (error / (contrast + _GRAIN)).max() <= _MOST_PATCH_ERROR)
