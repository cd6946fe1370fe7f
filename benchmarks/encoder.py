"""The judge's image model against the same model under transformers and torch.

    uv run --with torch --with transformers python -m benchmarks.encoder [FOLDER_WITH_THE_MODEL]

Only this benchmark needs those two. On a busy machine, set OMP_NUM_THREADS=1 and compare CPU time.
"""

import sys
import time
from collections.abc import Callable

import numpy as np
import torch
import transformers
from PIL import Image

from tests.needs import ROOT
from venus.jurors.builtin import weights
from venus.jurors.builtin.compact import compacted
from venus.jurors.builtin.embed_prompts import MODEL, REVISION
from venus.jurors.builtin.encoder import Encoder
from venus.jurors.builtin.scoring import impression

PHOTOS = ROOT.parent / "shared" / "quality" / "sample" / "images"


def main(source: str = MODEL) -> None:
    images = [Image.open(path).convert("RGB") for path in sorted(PHOTOS.iterdir())]
    original = weights.obtain(weights.cache_folder(), download=True, on_progress=None)
    ours = Encoder(compacted(original))
    tower = transformers.AutoModel.from_pretrained(source, revision=REVISION).vision_model
    processor = transformers.SiglipImageProcessor.from_pretrained(source, revision=REVISION)

    def theirs(image: Image.Image) -> np.ndarray:
        with torch.inference_mode():
            output = tower(**processor(images=image, return_tensors="pt")).pooler_output
        return torch.nn.functional.normalize(output)[0].numpy()

    a, b = _run("Venus", ours.embed, images), _run("transformers", theirs, images)
    cosines = (a * b).sum(axis=1)
    print(f"cosine between the two: median {np.median(cosines):.4f}, lowest {cosines.min():.4f}")
    moved = np.abs([impression(x) - impression(y) for x, y in zip(a, b, strict=True)])
    print(f"the impression moves by {moved.mean():.2f}, at most {moved.max():.2f} (range -2 to 2)")


def _run(
    name: str, embed: Callable[[Image.Image], np.ndarray], images: list[Image.Image]
) -> np.ndarray:
    embeddings, wall, cpu = [], [], []
    for image in images:
        began = time.perf_counter(), time.process_time()
        embeddings.append(embed(image))
        wall.append(time.perf_counter() - began[0])
        cpu.append(time.process_time() - began[1])
    print(f"{name}: median {np.median(wall):.2f} s a photo, {np.median(cpu):.2f} s of CPU")
    return np.array(embeddings)


if __name__ == "__main__":
    main(*sys.argv[1:])
