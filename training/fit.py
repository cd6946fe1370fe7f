"""Fits the networks that estimate exposure, white balance and tilt, in about 15 minutes.

    uv run --with torch python -m training.fit FOLDER

FOLDER keeps the photos, the examples made from them, and the networks for `training.held_out`.
"""

import sys
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from training import examples
from training.corpus import FOLDS, Entry, corpus
from venus.imaging.measuring import lean, light

MEMBERS = 4


class Networks(nn.Module):
    """Several alike, side by side. With so few scenes, their mean is steadier than any one."""

    def __init__(self, inputs: Tensor, sizes: list[int]) -> None:
        super().__init__()
        rows = inputs.flatten(0, -2)
        self.mean, self.spread = rows.mean(0).half().float(), (rows.std(0) + 1e-3).half().float()
        shapes = list(pairwise([rows.shape[1], *sizes]))
        self.weights = nn.ParameterList(
            torch.randn(MEMBERS, a, b) / (2 * a) ** 0.5 for a, b in shapes
        )
        self.biases = nn.ParameterList(torch.zeros(MEMBERS, 1, b) for _, b in shapes)

    def forward(self, inputs: Tensor) -> Tensor:
        values = (inputs - self.mean) / self.spread
        if self.training:
            values = values + 0.15 * torch.randn(
                len(values), *[1] * (values.ndim - 2), len(self.mean)
            )
        values = values.flatten(0, -2)
        for layer, (weights, biases) in enumerate(zip(self.weights, self.biases, strict=True)):
            values = (values.relu() if layer else values) @ weights + biases
        return values.unflatten(1, inputs.shape[:-1])

    def arrays(self, name: str) -> dict[str, np.ndarray]:
        parts = {"mean": self.mean, "spread": self.spread, **dict(self.named_parameters())}
        return {f"{name}.{k.replace('.', '')}": v.detach().half().numpy() for k, v in parts.items()}


def fit_light(inputs: Tensor, truth: Tensor) -> Networks:
    def loss(outputs: Tensor, truth: Tensor) -> Tensor:
        truth = truth.expand_as(outputs)
        faults = functional.binary_cross_entropy_with_logits(outputs[..., :3], truth[..., :3])
        amounts = truth[..., 3:] / torch.tensor(light.UNITS)
        return faults + 0.3 * functional.smooth_l1_loss(outputs[..., 3:], amounts, beta=0.5)

    return _fitted(Networks(inputs, [64, 32, 6]), inputs, truth, loss, batch=256, steps=3000)


def fit_lean(inputs: Tensor, truth: Tensor) -> Networks:
    def loss(outputs: Tensor, truth: Tensor) -> Tensor:
        """Where nothing was seen to show which way is up, saying so is as good as the angle."""
        degrees, shown = truth[:, :1], truth[:, 1]
        chances = functional.pad(outputs[..., 0], (0, 1)).softmax(-1)
        near = (-((torch.tensor(lean.ANGLES).float() - degrees) ** 2) / 0.7).exp()
        right = (near * chances[..., :-1]).sum(-1) + (0.7 - 0.68 * shown) * chances[..., -1]
        ranked = (near**2).div((near**2).sum(-1, keepdim=True)) * outputs[..., 0].log_softmax(-1)
        return -((right + 1e-4).log() + (0.3 + 0.7 * shown) * ranked.sum(-1)).mean()

    return _fitted(Networks(inputs, [24, 12, 1]), inputs, truth, loss, batch=48, steps=1500)


def _fitted(
    networks: Networks,
    inputs: Tensor,
    truth: Tensor,
    loss: Callable[[Tensor, Tensor], Tensor],
    *,
    batch: int,
    steps: int,
) -> Networks:
    optimizer = torch.optim.AdamW(networks.parameters(), weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 6e-3, total_steps=steps)
    for picked in torch.randint(len(inputs), (steps, batch)):
        optimizer.zero_grad()
        loss(networks(inputs[picked]), truth[picked]).backward()
        optimizer.step()
        schedule.step()
    return networks.eval().requires_grad_(False)


def _examples(folder: Path, name: str, entries: list[Entry]) -> tuple[Tensor, Tensor, np.ndarray]:
    """Inputs, truths, and the photo that each came from."""
    file = folder / f"{name}.npz"
    if not file.exists():
        make = examples.of_light if name == "light" else examples.of_lean
        rows = [
            (*example, number)
            for number, entry in enumerate(entries)
            for example in make(entry, np.random.default_rng(number))
        ]
        inputs, truth, photos = zip(*rows, strict=True)
        np.savez(file, inputs=inputs, truth=np.array(truth, np.float32), photos=photos)
    with np.load(file) as stored:
        return torch.tensor(stored["inputs"]), torch.tensor(stored["truth"]), stored["photos"]


def main(folder: Path) -> None:
    torch.manual_seed(0)
    entries = corpus(folder)
    fits = {"light": fit_light, "lean": fit_lean}
    data = {name: _examples(folder, name, entries) for name in fits}
    # The networks of all photos come last, and are the ones that ship.
    for fold in [*range(FOLDS), None]:
        arrays = {}
        for name, (inputs, truth, photos) in data.items():
            kept = photos % FOLDS != fold
            arrays |= fits[name](inputs[kept], truth[kept]).arrays(name)
        shipped = Path(light.__file__).with_name("networks.npz")
        file = shipped if fold is None else folder / f"without-{fold}.npz"
        np.savez_compressed(file, allow_pickle=False, **arrays)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
