"""The hand mask: a small U-Net that compares a picture with the table's background."""

import math
import shutil
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import onnxruntime
import torch
from torch import nn
from torch.nn import functional

from ..scenes import hands_at_play
from ..scenes.hands_at_play import COVER, NEAR_FINGERTIPS

SCENES, STEPS = 48_000, 12_000
SHARD_SCENES = 300
BATCH = 128
RATE = 6e-3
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
        self.head = nn.Conv2d(16, 1, 1)

    def forward(self, pixels: torch.Tensor) -> torch.Tensor:
        features, skips = _compared(pixels), []
        for stage in self.down:
            features = stage(features)
            skips.append(features)
        features = features + self.context(features)
        for narrow, stage, skip in zip(self.narrow, self.up, skips[-2::-1], strict=True):
            features = stage(functional.interpolate(narrow(features), scale_factor=2.0) + skip)
        return self.head(features)[:, 0]


def _compared(pixels: torch.Tensor) -> torch.Tensor:
    """Both pictures at one exposure and tint, and how much they differ: (n, 7, h, w)."""
    coarse = pixels[:, :, ::8, ::8] + 4
    ratio = torch.log(coarse[:, :3] / coarse[:, 3:])
    # A mean that is weighted towards its own last value ignores the hand, as a median would, and exports to ONNX.
    gain = ratio.mean((2, 3), keepdim=True)
    for _ in range(2):
        weight = 1 / ((ratio - gain).abs().sum(1, keepdim=True) + 0.05)
        gain = (ratio * weight).sum((2, 3), keepdim=True) / weight.sum((2, 3), keepdim=True)
    level = 0.5 * coarse[:, :3].mean((1, 2, 3), keepdim=True) + 20
    picture, background = pixels[:, :3] / level, pixels[:, 3:] * (gain.exp() / level)
    difference = (picture - background).abs()
    total = difference[:, :1] + difference[:, 1:2] + difference[:, 2:]
    return torch.cat([picture - 2, background - 2, total.sqrt() * 2], 1)


def _filmed(pairs: torch.Tensor) -> torch.Tensor:
    """What lamp, lens and sensor do to pairs of pictures (n, 2, 3, h, w), in grey levels."""
    count, size = len(pairs), pairs.shape[-2:]

    def normal(*shape: int) -> torch.Tensor:
        return torch.randn(count, *shape, *(1,) * (4 - len(shape)), device=pairs.device)

    def uniform(*shape: int) -> torch.Tensor:
        return torch.rand(count, *shape, *(1,) * (4 - len(shape)), device=pairs.device)

    def bumps(pictures: int) -> torch.Tensor:
        return functional.interpolate(normal(pictures, 3, 4)[..., 0], size, mode="bicubic")[:, :, None]

    changed = uniform() ** 3 * (uniform() < 0.7)  # how far the light has changed between the two
    lamp = bumps(1) * 0.25 * uniform() + bumps(2) * 0.2 * changed
    edge = (bumps(2) * (2 + 30 * uniform(2) ** 2)).clamp(0, 1) * (uniform(2) < 0.08)  # of a cast shadow
    tint = normal(1, 3) * 0.2 * uniform() + normal(2, 3) * 0.25 * changed + normal(2) * 0.4 * changed
    exposure = 0.2 - 1.9 * uniform() ** 3
    image = pairs / 255
    grey = image.mean(2, keepdim=True)
    image = (grey + (image - grey) * (0.5 + 0.9 * uniform() + normal(2) * 0.1 * changed)).clamp(min=0)
    image = image * (lamp + tint + exposure).exp() * (1 - edge * (0.5 * uniform(2) + 0.08 * normal(2, 3)))
    glare = (bumps(2) - 0.7).clamp(0, 1) * 0.4 * uniform(2) * (uniform(2) < 0.08) + 0.15 * uniform() ** 4
    image = (image + glare).clamp(0, 1) ** (normal() * 0.15 + normal(2) * 0.12 * changed).exp()
    blurred = functional.avg_pool2d(image.flatten(1, 2), 3, 1, 1, count_include_pad=False).view_as(image)
    image = torch.lerp(image, blurred, (uniform() ** 2 - 0.3 + uniform(2) ** 4).clamp(max=1))
    noise = torch.randn_like(image) * (0.3 + 7 * uniform() ** 3 * uniform(2).sqrt())
    return (image * 255 + noise).clamp(0, 255)


