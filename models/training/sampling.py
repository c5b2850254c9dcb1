"""The scenes so far, held on the training device, and the means to cut varied pictures out of them there."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from .. import crops
from ..scenes.patches import SCENES_PER_DECK, SIZE
from .dataset import CARD, LABEL_LENGTH, SLOTS, VISIBLE

READABLE = 0.65  # share of a rank glyph that must show for it to count as an index
HIDDEN = 0.4  # with less than this it counts as none; in between, either answer will do


class Pool:
    def __init__(self, scenes: int, device: torch.device) -> None:
        self.pixels = torch.empty((scenes, SIZE, SIZE, 3), dtype=torch.uint8, device=device)
        self.labels = torch.zeros((scenes, SLOTS, LABEL_LENGTH), device=device)
        self._decks = 0

    @classmethod
    def of(cls, shards: list[tuple[np.ndarray, np.ndarray]]) -> "Pool":
        """On the processor."""
        pool = cls(sum(len(pictures) for pictures, _ in shards), torch.device("cpu"))
        for shard in shards:
            pool.put(shard)
        return pool

    def put(self, shard: tuple[np.ndarray, np.ndarray]) -> None:
        slots = slice(self._decks * SCENES_PER_DECK, self._decks * SCENES_PER_DECK + len(shard[0]))
        self.pixels[slots], self.labels[slots] = map(torch.from_numpy, shard)
        self._decks = slots.stop // SCENES_PER_DECK

    def choose(self, decks: int, each: int) -> Tensor:
        """Scene numbers, `each` in a row from one deck. Scenes with many indices come more often."""
        device = self.labels.device
        first = torch.randint(self._decks, (decks, 1), device=device)
        scenes = first * SCENES_PER_DECK + torch.arange(SCENES_PER_DECK, device=device)
        weights = readable(self.labels[scenes]).sum(2).clamp(max=20) + 2
        return scenes.gather(1, (torch.rand(scenes.shape, device=device).log() / weights).topk(each).indices).flatten()

    def sample(self, scenes: Tensor, places: Tensor) -> Tensor:
        """The colours (n, 3, height, width) at `places` (n, height, width, 2), in pixels of each scene."""
        planes = self.pixels.index_select(0, scenes).float().sub_(crops.OUTSIDE).permute(0, 3, 1, 2)
        return functional.grid_sample(planes, (places + 0.5) * (2 / SIZE) - 1, align_corners=False) + crops.OUTSIDE


def readable(labels: Tensor) -> Tensor:
    return (labels[..., VISIBLE] >= READABLE) & (labels[..., CARD] >= 0)


def partly_shown(labels: Tensor) -> Tensor:
    return (labels[..., VISIBLE] >= HIDDEN) & (labels[..., CARD] >= 0)


def pick(labels: Tensor, weights: Tensor, count: int) -> Tensor:
    """`count` of each scene's labels, drawn by weight with replacement."""
    luck = torch.rand((len(labels), count, labels.shape[1]), device=labels.device).log()
    chosen = (luck / (weights[:, None] + 1e-9)).argmax(2)
    return labels.gather(1, chosen[..., None].expand(-1, -1, labels.shape[2]))


def cross(a: Tensor, b: Tensor) -> Tensor:
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def recoloured(planes: Tensor) -> Tensor:
    """As another camera would show them: (n, 3, height, width) to (n, height, width, 3)."""

    def normal(spread: float, channels: int = 1) -> Tensor:
        return torch.randn((len(planes), channels, 1, 1), device=planes.device) * spread

    grey = planes.mean(1, keepdim=True)
    tint = planes - grey
    planes = grey + tint * normal(0.2).exp() + tint.roll(1, 1) * normal(0.05)
    planes = 255 * (planes.clamp(1, 255) / 255) ** normal(0.15).exp() * (normal(0.12) + normal(0.04, 3)).exp()
    planes = planes + torch.randn_like(planes) * normal(1.3).square()
    return planes.clamp(0, 255).permute(0, 2, 3, 1)
