"""The scenes so far, held on the training device, and the means to cut varied pictures out of them there."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from .. import crops
from ..scenes.patches import SCENES_PER_DECK, SIZE
from .dataset import CARD, LABEL_LENGTH, SHARD_SCENES, SLOTS, VISIBLE

MOST_SHARDS = 600  # in a pool, where they take 9 GB
READABLE = 0.65  # share of a rank glyph that must show for it to count as an index
HIDDEN = 0.4  # with less than this it counts as none; in between, either answer will do


class Pool:
    """When it is full, new scenes take the place of the oldest."""

    def __init__(self, shards: int, device: torch.device) -> None:
        scenes = min(shards, MOST_SHARDS) * SHARD_SCENES
        self.pixels = torch.empty((scenes, SIZE, SIZE, 3), dtype=torch.uint8, device=device)
        self.labels = torch.zeros((scenes, SLOTS, LABEL_LENGTH), device=device)
        self._added = 0

    def put(self, shard: tuple[np.ndarray, np.ndarray]) -> Tensor:
        """Add its scenes, and return their numbers."""
        first = self._added % len(self.pixels)
        slots = slice(first, first + SHARD_SCENES)
        self.pixels[slots], self.labels[slots] = map(torch.from_numpy, shard)
        self._added += SHARD_SCENES
        return torch.arange(slots.start, slots.stop, device=self.labels.device)

    def choose(self, decks: int, each: int) -> Tensor:
        """Return scene numbers, `each` in a row from one deck. Scenes with many indices come more often."""
        device = self.labels.device
        first = torch.randint(min(self._added, len(self.pixels)) // SCENES_PER_DECK, (decks, 1), device=device)
        scenes = first * SCENES_PER_DECK + torch.arange(SCENES_PER_DECK, device=device)
        weights = readable(self.labels[scenes]).sum(2).clamp(max=20) + 12
        return scenes.gather(1, (torch.rand(scenes.shape, device=device).log() / weights).topk(each).indices).flatten()

    def sample(self, scenes: Tensor, places: Tensor) -> Tensor:
        """Return the colours (n, 3, height, width) at `places` (n, height, width, 2), in pixels of each scene."""
        planes = self.pixels.index_select(0, scenes).float().sub_(crops.OUTSIDE).permute(0, 3, 1, 2)
        return functional.grid_sample(planes, (places + 0.5) * (2 / SIZE) - 1, align_corners=False) + crops.OUTSIDE


def readable(labels: Tensor) -> Tensor:
    return (labels[..., VISIBLE] >= READABLE) & (labels[..., CARD] >= 0)


def partly_shown(labels: Tensor) -> Tensor:
    return (labels[..., VISIBLE] >= HIDDEN) & (labels[..., CARD] >= 0)


def pick(labels: Tensor, weights: Tensor, count: int) -> Tensor:
    """Return `count` of each scene's labels, drawn by weight with replacement."""
    luck = torch.rand((len(labels), count, labels.shape[1]), device=labels.device).log()
    chosen = (luck / (weights[:, None] + 1e-9)).argmax(2)
    return labels.gather(1, chosen[..., None].expand(-1, -1, labels.shape[2]))


def cross(a: Tensor, b: Tensor) -> Tensor:
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def recoloured(planes: Tensor) -> Tensor:
    """Return the pictures (n, 3, height, width) as another camera would show them."""

    def normal(spread: float, channels: int = 1) -> Tensor:
        return torch.randn((len(planes), channels, 1, 1), device=planes.device) * spread

    grey = planes.mean(1, keepdim=True)
    tint = planes - grey
    planes = grey + tint * normal(0.2).exp() + tint.roll(1, 1) * normal(0.05)
    planes = 255 * (planes.clamp(1, 255) / 255) ** normal(0.15).exp() * (normal(0.12) + normal(0.04, 3)).exp()
    planes = planes + torch.randn_like(planes) * normal(1.3).square()
    return planes.clamp(0, 255).contiguous(memory_format=torch.channels_last)
