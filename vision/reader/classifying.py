"""What the classifier makes of each finding: one look at all, and closer looks at the doubtful."""

from dataclasses import dataclass, replace

import numpy as np

from ...models import crops, glyphs
from . import networks
from .finding import Framing
from .indices import SURE, Indices, softmax

SETTLED = 0.995  # a crop that is read with less certainty gets a closer look
WORTH_TURNING = 0.6  # the finder's score from which a rejected finding is tried in other poses
# Shift across, shift down and size of the further crops, in rank heights.
NUDGES = ((0.05, 0.08, 0.88), (-0.05, 0.04, 0.95))
VOTERS = 16  # the best findings, which say whether a picture is mirrored
FINDER_SIDE_ODDS = 1.0  # log odds that the finder has an index in the right corner of its card


@dataclass(frozen=True)
class Cutter:
    """Cuts one picture's crops as the classifier knows them: not mirrored, and dark on light."""

    image: np.ndarray
    mirrored: bool
    dark: bool

    def __call__(self, points: np.ndarray) -> np.ndarray:
        cuts = crops.cut(self.image, points, self.mirrored)
        return crops.negative(cuts.reshape(-1, crops.WIDTH, 3)).reshape(cuts.shape) if self.dark and len(cuts) else cuts


def first_look(image: np.ndarray, found: Indices, framing: Framing) -> tuple[Cutter, np.ndarray]:
    """The findings vote on whether the picture is mirrored. Returns the cutter that suits it, and their answers."""
    cutter = Cutter(image, False, framing.dark)
    answers = networks.classify(cutter(found.points))
    votes = softmax(np.pad(answers[:VOTERS, crops.MIRRORED, None], ((0, 0), (1, 0))))[:, 1]
    if votes.sum() <= len(votes) / 2:
        return cutter, answers
    cutter = replace(cutter, mirrored=True)
    return cutter, networks.classify(cutter(found.points))


def closer_looks(cutter: Cutter, found: Indices, answers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each finding's points, put right if they were upside down or in the wrong corner, and its better answer."""
    points, answers = found.points.copy(), answers.copy()
    sure = found[is_index(answers) > SURE]
    rejected = np.flatnonzero((is_index(answers) < SURE) & (found.score > WORTH_TURNING))
    tried = _other_poses(found[rejected], sure)  # (poses, rejected, 4, 2)
    seconds = networks.classify(cutter(tried.reshape(-1, 4, 2)))
    for poses, second in zip(tried, np.split(seconds, len(tried)), strict=True):
        better = is_index(second) > np.maximum(SURE, is_index(answers[rejected]))
        points[rejected[better]], answers[rejected[better]] = poses[better], second[better]

    unsure = _unsure(answers) & (is_index(answers) > 1 - SURE)
    further = networks.classify(cutter(np.concatenate([_nudged(points[unsure], *nudge) for nudge in NUDGES])))
    answers[unsure] = np.mean([answers[unsure], *np.split(further, len(NUDGES))], axis=0)
    return _in_their_corners(points, answers, cutter.mirrored), answers


def _other_poses(rejected: Indices, sure: Indices) -> np.ndarray:
    """The other way up; as large as its nearest fellow; and lying as that does, where the finder misjudges a slant."""
    ranks = rejected.points[:, :1]
    own = rejected.points - ranks
    if not len(sure):
        return (ranks - own)[None]
    fellows = sure[np.linalg.norm(ranks - sure.points[:, 0], axis=2).argmin(1)]
    resized = own * (fellows.sizes / rejected.sizes)[:, None, None]
    return ranks + np.stack([-own, resized, fellows.points - fellows.points[:, :1]])


def is_index(answers: np.ndarray) -> np.ndarray:
    return 1 - softmax(answers[:, crops.GLYPHS])[:, glyphs.NOT_AN_INDEX]


def _unsure(answers: np.ndarray) -> np.ndarray:
    glyph = softmax(answers[:, crops.GLYPHS])[:, : glyphs.NOT_AN_INDEX].max(1)
    return glyph * softmax(answers[:, crops.SUITS]).max(1) < SETTLED


def _nudged(points: np.ndarray, across: float, along: float, size: float) -> np.ndarray:
    right, down = crops.axes(points)
    return points[:, :1] + (across * right + along * down)[:, None] + (points - points[:, :1]) * size


def _in_their_corners(points: np.ndarray, answers: np.ndarray, mirrored: bool) -> np.ndarray:
    """Both networks have a view on which side of an index its card lies."""
    across = points[:, 2] - points[:, 0]
    on_the_right = ((across * crops.axes(points)[0]).sum(1) < 0) != mirrored
    overruled = answers[:, crops.ON_THE_RIGHT] * np.where(on_the_right, 1, -1) < -FINDER_SIDE_ODDS
    points[overruled, 2:] -= 2 * across[overruled, None]
    return points
