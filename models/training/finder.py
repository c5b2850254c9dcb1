"""The finder's lessons: pieces of scenes at any scale, and what each cell of its grid should answer."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from .. import crops
from ..scenes.canvas import DECOY
from ..scenes.patches import SIZE
from .dataset import CARD, CENTRE, DOWN, MINED_SLOTS, ON_THE_RIGHT, REACH, RIGHT, SLOTS, VISIBLE
from .sampling import Pool, cross, partly_shown, pick, readable, recoloured

SIDE = 144
RANK_SIZE, SIZE_SPREAD = 11.0, 0.27  # pixels, and the spread of its logarithm
SKEW_SPREAD = 0.11  # radians by which each side of a straightened card is turned towards the other
NEAR = 8.5  # pixels from a rank at which a cell's score falls to nothing; the nearest cell is within 5.7
WORTH_MINING = -3.5  # logit of a score


@dataclass(frozen=True)
class Batch:
    pixels: Tensor  # (n, SIDE, SIDE, 3)
    scenes: Tensor
    # A step of one pixel in x and in y, as steps in the scene, and where the picture's centre lies there.
    steps: Tensor  # (n, 2, 2)
    origins: Tensor  # (n, 1, 2)


def batch(pool: Pool, count: int) -> Batch:
    scenes = pool.choose(count, 1)
    labels = pool.labels[scenes]
    aim = pick(labels, readable(labels).float(), 1)[:, 0]
    steps = _steps(aim)
    room = (SIZE - SIDE * steps.abs().amax(1)).abs() / 2
    origins = SIZE / 2 + (aim[:, CENTRE] - SIZE / 2 + torch.randn_like(room) * SIDE / 5).clamp(-room, room)
    line = torch.arange(SIDE, device=aim.device) + 0.5 - SIDE / 2
    across, down = line[:, None] * steps[:, None, None, 0], line[:, None, None] * steps[:, None, None, 1]
    return Batch(
        recoloured(pool.sample(scenes, origins[:, None, None] + across + down)), scenes, steps, origins[:, None]
    )


def _steps(aim: Tensor) -> Tensor:
    """Turned, perhaps mirrored, perhaps straightened as the reader does for a low camera, sheared, and scaled."""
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


def losses(pool: Pool, shown: Batch, answer: Tensor) -> Tensor:
    """For the score, the place, the pose and the skew. It also notes each picture's worst false finding in the pool."""
    labels, answer = pool.labels[shown.scenes], answer.flatten(1, 2)
    (a, b), (c, d) = (row.unbind(1) for row in shown.steps.unbind(1))
    handedness = (a * d - b * c)[:, None, None]
    inverse = torch.stack([d, -b, -c, a], 1).view(-1, 2, 2) / handedness
    centres = (labels[..., CENTRE] - shown.origins) @ inverse
    line = (torch.arange(SIDE // crops.CELL, device=answer.device) + 0.5) * crops.CELL - SIDE / 2
    cells = torch.stack(torch.meshgrid(line, line, indexing="xy"), 2).flatten(0, 1)
    apart = (cells[:, None] - centres[:, None]).norm(dim=3)
    inside = (centres.abs() < SIDE / 2).all(2)
    distance, nearest = torch.where((readable(labels) & inside)[:, None], apart, SIDE).min(2)
    from_any = torch.where(partly_shown(labels)[:, None], apart, SIDE).amin(2)
    wanted = ((NEAR - distance) / 3).clamp(0, 1)
    own = labels.gather(1, nearest[..., None].expand(-1, -1, labels.shape[2]))
    _mine(pool, shown, cells, answer.detach(), from_any)

    score = answer[..., crops.SCORE]
    surprise = functional.binary_cross_entropy_with_logits(score, wanted, reduction="none")
    surprise = surprise * ((wanted > 0) | (from_any > NEAR))
    right, down = own[..., RIGHT] @ inverse * handedness.sign(), own[..., DOWN] @ inverse
    width, height = right.norm(dim=2).clamp(min=1), down.norm(dim=2).clamp(min=1)
    unit = down / height[..., None]
    lengths = torch.stack([height / crops.CELL, own[..., REACH].clamp(min=1), width / height], 2).log()
    offset = ((own[..., CENTRE] - shown.origins) @ inverse - cells) / crops.CELL
    side = ((own[..., ON_THE_RIGHT] > 0) ^ (handedness[:, 0] < 0)).float()
    place = (answer[..., crops.OFFSET] - offset).abs().sum(2)
    # Their sums are the errors in a rank's width, in the way down and in the way across, on which the plane rests.
    tall, reach, wide = (answer[..., crops.LENGTHS] - lengths).unbind(2)
    pose = (
        (answer[..., crops.AXIS] - _doubled(down)).abs().sum(2)
        + (answer[..., crops.DOWN] - unit).square().sum(2) * 0.5
        + (tall.abs() + (tall + wide).abs() + (tall + reach).abs() + 2.5 * (tall + reach + wide).abs())
        + functional.binary_cross_entropy_with_logits(answer[..., crops.SIDE], side, reduction="none") * 0.3
    )
    # Squared, since most corners are nearly square: under an absolute error, calling them all so is a resting point.
    skew = (answer[..., crops.SKEW] - _doubled(down) - _doubled(right)).square().sum(2) * 5
    sums = [1.5 * surprise.sum(), *((loss * wanted).sum() for loss in (place, pose, skew))]
    return torch.stack(sums) / (wanted.sum() + 1)


def _doubled(ways: Tensor) -> Tensor:
    """The cosine and sine of twice each one's angle."""
    x, y = functional.normalize(ways, dim=-1).unbind(-1)
    return torch.stack([x * x - y * y, 2 * x * y], -1)


def _mine(pool: Pool, shown: Batch, cells: Tensor, answer: Tensor, from_any: Tensor) -> None:
    """What the finder mistakes for an index is the classifier's best lesson in what is none."""
    score, cell = torch.where(from_any > NEAR, answer[..., crops.SCORE], -99).max(1)
    worst = answer.gather(1, cell[:, None, None].expand(-1, 1, answer.shape[2]))
    down = functional.normalize(worst[..., crops.DOWN], dim=2) * worst[..., crops.LENGTHS][..., :1].clamp(-1, 1.5).exp()
    down = down * crops.CELL
    handedness = cross(shown.steps[:, 0], shown.steps[:, 1]).sign()[:, None, None]
    right = torch.stack([down[..., 1], -down[..., 0]], 2) * handedness
    label = torch.zeros_like(pool.labels[shown.scenes, :1])
    label[..., CENTRE] = shown.origins + (cells[cell][:, None] + worst[..., crops.OFFSET] * crops.CELL) @ shown.steps
    label[..., RIGHT], label[..., DOWN] = right @ shown.steps, down @ shown.steps
    label[..., CARD].fill_(DECOY)
    label[..., VISIBLE] = (score > WORTH_MINING)[:, None].float()
    pool.labels[shown.scenes, torch.randint_like(shown.scenes, SLOTS - MINED_SLOTS, SLOTS)] = label[:, 0]
