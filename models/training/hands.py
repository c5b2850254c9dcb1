"""Training the hand mask: scenes under any light, and what a hand covers in them."""

from collections.abc import Callable
from functools import partial

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ..scenes import hands_at_play
from ..scenes.hands_at_play import COVER, SHARD_SCENES, SIZE
from .export import Pixels
from .exposure import exposed
from .networks import Batch, Losses
from .supply import ScenePool
from .trainer import Counts, Trainer

MOST_SHARDS = 400  # in the pool, where they take 9 GB
# A card counts as held while the mask touches it, so errors near the fingertips cost more, and missed ones most.
NEAR_FINGERTIPS, ON_FINGERTIPS = 2, 3


class HandsTrainer(Trainer):
    name, scenes_per_batch, pixels = "hands", 128, Pixels.PLANES

    def draw(self) -> Callable[[int], np.ndarray]:
        return partial(hands_at_play.shard, self.run.seed)

    def new_pool(self, shards: int) -> ScenePool:
        return ScenePool((min(shards, MOST_SHARDS) * SHARD_SCENES, *SIZE[::-1], COVER + 2), self.device)

    def make_batch(self, pool: ScenePool, scenes: int) -> Batch:
        turns, is_mirrored = divmod(int(torch.randint(8, ())), 2)
        planes = pool.choose(scenes).permute(0, 3, 1, 2).rot90(turns, (2, 3))
        planes = (planes.flip(3) if is_mirrored else planes).contiguous().float()
        cover, near_tips = functional.avg_pool2d(planes[:, COVER:] / 255, 2).unbind(1)
        return {"img": exposed(planes[:, :COVER]), "cover": cover, "near_tips": near_tips}

    @staticmethod
    def losses(answer: Tensor, batch: Batch) -> Losses:
        weights = 1 + batch["near_tips"] * (NEAR_FINGERTIPS + ON_FINGERTIPS * batch["cover"])
        return {"mask": 10 * functional.binary_cross_entropy_with_logits(answer, batch["cover"], weights)}

    @staticmethod
    def counts(answer: Tensor, batch: Batch) -> Counts:
        found, covered = answer > 0, batch["cover"] > 0.5
        tips, is_bare = covered & (batch["near_tips"] > 0.5), batch["cover"].amax((1, 2)) == 0
        return {
            "overlap": (found & covered, found | covered),
            "fingertips": (found & tips, tips),
            "bare": (is_bare & ~found.flatten(1).any(1), is_bare),
        }
