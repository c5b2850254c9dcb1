"""The hand mask: a small U-Net that compares a picture with the table's background."""

import math
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import onnxruntime
import torch
from torch import nn
from torch.nn import functional

from ..scenes import hands_at_play
from ..scenes.hands_at_play import BACKGROUND, COVER, NEAR_FINGERTIPS, PICTURE
from ..scenes.hands_exposure import exposed
from .loop import DEVICE, Course, Supply, answer, fit
from .networks import started
from .optimiser import Optimiser

STEPS = 15_000
SUPPLY = Supply(first=4, steps_per_shard=140)
BATCH = 12
FINGERTIP_WEIGHT = 4  # a card counts as held while the mask touches it, so errors there cost the most


def _block(inputs: int, outputs: int, stride: int = 1, dilation: int = 1, side: int = 3) -> nn.Module:
    padding = (side - stride + 1) // 2 * dilation
    convolution = nn.Conv2d(inputs, outputs, side, stride, padding, dilation, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU())


class HandNet(nn.Module):
    """From (n, 6, h, w), a picture and its background in grey levels, to logits (n, h / 2, w / 2).

    Both sides must be multiples of 16.
    """

    def __init__(self) -> None:
        super().__init__()
        self.down = nn.ModuleList(
            [
                _block(7, 16, 2),
                nn.Sequential(_block(16, 24, 2), _block(24, 24)),
                nn.Sequential(_block(24, 32, 2), _block(32, 32)),
                nn.Sequential(_block(32, 40, 2), _block(40, 40)),
            ]
        )
        self.context = _block(40, 40, dilation=2)
        self.narrow = nn.ModuleList([_block(40, 32, side=1), _block(32, 24, side=1), nn.Identity()])
        finest = nn.Sequential(nn.Conv2d(16, 16, 3, padding=1, groups=16, bias=False), _block(16, 16, side=1))
        self.up = nn.ModuleList([_block(32, 32), _block(24, 16), finest])
        self.last = nn.Conv2d(16, 1, 1)

    def forward(self, pixels: torch.Tensor) -> torch.Tensor:
        features, skips = _compared(pixels), []
        for stage in self.down:
            features = stage(features)
            skips.append(features)
        features = features + self.context(features)
        for narrow, stage, skip in zip(self.narrow, self.up, skips[-2::-1], strict=True):
            features = stage(functional.interpolate(narrow(features), scale_factor=2.0) + skip)
        return self.last(features)[:, 0]


def _compared(pixels: torch.Tensor) -> torch.Tensor:
    """Both pictures at one exposure and tint, and how much they differ: (n, 7, h, w)."""
    coarse = pixels[:, :, ::8, ::8] + 4
    ratio = torch.log(coarse[:, :3] / coarse[:, 3:])
    # A mean that is weighted towards its own last value ignores the hand, as a median would, and exports to ONNX.
    gain = ratio.mean((2, 3), keepdim=True)
    for _ in range(2):
        weight = 1 / ((ratio - gain).abs().sum(1, keepdim=True) + 0.05)
        gain = (ratio * weight).sum((2, 3), keepdim=True) / weight.sum((2, 3), keepdim=True)
    level = 0.5 * coarse[:, :3].mean((1, 2, 3), keepdim=True) + 10
    picture, background = pixels[:, :3] / level, pixels[:, 3:] * (gain.exp() / level)
    difference = (picture - background).abs()
    total = difference[:, :1] + difference[:, 1:2] + difference[:, 2:]
    return torch.cat([picture - 2, background - 2, total.sqrt() * 2], 1)


def _batch(rng: np.random.Generator, shards: list[np.ndarray]) -> torch.Tensor:
    """Scenes (n, 8, h, w) as a camera gives them. Most batches are of square crops, which cost less."""
    whole, quarter, chosen = rng.random() < 0.15, int(rng.integers(2)), []
    for _ in range(BATCH):
        shard = shards[rng.integers(len(shards))]
        scene = shard[rng.integers(len(shard))]
        if not whole:
            side = len(scene)
            lefts = rng.integers(scene.shape[1] - side + 1, size=2)
            scene = max((scene[:, left : left + side] for left in lefts), key=lambda crop: crop[::8, ::8, COVER].sum())
        scene = np.rot90(scene, quarter)[:: rng.choice([1, -1]), :: rng.choice([1, -1])]
        planes = cv2.split(np.ascontiguousarray(scene))
        pair = exposed(rng, cv2.merge(planes[PICTURE]), cv2.merge(planes[BACKGROUND]))
        chosen.append(np.stack([*cv2.split(pair[0]), *cv2.split(pair[1]), *planes[COVER:]]))
    return torch.from_numpy(np.stack(chosen))


def _losses(rng: np.random.Generator, shards: list[np.ndarray], model: nn.Module) -> torch.Tensor:
    scenes = _batch(rng, shards).to(DEVICE)
    cover, near_tips = functional.avg_pool2d(scenes[:, [COVER, NEAR_FINGERTIPS]] / 255, 2).unbind(1)
    logits = answer(model, scenes[:, :COVER])
    return functional.binary_cross_entropy_with_logits(logits, cover, 1 + (FINGERTIP_WEIGHT - 1) * near_tips)[None]


def export(model: nn.Module, path: Path) -> None:
    """The file is checked at another size than it was traced at, which catches a size frozen into it."""
    model = model.cpu().to(memory_format=torch.contiguous_format).eval()
    example, other = torch.rand(1, 6, 144, 240) * 255, torch.rand(1, 6, 96, 64) * 255
    unchecked = path.with_suffix(".partial")
    axes = {"pixels": {2: "height", 3: "width"}, "logits": {1: "rows", 2: "columns"}}
    names = {"input_names": ["pixels"], "output_names": ["logits"]}
    torch.onnx.export(model, (example,), unchecked, dynamic_axes=axes, opset_version=17, dynamo=False, **names)
    (logits,) = onnxruntime.InferenceSession(unchecked).run(None, {"pixels": other.numpy()})
    np.testing.assert_allclose(logits, model(other).detach().numpy(), rtol=1e-3, atol=1e-2)
    unchecked.replace(path)


def train(work: Path, weights: Path, seed: int, share: float) -> None:
    steps = math.ceil(STEPS * share)
    torch.manual_seed(seed)
    models = started(hands=HandNet()).to(DEVICE, memory_format=torch.channels_last)
    model = models["hands"]
    shards: list[np.ndarray] = []
    losses, draw = partial(_losses, np.random.default_rng(seed), shards, model), partial(hands_at_play.shard, seed)
    course = Course(models, [Optimiser(model, gentle=False)], losses, draw, shards.append, SUPPLY)
    fit(course, steps, work / f"hands-{seed}.pt")
    export(model, weights / "hands.onnx")
