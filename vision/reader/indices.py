"""The corner indices of one picture: where each is, and what it reads."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ...models import crops

SAME_INDEX = 0.6  # rank heights between two findings of one index
SURE = 0.9  # confidence from which an index is trusted to measure the table and the deck by


@dataclass(frozen=True)
class Indices:
    # Per index, in pixels: the rank's centre, one rank height below it, the middle of the card at the
    # rank's level, and the card's centre.
    points: np.ndarray
    score: np.ndarray  # the finder's
    logits: np.ndarray  # the classifier's

    @classmethod
    def none(cls) -> Indices:
        return cls(np.zeros((0, 4, 2)), np.zeros(0), np.zeros((0, crops.OUTPUTS)))

    def __len__(self) -> int:
        return len(self.score)

    def __getitem__(self, chosen: np.ndarray) -> Indices:
        return Indices(self.points[chosen], self.score[chosen], self.logits[chosen])

    def __add__(self, other: Indices) -> Indices:
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        return Indices(*map(np.concatenate, pairs))

    @property
    def heights(self) -> np.ndarray:
        return np.linalg.norm(self.points[:, 1] - self.points[:, 0], axis=1)

    @property
    def confidence(self) -> np.ndarray:
        """The chance that each is an index at all."""
        return 1 - np.exp(log_softmax(self.logits[:, crops.RANKS])[:, crops.NOT_AN_INDEX])

    @property
    def log_probabilities(self) -> np.ndarray:
        """Of each of the 52 cards, given that it is an index."""
        ranks, suits = (
            log_softmax(self.logits[:, : crops.NOT_AN_INDEX]),
            log_softmax(self.logits[:, crops.SUITS]),
        )
        return (ranks[:, :, None] + suits[:, None, :]).reshape(-1, 52)


def log_softmax(logits: np.ndarray) -> np.ndarray:
    shifted = logits - logits.max(-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(-1, keepdims=True))


def softmax(logits: np.ndarray) -> np.ndarray:
    return np.exp(log_softmax(logits))


def distinct(found: Indices) -> Indices:
    """One finding for each index, placed at the mean of those that agree with the best."""
    found = found[np.argsort(-found.score, kind="stable")[:3000]]
    centres, downs = found.points[:, 0] @ (1, 1j), found.points[:, 1] - found.points[:, 0]
    reach = SAME_INDEX * np.maximum(found.heights, np.median(found.heights[:20]) if len(found) else 0)
    leaders = np.full(len(found), -1)
    for i in range(len(found)):
        if leaders[i] < 0:
            leaders[(leaders < 0) & (abs(centres - centres[i]) <= reach[i])] = i
    kept = np.unique(leaders)
    weights = (kept[:, None] == leaders) * (found.score**2 * ((downs * downs[leaders]).sum(1) >= 0))
    points = weights @ found.points.reshape(-1, 8) / weights.sum(1, keepdims=True)
    return replace(found[kept], points=points.reshape(-1, 4, 2))
