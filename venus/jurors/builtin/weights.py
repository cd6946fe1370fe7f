"""The vision half of SigLIP2 (Apache-2.0): where its weights are, and fetching them once."""

import hashlib
import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import platformdirs

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Progress = Callable[[int, int], None]
"""Called with the bytes fetched so far, and the bytes in all."""

OWN_FILE = "siglip2-base-patch16-224-vision.f32"
WHOLE_FILE = "model.safetensors"
WIDTH, HIDDEN, LAYERS, PATCH, SIDE = 768, 3072, 12, 16, 224


class NoWeights(Exception):
    """Says why the judge has to do without."""


@dataclass(frozen=True)
class Release:
    """The vision tensors lie side by side in the model's file, so only that range is fetched."""

    url: str
    start: int
    size: int
    sha256: str


SIGLIP2 = Release(
    url="https://huggingface.co/google/siglip2-base-patch16-224/resolve/"
    "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2/model.safetensors",
    start=1_129_264_008,
    size=371_536_896,
    sha256="18961e504f32bb65c0c1bb0ae3d0b23b7b2d587c733644d3df1be655b4a52fb5",
)


def cache_folder() -> Path:
    return platformdirs.user_cache_path("venus")


def present(folder: Path) -> bool:
    return any(_size(folder / name) for name in (OWN_FILE, WHOLE_FILE))


def obtain(
    folder: Path, *, download: bool, on_progress: Progress | None, release: Release = SIGLIP2
) -> "NDArray[np.float32]":
    """The weights, checked and mapped from disk."""
    found = _find(folder, release)
    if found is None and download:
        from filelock import FileLock

        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / f"{OWN_FILE}.lock"):
            # Another process may have fetched them while this one waited for the lock.
            found = _find(folder, release)
            if found is None:
                found = _download(folder, release, on_progress)
    if found is None:
        raise NoWeights(f"{folder} holds no intact {OWN_FILE} or {WHOLE_FILE}")
    return found


def tensors(weights: "NDArray[np.float32]") -> "dict[str, NDArray[np.float32]]":
    """Views by name. The file holds the tensors in the order of their names."""
    views, start = {}, 0
    for name, shape in sorted(shapes().items()):
        end = start + math.prod(shape)
        views[name], start = weights[start:end].reshape(shape), end
    return views


def shapes() -> dict[str, tuple[int, ...]]:
    mlp = {"mlp.fc1": (HIDDEN, WIDTH), "mlp.fc2": (WIDTH, HIDDEN)}
    layer = {
        "layer_norm1": (WIDTH,),
        "layer_norm2": (WIDTH,),
        **{f"self_attn.{part}_proj": (WIDTH, WIDTH) for part in ("q", "k", "v", "out")},
        **mlp,
    }
    head = {"attention.out_proj": (WIDTH, WIDTH), "layernorm": (WIDTH,), **mlp}
    modules: dict[str, tuple[int, ...]] = {
        "embeddings.patch_embedding": (WIDTH, 3 * PATCH * PATCH),
        "post_layernorm": (WIDTH,),
        **{f"encoder.layers.{n}.{name}": s for n in range(LAYERS) for name, s in layer.items()},
        **{f"head.{name}": shape for name, shape in head.items()},
    }
    return {
        "embeddings.position_embedding.weight": ((SIDE // PATCH) ** 2, WIDTH),
        "head.attention.in_proj_weight": (3 * WIDTH, WIDTH),
        "head.attention.in_proj_bias": (3 * WIDTH,),
        "head.probe": (1, WIDTH),
        **{f"{name}.weight": shape for name, shape in modules.items()},
        **{f"{name}.bias": shape[:1] for name, shape in modules.items()},
    }


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return 0


def _find(folder: Path, release: Release) -> "NDArray[np.float32] | None":
    own = _mapped(folder / OWN_FILE, 0, release)
    return own if own is not None else _mapped(folder / WHOLE_FILE, release.start, release)


def _mapped(path: Path, start: int, release: Release) -> "NDArray[np.float32] | None":
    import numpy as np

    if _size(path) < start + release.size:
        return None
    mapped = np.memmap(path, dtype="<f4", mode="r", offset=start, shape=release.size // 4)
    return mapped if hashlib.sha256(mapped.data).hexdigest() == release.sha256 else None


def _download(
    folder: Path, release: Release, on_progress: Progress | None
) -> "NDArray[np.float32] | None":
    partial = folder / f"{OWN_FILE}.part"
    if _size(partial) < release.size:
        _fetch_rest(partial, release, on_progress)
    if _mapped(partial, 0, release) is None:
        partial.unlink()
        raise NoWeights("the download failed its checksum and was discarded")
    return _mapped(partial.replace(folder / OWN_FILE), 0, release)


def _fetch_rest(partial: Path, release: Release, on_progress: Progress | None) -> None:
    import httpx2

    done = _size(partial)
    wanted = {"Range": f"bytes={release.start + done}-{release.start + release.size - 1}"}
    timeout = httpx2.Timeout(60, connect=4)
    try:
        with httpx2.stream(
            "GET", release.url, headers=wanted, timeout=timeout, follow_redirects=True
        ) as response:
            if response.status_code != httpx2.codes.PARTIAL_CONTENT:
                raise NoWeights(f"the download was answered with HTTP {response.status_code}")
            with partial.open("ab") as file:
                for chunk in response.iter_bytes(1 << 20):
                    done += file.write(chunk)
                    if on_progress:
                        on_progress(done, release.size)
    except httpx2.HTTPError as error:
        raise NoWeights(f"the download failed ({error}); it resumes at the next start") from error
