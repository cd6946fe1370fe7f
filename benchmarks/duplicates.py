"""How many copies are found among the shared photos, and how many distinct photos are paired.

python -m benchmarks.duplicates [--limit PHOTOS] [--scale 20000]
"""

import argparse
import os
import random
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from io import BytesIO
from pathlib import Path

from PIL import Image, ImageOps

from tests.needs import ROOT
from venus.imaging import encode_jpeg
from venus.imaging.duplicates import copy_groups, sketch

QUALITY = ROOT.parent / "shared" / "quality"
THUMB = (480, 480)
"""As the site stores it, and compares."""

Change = Callable[[Image.Image, random.Random], Image.Image]


def saved(image: Image.Image, dice: random.Random) -> Image.Image:
    buffer = BytesIO()
    image.convert("RGB").save(buffer, "JPEG", quality=dice.randint(35, 90))
    return Image.open(buffer)


def resized(image: Image.Image, dice: random.Random) -> Image.Image:
    scale = dice.uniform(0.3, 0.9)
    return saved(image.resize((round(image.width * scale), round(image.height * scale))), dice)


def cropped(image: Image.Image, dice: random.Random) -> Image.Image:
    """Up to a fifth off the width and off the height, from any side."""
    width, height = (round(edge * dice.uniform(0.8, 1)) for edge in image.size)
    left, top = dice.randint(0, image.width - width), dice.randint(0, image.height - height)
    return saved(image.crop((left, top, left + width, top + height)), dice)


def next_frame(image: Image.Image, dice: random.Random) -> Image.Image:
    """As from a tripod: a subject a fifth as wide as the frame has moved by 2% of the frame."""
    width, height = image.size
    left, top = (round(edge * dice.uniform(0.3, 0.5)) for edge in image.size)
    moved = image.copy()
    subject = image.crop((left, top, left + width // 5, top + height // 5))
    moved.paste(subject, (left + width // 50, top))
    return saved(moved, dice)


COPIES: dict[str, Change] = {
    "saved again": saved,
    "resized": resized,
    "cropped": cropped,
    "cropped and resized": lambda image, dice: resized(cropped(image, dice), dice),
}
CHANGES = COPIES | {"simulated burst frame (not a copy)": next_frame}


def thumb(image: Image.Image) -> bytes:
    image = image.convert("RGB")
    image.thumbnail(THUMB)
    return encode_jpeg(image)


def grouped(thumbs: list[bytes]) -> list[int]:
    sketches = [sketch(Image.open(BytesIO(one))) for one in thumbs]
    start = time.process_time(), time.perf_counter()
    groups = copy_groups(sketches, lambda index: Image.open(BytesIO(thumbs[index])))
    print(
        f"{len(thumbs):,} photos compared in {time.perf_counter() - start[1]:.1f} s "
        f"({time.process_time() - start[0]:.1f} s of CPU, load {os.getloadavg()[0]:.1f})"
    )
    return groups


def accuracy(paths: list[Path]) -> None:
    dice = random.Random(1)
    originals = [thumb(Image.open(path)) for path in paths]
    members = defaultdict(list)
    for path, group in zip(paths, grouped(originals), strict=True):
        members[group].append(path.name)
    paired = [names for names in members.values() if len(names) > 1]
    print(f"Paired among the originals: {sum(map(len, paired))} of {len(paths):,} {paired}")

    kinds = [list(CHANGES)[index % len(CHANGES)] for index in range(len(paths))]
    changed = [thumb(CHANGES[k](Image.open(p), dice)) for k, p in zip(kinds, paths, strict=True)]
    groups = grouped(originals + changed)
    found = Counter(k for i, k in enumerate(kinds) if groups[i] == groups[len(paths) + i])
    for kind, count in Counter(kinds).items():
        print(f"{kind}: {found[kind]} of {count} matched ({found[kind] / count:.1%})")


def scale(paths: list[Path], count: int) -> None:
    """Collages of four photos stand in for that many distinct ones."""
    dice = random.Random(2)
    tiles = [ImageOps.fit(Image.open(path).convert("RGB"), (120, 120)) for path in paths]

    def collage() -> bytes:
        image = Image.new("RGB", (240, 240))
        for place, tile in enumerate(dice.sample(tiles, 4)):
            image.paste(tile, (place % 2 * 120, place // 2 * 120))
        return encode_jpeg(image)

    print(f"Paired: {count - len(set(grouped([collage() for _ in range(count)])))}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--limit", type=int, help="use only this many photos")
    parser.add_argument("--scale", type=int, help="time a contest of this many entries instead")
    options = parser.parse_args()
    photos = sorted(QUALITY.glob("*/images/*"))
    photos = sorted(random.Random(0).sample(photos, options.limit or len(photos)))
    scale(photos, options.scale) if options.scale else accuracy(photos)
