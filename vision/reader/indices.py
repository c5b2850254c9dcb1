"""The corner indices of one picture: where each is, and what it reads."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ...models import crops

SAME_INDEX = 0.55  # rank heights between two candidates of one index; the ranks of a tight fan are 0.7 apart
# An index is seldom more than this many times as large or small as its fellows, and never the second figure.
# What is, is print or a pip.
ODD_SIZE, IMPOSSIBLE_SIZE = 1.25, 1.55
CLEAR = 0.9  # the finder's score of what is nearly always an index; below it, a candidate is often print
JOKER = 0.025  # A joker is no likelier to be any one card than this.
SURE = 0.9  # confidence from which an index is trusted to measure the table and the deck by


@dataclass(frozen=True)
class Indices:
    # (n, 4, 2) pixels: the rank's centre, one rank height below it, the middle of the card at the rank's level,
    # and the card's centre.
    points: np.ndarray
    score: np.ndarray  # (n,) the finder's, from 0 to 1
    confidence: np.ndarray  # (n,) the chance that it is an index at all
    log_probabilities: np.ndarray  # (n, 52) of each card, given that it is an index

    @classmethod
    def unread(cls, points: np.ndarray, score: np.ndarray) -> Indices:
        return cls(points, score, score, np.full((len(score), 52), -np.log(52)))

    @classmethod
    def none(cls) -> Indices:
        return cls.unread(np.zeros((0, 4, 2)), np.zeros(0))

    def __len__(self) -> int:
        return len(self.score)

    def __getitem__(self, chosen: np.ndarray) -> Indices:
        return Indices(*(values[chosen] for values in vars(self).values()))

    def __add__(self, other: Indices) -> Indices:
        return Indices(*map(np.concatenate, zip(vars(self).values(), vars(other).values(), strict=True)))

    @property
    def is_joker(self) -> np.ndarray:
        return self.log_probabilities.max(1, initial=-np.inf) < np.log(JOKER)

    @property
    def heights(self) -> np.ndarray:
        """Return the height of each rank, in pixels."""
        return np.linalg.norm(self.points[:, 1] - self.points[:, 0], axis=1)

    @property
    def sizes(self) -> np.ndarray:
        """Return the height in pixels that each rank would have if a slanted view did not squash it one way."""
        right, down = crops.axes(self.points)
        return np.sqrt(abs(right[:, 0] * down[:, 1] - right[:, 1] * down[:, 0]))


def log_softmax(logits: np.ndarray) -> np.ndarray:
    shifted = logits - logits.max(-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(-1, keepdims=True))


def softmax(logits: np.ndarray) -> np.ndarray:
    return np.exp(log_softmax(logits))


def distinct(found: Indices) -> Indices:
    """Return one candidate for each index, placed at the mean of those that agree with the best."""
    found = found[np.argsort(-found.score, kind="stable")]
    centres, steps = found.points[:, 0] @ (1, 1j), found.points - found.points[:, :1]
    reach = SAME_INDEX * found.heights
    leaders = np.full(len(found), -1)
    for i in range(len(found)):
        if leaders[i] < 0:
            leaders[(leaders < 0) & (abs(centres - centres[i]) <= reach[i])] = i
    weights = found.score**2 * ((steps * steps[leaders]).sum(2) >= 0).all(1)
    sums = np.zeros_like(found.points)
    np.add.at(sums, leaders, found.points * weights[:, None, None])
    kept = np.unique(leaders)
    return replace(found[kept], points=sums[kept] / np.bincount(leaders, weights)[kept, None, None])
