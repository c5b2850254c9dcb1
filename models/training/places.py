"""Training the place network: close views under any light, and where hands and cards are in them."""

from collections.abc import Callable
from functools import partial

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from .. import places
from ..scenes import places_at_play
from ..scenes.places_at_play import COVER, PICTURE, SHARD_SCENES
from .export import Pixels
from .exposure import exposed
from .networks import Batch, Losses
from .supply import ScenePool
from .trainer import Counts, Trainer

MOST_SHARDS = 400  # in the pool, where they take 5 GB
MIDDLE = np.s_[..., 3:-3, 4:-4]  # These cells of the answer are those of an upright card.


class PlacesTrainer(Trainer):
    name, scenes_per_batch, pixels = "places", 1536, Pixels.VIEWS

    def draw(self) -> Callable[[int], np.ndarray]:
        return partial(places_at_play.shard, self.run.seed)

    def new_pool(self, shards: int) -> ScenePool:
        return ScenePool((min(shards, MOST_SHARDS) * SHARD_SCENES, places.SIDE, places.SIDE, COVER.stop), self.device)

    def make_batch(self, pool: ScenePool, scenes: int) -> Batch:
        planes = pool.choose(scenes).permute(0, 3, 1, 2)
        planes = (planes.flip(3) if torch.randint(2, ()) else planes).contiguous().float()
        # Half of the views get another light than they were drawn in. `exposed` takes them two at a time.
        pictures, relit = planes[:, PICTURE].clone(), scenes // 4 * 2
        pictures[:relit] = exposed(pictures[:relit].unflatten(0, (-1, 2)).flatten(1, 2)).reshape(pictures[:relit].shape)
        cover = functional.avg_pool2d(planes[:, COVER] / 255, places.SIDE // places.CELLS)
        return {"img": pictures.contiguous(memory_format=torch.channels_last), "cover": cover}

    @staticmethod
    def losses(answer: Tensor, batch: Batch) -> Losses:
        errors = functional.binary_cross_entropy_with_logits(answer, batch["cover"], reduction="none")
        hand, card = (errors.mean((0, 2, 3)) + errors[MIDDLE].mean((0, 2, 3))).unbind()
        return {"hand": 10 * hand, "card": 3 * card}

    @staticmethod
    def counts(answer: Tensor, batch: Batch) -> Counts:
        found, share = (answer[MIDDLE] > 0).flatten(2).any(2), batch["cover"][MIDDLE].flatten(2).amax(2)
        is_touched, is_free = share[:, places.HAND] > 0.9, share[:, places.HAND] == 0
        is_bare = is_free & (share[:, places.CARD] == 0)
        return {
            "touched": (is_touched & found[:, places.HAND], is_touched),
            "free": (is_free & ~found[:, places.HAND], is_free),
            "bare": (is_bare & ~found.any(1), is_bare),
        }
