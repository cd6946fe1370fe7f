"""From a file to a picture that is ready for a model, beside plain Pillow.

python -m benchmarks.decode [PHOTO...]

Without arguments it draws its own photos, and keeps them in the temporary folder. Each figure comes
from a process of its own: the best of several runs, and the peak memory of the first.
"""

import os
import resource
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from io import BytesIO
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import imagecodecs
import numpy as np
import pillow_heif
from PIL import Image, ImageOps

from venus.errors import UnreadablePhoto
from venus.imaging import MODEL_EDGE, encode_jpeg, open_photo, prepare

FOLDER = Path(tempfile.gettempdir()) / "venus-benchmark-photos"
CAMERA, PHONE = (6000, 4000), (16320, 12240)
PHOTOS: dict[str, tuple[tuple[int, int], dict[str, Any]]] = {
    "24mp.jpg": (CAMERA, {"quality": 92}),
    "24mp-progressive.jpg": (CAMERA, {"quality": 92, "progressive": True}),
    "24mp.png": (CAMERA, {"compress_level": 1}),
    "24mp.tif": (CAMERA, {}),
    "24mp.webp": (CAMERA, {"quality": 85, "method": 0}),
    "24mp.heic": (CAMERA, {"quality": 45, "tile_size": 512, "enc_params": {"preset": "ultrafast"}}),
    "24mp.avif": (CAMERA, {"speed": 10}),
    "24mp.jxl": (CAMERA, {"distance": 1, "effort": 3}),
    "200mp.jpg": (PHONE, {"quality": 92}),
}
SECONDS_EACH = 4


def draw(path: Path) -> None:
    """A portrait stored sideways, with detail at every scale and a sensor's grain."""
    size, options = PHOTOS[path.name]
    random = np.random.default_rng(0)
    tile = np.full((2000, 2000, 3), 120.0)
    for cells, strength, channels in ((6, 30, 3), (40, 14, 3), (300, 8, 1), (2000, 2.5, 1)):
        for channel in range(channels):
            noise = Image.fromarray(random.normal(0, strength, (cells, cells)).astype(np.float32))
            layer = np.asarray(noise.resize((2000, 2000), Image.Resampling.BICUBIC))
            tile[..., slice(None) if channels == 1 else slice(channel, channel + 1)] += layer[
                ..., None
            ]
    padding = ((0, size[1] - 2000), (0, size[0] - 2000), (0, 0))
    pixels = np.pad(tile.clip(0, 255).astype(np.uint8), padding, mode="symmetric")
    if path.suffix == ".jxl":
        path.write_bytes(imagecodecs.jpegxl_encode(pixels, **options))
        return
    pillow_heif.register_heif_opener()
    exif = Image.Exif()
    exif[274] = 6
    Image.fromarray(pixels).save(path, exif=exif.tobytes(), **options)


def plain(path: Path) -> None:
    pillow_heif.register_heif_opener()
    Image.MAX_IMAGE_PIXELS = None
    image = ImageOps.exif_transpose(Image.open(path)).convert("RGB")
    size = [round(side * MODEL_EDGE / max(image.size)) for side in image.size]
    image.resize(size, Image.Resampling.LANCZOS).save(BytesIO(), "JPEG", quality=85)


def picture(path: Path) -> None:
    """The same job as `plain`."""
    encode_jpeg(open_photo(path).image(MODEL_EDGE))


def refuse(path: Path) -> None:
    with suppress(UnreadablePhoto):
        prepare(path)
        raise AssertionError(f"{path} was accepted.")


def timed(job: Callable[[Path], object], path: Path) -> str:
    times: list[float] = []
    cpu_times, peak = [], 0
    while sum(times) < SECONDS_EACH and len(times) < 9:
        start, cpu_start = time.perf_counter(), time.process_time()
        try:
            job(path)
        except Image.UnidentifiedImageError:
            return "cannot open"
        times.append(time.perf_counter() - start)
        cpu_times.append(time.process_time() - cpu_start)
        peak = peak or resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
    return f"{min(times):.2f} s ({min(cpu_times):.2f} CPU), {megabytes:.0f} MB"


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    paths = [Path(name) for name in sys.argv[1:]] or [FOLDER / name for name in PHOTOS]
    print("| File | Plain Pillow | Picture | Picture, measured | Half of it, refused |")
    print("|---|---|---|---|---|")
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh:
        for path in paths:
            if not sys.argv[1:] and not path.exists():
                fresh.submit(draw, path).result()
            size, half = path.stat().st_size, FOLDER / "half"
            os.truncate(shutil.copyfile(path, half), size // 2)
            jobs = ((plain, path), (picture, path), (prepare, path), (refuse, half))
            cells = [fresh.submit(timed, *job).result() for job in jobs]
            print(f"| {path.name}, {size / 2**20:.0f} MB | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
