"""Training the finder: pieces of scenes at any scale, and what each cell of its grid should answer."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from .. import crops
from ..scenes.canvas import DECOY
from ..scenes.patches import SIZE
from . import dataset
from .dataset import CARD, CENTRE, DOWN, MINED_SLOTS, ON_THE_RIGHT, REACH, RIGHT, VISIBLE
from .export import Pixels
from .networks import Batch, Losses, Network
from .sampling import Pool, cross, partly_shown, pick, readable, recoloured
from .trainer import Counts, Trainer

SIDE = 144
RANK_SIZE, SIZE_SPREAD = 11.0, 0.27  # pixels, and the spread of its logarithm
SKEW_SPREAD = 0.11  # radians by which each side of a straightened card is turned towards the other
NEAR = 8.5  # pixels from a rank at which a cell's score falls to nothing; the nearest cell is within 5.7
WORTH_MINING = -4.5  # logit of a score


class FinderTrainer(Trainer):
    name, scenes_per_batch, pixels = "finder", 256, Pixels.PICTURE

    def draw(self) -> Callable[[int], tuple[np.ndarray, np.ndarray]]:
        return partial(dataset.shard, self.run.work, self.run.seed)

    def new_pool(self, shards: int) -> Pool:
        return Pool(shards, self.device)

    def make_batch(self, pool: Pool, scenes: int) -> Batch:
        views = _Views.of(pool, pool.choose(scenes, 1))
        return {"img": views.pixels} | _targets(views)

    @staticmethod
    def losses(answer: Tensor, batch: Batch) -> Losses:
        answer, wanted = answer.flatten(1, 2), batch["score"]
        surprise = partial(functional.binary_cross_entropy_with_logits, reduction="none")
        place = (answer[..., crops.OFFSET] - batch["offset"]).abs().sum(2)
        # Their sums are the errors in a rank's width, in the way down and in the way across, on which the plane rests.
        tall, reach, wide = (answer[..., crops.LENGTHS] - batch["lengths"]).unbind(2)
        pose = (
            (answer[..., crops.AXIS] - batch["axis"]).abs().sum(2)
            + (answer[..., crops.DOWN] - batch["down"]).square().sum(2) * 0.5
            + (tall.abs() + (tall + wide).abs() + (tall + reach).abs() + 2.5 * (tall + reach + wide).abs())
            + surprise(answer[..., crops.SIDE], batch["side"]) * 0.3
        )
        # Squared, since most corners are square: under an absolute error, calling them all so is a resting point.
        skew = (answer[..., crops.SKEW] - batch["skew"]).square().sum(2) * 5
        score = 2.5 * surprise(answer[..., crops.SCORE], wanted) * ((wanted > 0) | batch["is_bare"])
        losses = {"score": score, "place": place * wanted, "pose": pose * wanted, "skew": skew * wanted}
        return {name: loss.sum() / (wanted.sum() + 1) for name, loss in losses.items()}

    @staticmethod
    def counts(answer: Tensor, batch: Batch) -> Counts:
        found, is_index = answer.flatten(1, 2)[..., crops.SCORE] > 0, batch["score"] == 1
        hits = found & is_index
        return {"recall": (hits, is_index), "precision": (hits, hits | (found & batch["is_bare"]))}


@dataclass(frozen=True)
class _Views:
    """A piece of each of some scenes, as the finder would be shown it."""

    pixels: Tensor  # (n, 3, SIDE, SIDE), from 0 to 1
    labels: Tensor  # of the whole scenes
    # A step of one pixel in x and in y, as steps in the scene, and where the picture's centre lies there.
    steps: Tensor  # (n, 2, 2)
    origins: Tensor  # (n, 1, 2)

    @classmethod
    def of(cls, pool: Pool, scenes: Tensor) -> "_Views":
        labels = pool.labels[scenes]
        aim = pick(labels, readable(labels).float(), 1)[:, 0]
        # A scene with no index is shown as if it had a usual one in its middle.
        usual = aim.new_tensor([SIZE / 2, SIZE / 2, RANK_SIZE, 0, 0, RANK_SIZE])
        aim = torch.where(readable(aim)[:, None], aim[:, : DOWN.stop], usual)
        steps = _steps(aim)
        room = (SIZE - SIDE * steps.abs().amax(1)).abs() / 2
        origins = SIZE / 2 + (aim[:, CENTRE] - SIZE / 2 + torch.randn_like(room) * SIDE / 5).clamp(-room, room)
        line = torch.arange(SIDE, device=aim.device) + 0.5 - SIDE / 2
        across, down = line[:, None] * steps[:, None, None, 0], line[:, None, None] * steps[:, None, None, 1]
        pixels = recoloured(pool.sample(scenes, origins[:, None, None] + across + down)) / 255
        return cls(pixels, labels, steps, origins[:, None])

    @property
    def cells(self) -> Tensor:
        """The centres (cells, 2) of the grid's cells, in pixels from the picture's centre."""
        line = (torch.arange(SIDE // crops.CELL, device=self.steps.device) + 0.5) * crops.CELL - SIDE / 2
        return torch.stack(torch.meshgrid(line, line, indexing="xy"), 2).flatten(0, 1)


def _steps(aim: Tensor) -> Tensor:
    """Return views that are turned and scaled, and perhaps mirrored, or straightened as for a low camera."""
    luck, normal = torch.rand((4, len(aim)), device=aim.device), torch.randn((3, len(aim)), device=aim.device)
    same = torch.eye(2, device=aim.device)
    axes = torch.stack([aim[:, RIGHT], aim[:, DOWN]], 1)
    area = cross(aim[:, RIGHT], aim[:, DOWN])
    squared = torch.where((area > 1)[:, None, None], axes.mT @ axes / area.clamp(min=1)[:, None, None], same)
    squash = (squared + same) / (squared[:, 0, 0] + squared[:, 1, 1] + 2).sqrt()[:, None, None]  # its square root
    angle = (luck[0] * 4).floor() * torch.pi / 2 + normal[0] * 0.3 * (luck[1] < 0.3)
    mirror = torch.where(luck[2] < 0.25, -1.0, 1.0)
    turn = torch.stack([angle.cos() * mirror, angle.sin() * mirror, -angle.sin(), angle.cos()], 1).view(-1, 2, 2)
    shrink = area.clamp(min=36).sqrt() / (RANK_SIZE * (normal[1].clamp(-1.9, 2.4) * SIZE_SPREAD).exp())
    straightened = (luck[3] < 0.6)[:, None, None]
    skew = (normal[2].clamp(-2, 2) * SKEW_SPREAD)[:, None, None]
    skewed = (same * skew.cosh() + same.flip(0) * skew.sinh()) @ squash
    return turn @ torch.where(straightened, skewed, same) * shrink.clamp(0.6, 2.0)[:, None, None]


def _targets(views: _Views) -> Batch:
    """Return what each cell (n, cells, ...) should answer, and whether it is clear of all indices."""
    labels, cells = views.labels, views.cells
    (a, b), (c, d) = (row.unbind(1) for row in views.steps.unbind(1))
    handedness = (a * d - b * c)[:, None, None]
    inverse = torch.stack([d, -b, -c, a], 1).view(-1, 2, 2) / handedness
    centres = (labels[..., CENTRE] - views.origins) @ inverse
    apart = torch.hypot(*(cells[:, None] - centres[:, None]).unbind(3))
    inside = (centres.abs() < SIDE / 2).all(2)
    distance, nearest = torch.where((readable(labels) & inside)[:, None], apart, SIDE).min(2)
    own = labels.gather(1, nearest[..., None].expand(-1, -1, labels.shape[2]))
    right, down = own[..., RIGHT] @ inverse * handedness.sign(), own[..., DOWN] @ inverse
    width, height = right.norm(dim=2).clamp(min=1), down.norm(dim=2).clamp(min=1)
    return {
        "score": ((NEAR - distance) / 3).clamp(0, 1),
        "is_bare": torch.where(partly_shown(labels)[:, None], apart, SIDE).amin(2) > NEAR,
        "offset": ((own[..., CENTRE] - views.origins) @ inverse - cells) / crops.CELL,
        "axis": _doubled(down),
        "down": down / height[..., None],
        "lengths": torch.stack([height / crops.CELL, own[..., REACH].clamp(min=1), width / height], 2).log(),
        "side": ((own[..., ON_THE_RIGHT] > 0) ^ (handedness[:, 0] < 0)).float(),
        "skew": _doubled(down) + _doubled(right),
    }


def _doubled(ways: Tensor) -> Tensor:
    """Return the cosine and sine of twice each one's angle."""
    x, y = functional.normalize(ways, dim=-1).unbind(-1)
    return torch.stack([x * x - y * y, 2 * x * y], -1)


