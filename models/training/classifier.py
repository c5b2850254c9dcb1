"""Training the network that reads one upright crop."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import nn
from torch.nn import functional

from .. import crops
from ..scenes.canvas import CARD, DECOY, ON_THE_RIGHT, POINTS, VISIBLE
from . import dataset
from .export import export_checked
from .loop import autocast, fit, prepare
from .mining import FALSE_FINDING

BATCH = 128
SHUFFLED_BATCHES = 32  # crops of one scene are alike, so they are spread over this many batches
INDICES_PER_SCENE = 16
IGNORED = -100  # a target that torch's losses skip


def _conv(inputs: int, outputs: int, stride: int = 1, kernel: int = 3) -> nn.Module:
    conv = nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, bias=False)
    return nn.Sequential(conv, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class _Residual(nn.Sequential):
    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return x + super().forward(x)


class Classifier(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            _conv(3, 32, stride=2, kernel=5),
            _conv(32, 32),
            _conv(32, 64, stride=2),
            _Residual(_conv(64, 64)),
            _conv(64, 96, stride=2),
            _Residual(_conv(96, 96)),
            _conv(96, 128, stride=2),
            nn.Flatten(),
            nn.Linear(128 * 3 * 3, 192, bias=False),
            nn.BatchNorm1d(192),
            nn.ReLU(),
            nn.Linear(192, crops.OUTPUTS),
        )

    def forward(self, pixels: torch.Tensor) -> torch.Tensor:
        """`pixels` are blue, green and red from 0 to 255. Each crop is levelled, so the lamp matters less."""
        centred = pixels - pixels.mean((2, 3), keepdim=True)
        return self.layers(centred / (centred.abs().mean((1, 2, 3), keepdim=True) + 3))


def train(folder: Path, seed: int, steps: int, second_round: bool) -> None:
    prepare(seed)
    model = Classifier()
    rng = np.random.default_rng([seed, 2 + 10 * second_round])
    source = _batches(rng, dataset.scenes(folder, rng, second_round))

    def next_losses() -> torch.Tensor:
        pixels, targets = next(source)
        with autocast():
            answer = model(pixels)
        answer = answer.float()
        heads = [answer[:, crops.RANKS], answer[:, crops.SUITS]]
        heads += [functional.pad(answer[:, [flag]], (1, 0)) for flag in (crops.MIRRORED, crops.ON_THE_RIGHT)]
        losses = [functional.cross_entropy(head, targets[:, i]) for i, head in enumerate(heads)]
        return torch.stack(losses) * torch.tensor([1, 1, 0.2, 0.2])

    checkpoint = folder / f"classifier-{1 + second_round}.pt"
    fit(model, next_losses, steps, checkpoint, folder / "classifier-1.pt" if second_round else None)
    example, other = (torch.rand(n, 3, crops.HEIGHT, crops.WIDTH) * 255 for n in (2, 5))
    export_checked(model, example, other, {0: "crops"}, checkpoint.with_suffix(".onnx"))


def _batches(
    rng: np.random.Generator, scenes: Iterator[tuple[np.ndarray, np.ndarray]]
) -> Iterator[tuple[torch.Tensor, torch.Tensor]]:
    while True:
        samples: list[tuple[np.ndarray, list[int]]] = []
        while len(samples) < BATCH * SHUFFLED_BATCHES:
            samples += _samples(rng, *next(scenes))
        pixels, targets = (torch.from_numpy(np.array(part)) for part in zip(*samples, strict=True))
        for chosen in torch.from_numpy(rng.permutation(len(samples))).split(BATCH)[:SHUFFLED_BATCHES]:
            gain = torch.from_numpy(rng.uniform(0.88, 1.12, (BATCH, 3, 1, 1)).astype(np.float32))
            yield pixels[chosen].permute(0, 3, 1, 2) * gain, targets[chosen]


def _samples(rng: np.random.Generator, image: np.ndarray, labels: np.ndarray) -> Iterator[tuple[np.ndarray, list[int]]]:
    """Crops with their rank, suit, mirrored and on-the-right targets."""
    points = labels[:, POINTS].reshape(-1, 4, 2).astype(float)
    centres, downs = points[:, 0], points[:, 1] - points[:, 0]
    readable = dataset.readable(labels)
    nothing = [crops.NOT_AN_INDEX, IGNORED, IGNORED, IGNORED]
    for i in rng.permutation(np.flatnonzero(readable))[:INDICES_PER_SCENE]:
        rank, suit = divmod(int(labels[i, CARD]), 4)
        luck = rng.random()
        if luck < 0.03:  # upside down or on its side: a 6 is no 9
            turned = -downs[i] if luck < 0.022 else downs[i, ::-1] * (1, -1) * rng.choice([-1, 1])
            yield _jittered(rng, image, centres[i], turned), nothing
        elif luck < 0.09:
            yield _jittered(rng, image, centres[i], downs[i], -1), [IGNORED, IGNORED, 1, IGNORED]
        else:
            yield _jittered(rng, image, centres[i], downs[i]), [rank, suit, 0, int(labels[i, ON_THE_RIGHT])]
    shown = labels[:, VISIBLE]
    decoys = np.flatnonzero(np.where(labels[:, CARD] == DECOY, shown > 0.6, (shown > 0.05) & (shown < 0.4)))
    others = [(centres[i], downs[i]) for i in rng.permutation(decoys)[:1]]
    if len(labels):
        down = downs[rng.integers(len(labels))] * rng.uniform(0.65, 1.4) * rng.choice([-1, 1])
        others += [(spot, down) for spot in _dark_spots(rng, image, float(np.hypot(*down)))]
    others += [(centres[i], downs[i]) for i in np.flatnonzero(labels[:, CARD] == FALSE_FINDING)]
    indices = centres[(shown >= 0.4) & (labels[:, CARD] >= 0)]
    for centre, down in others:
        if (np.linalg.norm(indices - centre, axis=1) > 0.65 * np.hypot(*down)).all():
            yield _jittered(rng, image, centre, down), nothing


def _dark_spots(rng: np.random.Generator, image: np.ndarray, height: float) -> np.ndarray:
    """Three places with ink of about a glyph's size: pips, letters, bits of a court figure."""
    grey = cv2.resize(image[..., 1], None, fx=4 / height, fy=4 / height).astype(np.float32)
    ink = cv2.blur(grey, (7, 7)) - cv2.blur(grey, (3, 3))
    peaks = np.argwhere((ink == cv2.dilate(ink, np.ones((3, 3), np.uint8))) & (ink > ink.std()))
    return (rng.permutation(peaks)[:3, ::-1] + 0.5) * height / 4


def _jittered(
    rng: np.random.Generator, image: np.ndarray, centre: np.ndarray, down: np.ndarray, mirror: int = 1
) -> np.ndarray:
    """The crop as the finder would place it: nearly right."""
    dx, dy, turn, size, stretch = rng.standard_normal(5) * (0.08, 0.08, 0.09, 0.1, 0.06)
    across = down[::-1] * (1, -1)
    return crops.cut(
        image, centre + dx * across + dy * down, (down + turn * across) * (1 + size), mirror * (1 + stretch)
    )