def _loss(model: HandNet, scenes: torch.Tensor) -> torch.Tensor:
    """`scenes` is (n, 8, h, w), in the channels of `hands_at_play`."""
    pixels = _filmed(scenes[:, :COVER].unflatten(1, (2, 3)).float()).flatten(1, 2)
    cover, near_tips = functional.avg_pool2d(scenes[:, [COVER, NEAR_FINGERTIPS]] / 255, 2).unbind(1)
    with torch.autocast(pixels.device.type, torch.bfloat16, enabled=pixels.is_cuda):
        logits = model(pixels).float()
    return functional.binary_cross_entropy_with_logits(logits, cover, 1 + (FINGERTIP_WEIGHT - 1) * near_tips)


def fit(folder: Path, seed: int, steps: int) -> HandNet:
    """Train on the folder's shards."""
    torch.manual_seed(seed)
    torch.backends.cudnn.benchmark = True
    rng, device = np.random.default_rng(seed), "cuda" if torch.cuda.is_available() else "cpu"
    shards = [torch.from_numpy(np.load(path, "c")).to(device) for path in sorted(folder.glob("hands-*.npy"))]
    model = HandNet().to(device, memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(model.parameters(), betas=(0.9, 0.98), weight_decay=0.02, fused=True)
    total, began = torch.zeros((), device=device), time.monotonic()
    for step in range(1, steps + 1):
        optimiser.param_groups[0]["lr"] = RATE * min(step / 100, 1, (steps + 1 - step) / (0.7 * steps))
        chosen = [shards[number] for number in rng.integers(len(shards), size=4)]
        batch = torch.cat([shard[torch.randint(len(shard), (BATCH // 4,), device=device)] for shard in chosen])
        batch = batch.permute(0, 3, *rng.permutation([1, 2]).tolist())
        loss = _loss(model, batch.flip([axis for axis in (2, 3) if rng.random() < 0.5]).contiguous())
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimiser.step()
        total += loss.detach()
        if step % 1000 == 0:
            print(
                f"hands: step {step} of {steps}, {time.monotonic() - began:.0f} s, loss {total / 1000:.4f}", flush=True
            )
            total.zero_()
    return model.to("cpu", memory_format=torch.contiguous_format).eval()


def export(model: HandNet, path: Path) -> None:
    """The file is checked at another size than it was traced at, which catches a size frozen into it."""
    example, other = torch.rand(1, 6, 144, 240) * 255, torch.rand(1, 6, 96, 64) * 255
    unchecked = path.with_suffix(".partial")
    axes = {"pixels": {2: "height", 3: "width"}, "logits": {1: "rows", 2: "columns"}}
    names = {"input_names": ["pixels"], "output_names": ["logits"]}
    torch.onnx.export(model, (example,), unchecked, dynamic_axes=axes, opset_version=17, dynamo=False, **names)
    (logits,) = onnxruntime.InferenceSession(unchecked).run(None, {"pixels": other.numpy()})
    np.testing.assert_allclose(logits, model(other).detach().numpy(), rtol=1e-3, atol=1e-2)
    unchecked.replace(path)


def make_scenes(folder: Path, seed: int, count: int) -> None:
    shards = math.ceil(count / SHARD_SCENES)
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        list(pool.map(partial(hands_at_play.make_shard, folder, seed, count // shards), range(shards)))


def train(work: Path, weights: Path, seed: int, share: float) -> None:
    """Write hands.onnx into `weights`. `share` is of the full amount of work, and a rerun reuses what `work` holds."""
    trained = work / "hands.onnx"
    if not trained.exists():
        make_scenes(work, seed, math.ceil(SCENES * share))
        export(fit(work, seed, math.ceil(STEPS * share)), trained)
    shutil.copyfile(trained, weights / trained.name)