def note_mistakes(finder: Network, pool: Pool, scenes: Tensor) -> None:
    """Label what the finder most nearly takes for an index in a few views of each scene, as something that is none."""
    views = _Views.of(pool, scenes.repeat_interleave(MINED_SLOTS))
    answer = finder(views.pixels).flatten(1, 2)
    score, cell = torch.where(_targets(views)["is_bare"], answer[..., crops.SCORE], -99).max(1)
    worst = answer.gather(1, cell[:, None, None].expand(-1, 1, answer.shape[2]))
    down = functional.normalize(worst[..., crops.DOWN], dim=2) * worst[..., crops.LENGTHS][..., :1].clamp(-1, 1.5).exp()
    down = down * crops.CELL
    handedness = cross(views.steps[:, 0], views.steps[:, 1]).sign()[:, None, None]
    right = torch.stack([down[..., 1], -down[..., 0]], 2) * handedness
    centre = views.cells[cell][:, None] + worst[..., crops.OFFSET] * crops.CELL
    label = torch.zeros_like(views.labels[:, :1])
    label[..., CENTRE] = views.origins + centre @ views.steps
    label[..., RIGHT], label[..., DOWN] = right @ views.steps, down @ views.steps
    label[..., CARD].fill_(DECOY)
    label[..., VISIBLE] = (score > WORTH_MINING)[:, None].float()
    pool.labels[scenes, -MINED_SLOTS:] = label.view(len(scenes), MINED_SLOTS, -1)
