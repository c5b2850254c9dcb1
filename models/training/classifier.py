"""Training the classifier: crops as the finder would place them, and what each should read."""

from collections.abc import Callable
from functools import cached_property, partial

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from .. import crops, glyphs
from . import dataset
from .dataset import CARD, CENTRE, DOWN, GLYPH, INK, ON_THE_RIGHT, RIGHT, VISIBLE
from .export import Pixels
from .finder import note_mistakes
from .networks import Batch, Losses, Network
from .sampling import HIDDEN, Pool, partly_shown, pick, readable, recoloured
from .trainer import Counts, Trainer

INDICES, OTHERS = 8, 3  # crops from each scene: of indices, and of what is none
IGNORED = -100  # a target that torch's losses skip
TURNED, MIRRORED = 0.035, 0.06  # shares of the indices that are shown so


class ClassifierTrainer(Trainer):
    name, scenes_per_batch, pixels = "classifier", 256, Pixels.CROPS

    @cached_property
    def _finder(self) -> Network:
        return self.trained("finder")

    def draw(self) -> Callable[[int], tuple[np.ndarray, np.ndarray]]:
        return partial(dataset.shard, self.run.work, self.run.seed)

    def new_pool(self, shards: int) -> Pool:
        return Pool(shards, self.device)

    def put(self, pool: Pool, shard: tuple[np.ndarray, np.ndarray]) -> None:
        """What the finder mistakes for an index is the best example of what is none."""
        note_mistakes(self._finder, pool, pool.put(shard))

    def make_batch(self, pool: Pool, scenes: int) -> Batch:
        return _crops(pool, pool.choose(scenes // 2, 2))

    @staticmethod
    def losses(answer: Tensor, batch: Batch) -> Losses:
        targets = batch["targets"]
        matching = _matching(answer.view(*targets.shape[:2], -1)[:, :INDICES], targets[:, :INDICES])
        return _naming(answer, targets.flatten(0, 1)) | matching

    @staticmethod
    def counts(answer: Tensor, batch: Batch) -> Counts:
        targets = batch["targets"].flatten(0, 1)
        glyph, suit = (head.argmax(1) == targets[:, i] for i, head in enumerate(heads(answer)[:2]))
        is_index, is_none = targets[:, 1] != IGNORED, targets[:, 0] == glyphs.NOT_AN_INDEX
        kinds = {"glyph": is_index, "joker": targets[:, 0] == glyphs.JOKER, "none": is_none}
        return {name: (glyph & cases, cases) for name, cases in kinds.items()} | {"suit": (suit, is_index)}


def _crops(pool: Pool, scenes: Tensor) -> Batch:
    """Return crops (scenes × crops, 3, HEIGHT, WIDTH) and their targets. Two scenes in a row show one deck.

    The targets (scenes, crops, 6) are the glyph, the suit, the ink, mirrored, on the right, and the rank.
    """
    labels = pool.labels[scenes]
    letters = labels[..., GLYPH] >= len(glyphs.NUMBERS)  # each is rarer than a number
    black = (labels[..., CARD] + 1) % 4 < 2  # a court's small club is the hardest thing to tell from a spade
    # A scene with no index gives the finder's mistakes in their place.
    weights = readable(labels) * (1.0 + letters + (letters & black)) + 1e-4 * labels[..., VISIBLE]
    indices = pick(labels, weights, INDICES)
    chosen = torch.cat([indices, _others(labels, indices[:, :OTHERS])], 1)
    luck = torch.rand_like(chosen[..., CARD])
    is_index = readable(chosen) & (torch.arange(INDICES + OTHERS, device=luck.device) < INDICES)
    turned, mirrored = is_index & (luck < TURNED), is_index & (luck > 1 - MIRRORED)
    centre, right, down = _jittered(chosen)
    # Upside down or on its side, an index is none: a 6 is no 9.
    sideways, way = (luck < TURNED / 4)[..., None], torch.where(luck < TURNED / 8, 1.0, -1.0)[..., None]
    right, down = (
        torch.where(turned[..., None], torch.where(sideways, down * way, -right), right),
        torch.where(turned[..., None], torch.where(sideways, -right * way, -down), down),
    )
    right = torch.where(mirrored[..., None], -right, right)

    gaps = (chosen[:, :, None, CENTRE] - labels[:, None, :, CENTRE]).norm(dim=3)
    clear = ~(partly_shown(labels)[:, None] & (gaps < 0.65 * labels[:, None, :, DOWN].norm(dim=3))).any(2)
    plain = is_index & ~turned & ~mirrored
    facts = [chosen[..., GLYPH], chosen[..., CARD] % 4, chosen[..., INK], mirrored.float()]
    facts += [chosen[..., ON_THE_RIGHT], chosen[..., CARD] // 4]
    targets = torch.where(plain[..., None], torch.stack(facts, 2), IGNORED).long()
    is_joker = chosen[..., GLYPH] == glyphs.JOKER
    targets[..., [1, 2, 5]] = torch.where(is_joker[..., None], IGNORED, targets[..., [1, 2, 5]])
    targets[..., 0] = torch.where(turned | (clear & ~is_index), glyphs.NOT_AN_INDEX, targets[..., 0])
    targets[..., 3] = torch.where(mirrored, 1, targets[..., 3])

    x = (torch.arange(crops.WIDTH, device=luck.device) - crops.RANK_CENTRE[0]) / crops.RANK_HEIGHT
    y = (torch.arange(crops.HEIGHT, device=luck.device) - crops.RANK_CENTRE[1]) / crops.RANK_HEIGHT
    places = centre[:, :, None, None] + x[:, None] * right[:, :, None, None] + y[:, None, None] * down[:, :, None, None]
    pixels = recoloured(pool.sample(scenes, places.flatten(1, 2)))
    pixels = pixels.permute(0, 2, 3, 1).reshape(-1, crops.HEIGHT, crops.WIDTH, 3).permute(0, 3, 1, 2)
    return {"img": pixels, "targets": targets}


def _others(labels: Tensor, indices: Tensor) -> Tensor:
    """Return backs, slivers of covered indices and the finder's mistakes, or else what lies near an index."""
    shown = labels[..., VISIBLE]
    weights = torch.where(labels[..., CARD] < 0, (shown > 0.6) * 1.0, ((shown > 0.05) & (shown < HIDDEN)) * 0.4)
    near, step = indices.clone(), torch.randn_like(indices[..., :3])
    far = torch.where(torch.rand_like(step[..., :1]) < 0.4, 4, 1)
    near[..., CENTRE] += near[..., RIGHT] * step[..., :1] * 1.5 * far + near[..., DOWN] * (1 + step[..., 1:2] * far)
    near[..., RIGHT.start : DOWN.stop] *= step[..., 2:].sign() * (0.25 * torch.randn_like(far.float()) - 0.1).exp()
    total = weights.sum(1)[:, None, None]
    return torch.where(torch.rand_like(step[..., :1]) < total / (total + 0.7), pick(labels, weights, OTHERS), near)


def _jittered(labels: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Return centre, right and down as the finder would give them: nearly right."""
    right, down = labels[..., RIGHT], labels[..., DOWN]
    errors = torch.randn_like(labels[..., :6]) * (0.4 + torch.rand_like(labels[..., :1]))
    across, along, turn, shear, size, stretch = errors[..., None].unbind(2)
    centre = labels[..., CENTRE] + 0.07 * (across * right + along * down) + 0.35 * torch.randn_like(right)
    return (
        centre,
        (right - down * (0.07 * turn + 0.06 * shear)) * (0.09 * size + 0.1 * stretch).exp(),
        (down + right * 0.07 * turn) * (0.09 * size).exp(),
    )


def heads(answer: Tensor) -> list[Tensor]:
    """Return the logits of each target but the rank."""
    flags = [functional.pad(answer[:, flag, None], (1, 0)) for flag in (crops.MIRRORED, crops.ON_THE_RIGHT)]
    return [answer[:, crops.GLYPHS], answer[:, crops.SUITS], answer[:, crops.INKS], *flags]


def _naming(answer: Tensor, targets: Tensor) -> Losses:
    glyph, suit, *rest = (
        functional.cross_entropy(head, targets[:, i], reduction="sum") / len(targets)
        for i, head in enumerate(heads(answer))
    )
    return {"glyph": 2 * glyph, "suit": 2 * suit, "facts": 0.4 * torch.stack(rest).sum()}


def _matching(answer: Tensor, targets: Tensor) -> Losses:
    """Within a deck, crops of one glyph should match. So should the two scenes of a deck, taken whole."""

    def surprise(these: Tensor, those: Tensor, same: Tensor, weights: Tensor) -> Tensor:
        cosines = functional.normalize(these, dim=-1) @ functional.normalize(those, dim=-1).mT
        odds = crops.SHARPNESS * (cosines - crops.EVEN_ODDS)
        total = functional.binary_cross_entropy_with_logits(odds, same.float(), weights, reduction="sum")
        return total / (weights.sum() + 1)

    plain = targets[..., 5] != IGNORED
    shapes = answer[..., crops.SHAPE].reshape(len(answer) // 2, 2 * INDICES, -1)
    ranks = targets[..., 5].reshape(len(shapes), -1)
    weights = (plain * (1.0 + 3 * (targets[..., 0] == glyphs.STRANGE))).reshape(ranks.shape)
    styles = (functional.normalize(answer[..., crops.STYLE], dim=2) * plain[..., None]).sum(1)
    same_deck = torch.eye(len(shapes), device=answer.device)
    counted = plain.any(1).float()
    deck_weights = (1 + same_deck * len(shapes) / 2) * counted[::2, None] * counted[1::2]
    same_glyph = ranks[..., None] == ranks[:, None]
    return {
        "shape": surprise(shapes, shapes, same_glyph, weights[..., None] * weights[:, None]),
        "style": 0.2 * surprise(styles[::2], styles[1::2], same_deck, deck_weights),
    }
