"""What the classifier makes of each candidate: one look at all, and closer looks at the doubtful."""

from dataclasses import dataclass, replace

import numpy as np

from ...models import crops, glyphs
from . import networks
from .finding import Framing
from .indices import CLEAR, ODD_SIZE, SURE, Indices, softmax

SETTLED = 0.995  # a crop that is read with less certainty gets a closer look
WORTH_TURNING = 0.6  # the finder's score from which a rejected candidate is tried in other poses
# Shift across, shift down and size of the further crops, in rank heights.
NUDGES = ((0.05, 0.08, 0.88), (-0.05, 0.04, 0.95))
# Across and down, in rank heights: the finder may take in a rank's sign as well, or only half of a wide rank.
SHIFTS = ((0, 0), (0, -0.25), (-0.25, 0), (0.25, 0))
FELLOWS = 5  # the nearest sure indices, whose median size is the usual one there
SUITS_IN_DOUBT = 0.2  # share of the indices; with more, the signs may stand beyond the crop
VOTERS = 16  # the best candidates, which say whether a picture is mirrored
AT_THE_RANK, BESIDE_THE_RANK = slice(16, 32), slice(32, 48)  # columns of a crop
SIX_AND_NINE = [glyphs.KNOWN.index(glyph) for glyph in "69"]
ONE_SIGN_APART = (0.5, 2.8)  # rank heights, across and down, within which two opposed ranks have one sign between them
FINDER_SIDE_ODDS = 1.0  # log odds that the finder has an index in the right corner of its card


@dataclass(frozen=True)
class Cutter:
    """Cuts one picture's crops as the classifier knows them: not mirrored, and dark on light."""

    image: np.ndarray
    mirrored: bool
    dark: bool
    signs_across: bool = False  # Each suit sign stands in the other corner, and is brought next to its rank.

    def __call__(self, points: np.ndarray) -> np.ndarray:
        cuts = crops.cut(self.image, points, self.mirrored)
        if self.signs_across:
            across = points + 2 * (points[:, 2:3] - points[:, :1])
            cuts[:, :, BESIDE_THE_RANK] = crops.cut(self.image, across, self.mirrored)[:, :, AT_THE_RANK]
        return crops.negative(cuts.reshape(-1, crops.WIDTH, 3)).reshape(cuts.shape) if self.dark and len(cuts) else cuts


def answers_to(cuts: np.ndarray, thorough: bool = False) -> np.ndarray:
    """Return the logits of each crop: the skimmer's where it is sure, unless `thorough`, and else the classifier's."""
    if thorough:
        return networks.classify(cuts)[:, crops.LOGITS]
    answers = networks.skim(cuts)
    unsure = _unsure(answers)
    answers[unsure] = answers_to(cuts[unsure], thorough=True)
    return answers


def first_look(
    image: np.ndarray, found: Indices, framing: Framing, thorough: bool = False
) -> tuple[Cutter, np.ndarray]:
    """Let the candidates vote on mirroring. Return the cutter that suits the picture, and their answers."""
    cutter = Cutter(image, False, framing.dark)
    answers = answers_to(cutter(found.points), thorough)
    votes = softmax(np.pad(answers[:VOTERS, crops.MIRRORED, None], ((0, 0), (1, 0))))[:, 1]
    if votes.sum() <= len(votes) / 2:
        return cutter, answers
    cutter = replace(cutter, mirrored=True)
    return cutter, answers_to(cutter(found.points), thorough)


def has_signs_across(cutter: Cutter, points: np.ndarray, answers: np.ndarray) -> bool:
    """Return whether many suits are in doubt, and less than half as many are with the signs from the other corner."""
    is_legible = _clarity(answers) > SURE

    def in_doubt(answers: np.ndarray) -> int:
        return int((softmax(answers[:, crops.SUITS]).max(1) < SURE).sum())

    doubts = in_doubt(answers[is_legible])
    if doubts <= max(1, is_legible.sum() * SUITS_IN_DOUBT):
        return False
    return in_doubt(answers_to(replace(cutter, signs_across=True)(points[is_legible]), thorough=True)) < doubts / 2


def closer_looks(
    cutter: Cutter, found: Indices, answers: np.ndarray, thorough: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    """Return each candidate's points, mended if upside down or in the wrong corner, and its better answer."""
    points, answers = _in_better_poses(cutter, found, answers, thorough)
    if len(inverted := _inverted_sixes_and_nines(points, answers)):
        points[inverted] = 2 * points[inverted, :1] - points[inverted]
        answers[inverted] = answers_to(cutter(points[inverted]), thorough)
    unsure = _unsure(answers) & (is_index(answers) > 1 - SURE)
    if unsure.any():
        cuts = cutter(np.concatenate([_nudged(points[unsure], *nudge) for nudge in NUDGES]))
        answers[unsure] = np.mean([answers[unsure], *np.split(answers_to(cuts, thorough=True), len(NUDGES))], axis=0)
    return _in_their_corners(points, answers, cutter.mirrored), answers


def _in_better_poses(
    cutter: Cutter, found: Indices, answers: np.ndarray, thorough: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Try other poses for unclear candidates, since a deck's indices have one size and most lie alike."""
    points, answers, clarity = found.points.copy(), answers.copy(), _clarity(answers)
    fellows = _usual_poses(found, found[(clarity > SURE) & (found.score > CLEAR)])
    is_odd = abs(np.log(fellows.sizes / found.sizes)) > np.log(ODD_SIZE)
    clarity[is_odd] = 0
    # A glyph of a strange lettering is unclear in its true pose too, and a template must find it there.
    downs, usual_downs = (crops.axes(each.points)[1] @ (1, 1j) for each in (found, fellows))
    lies_right = ~is_odd & (found.score > CLEAR) & (abs(np.angle(downs * usual_downs.conj())) < np.pi / 4)
    doubtful = np.flatnonzero(
        (clarity < SURE) & (found.score > WORTH_TURNING) & ~(lies_right & (is_index(answers) > SURE))
    )
    if not len(doubtful):
        return points, answers
    tried = _other_poses(found[doubtful], fellows[doubtful])
    cuts = cutter(tried.reshape(-1, 4, 2))
    seconds = answers_to(cuts, thorough) if thorough else networks.skim(cuts)
    enough = 1 - (1 - SURE) / len(tried)  # each pose is one more chance for print to pass as an index
    for poses, second in zip(tried, np.split(seconds, len(tried)), strict=True):
        better = _clarity(second) > np.maximum(enough, clarity[doubtful])
        mended = doubtful[better]
        points[mended], answers[mended], clarity[mended] = poses[better], second[better], _clarity(second[better])
    return points, answers


def _inverted_sixes_and_nines(points: np.ndarray, answers: np.ndarray) -> np.ndarray:
    """Return the numbers of the sixes and nines that were found upside down, with the sign of the card under them.

    In a close column such a reading is as clear as the true one. But it lies against its fellows, and a sign cannot
    belong to two ranks.
    """
    sure = np.flatnonzero(_clarity(answers) > SURE)
    suspects = np.flatnonzero(np.isin(answers[:, crops.GLYPHS].argmax(1), SIX_AND_NINE))
    ranks, right, down = points[:, 0], *crops.axes(points)
    steps = ranks[sure] - ranks[suspects, None]
    across, along = (steps @ np.linalg.pinv(np.stack([right, down], axis=1)[suspects])).transpose(2, 0, 1)
    is_opposed = down[suspects] @ down[sure].T < 0
    shares_a_sign = is_opposed & (abs(across) < ONE_SIGN_APART[0]) & (along > 1) & (along < ONE_SIGN_APART[1])
    fellows = np.linalg.norm(steps, axis=2).argsort(1)[:, : FELLOWS + 1]  # The nearest may be itself.
    is_outvoted = np.take_along_axis(is_opposed, fellows, 1).sum(1) > fellows.shape[1] / 2
    return suspects[shares_a_sign.any(1) & is_outvoted]


def _usual_poses(found: Indices, sure: Indices) -> Indices:
    """Return each candidate, lying as the nearest sure one does, and as large as the nearest few."""
    if not len(sure):
        return found
    ranks = found.points[:, :1]
    order = np.linalg.norm(ranks - sure.points[:, 0], axis=2).argsort(1)[:, :FELLOWS]
    nearest = sure[order[:, 0]]
    scale = np.median(sure.sizes[order], axis=1) / nearest.sizes
    return replace(found, points=ranks + (nearest.points - nearest.points[:, :1]) * scale[:, None, None])


def _other_poses(found: Indices, usual: Indices) -> np.ndarray:
    """Return poses (poses, n, 4, 2): upside down, of the usual size here or close by, and usual but turned."""
    ranks, scale = found.points[:, :1], (usual.sizes / found.sizes)[:, None, None]
    resized = ranks + (found.points - ranks) * scale
    axes = np.stack(crops.axes(usual.points), axis=1)
    on_the_card = (usual.points - ranks) @ np.linalg.pinv(axes)
    turned = [ranks + on_the_card @ np.linalg.matrix_power([[0, 1], [-1, 0]], turns) @ axes for turns in range(4)]
    return np.stack([2 * ranks - found.points, *(_nudged(resized, x, y, 1) for x, y in SHIFTS), *turned])


def _clarity(answers: np.ndarray) -> np.ndarray:
    """Return the chance of each one's likeliest glyph."""
    return softmax(answers[:, crops.GLYPHS])[:, : glyphs.NOT_AN_INDEX].max(1)


def is_index(answers: np.ndarray) -> np.ndarray:
    return 1 - softmax(answers[:, crops.GLYPHS])[:, glyphs.NOT_AN_INDEX]


def _unsure(answers: np.ndarray) -> np.ndarray:
    return _clarity(answers) * softmax(answers[:, crops.SUITS]).max(1) < SETTLED


def _nudged(points: np.ndarray, across: float, along: float, size: float) -> np.ndarray:
    right, down = crops.axes(points)
    return points[:, :1] + (across * right + along * down)[:, None] + (points - points[:, :1]) * size


def _in_their_corners(points: np.ndarray, answers: np.ndarray, mirrored: bool) -> np.ndarray:
    """Put each card on the side of its index that the two networks together favour."""
    across = points[:, 2] - points[:, 0]
    on_the_right = crops.on_the_right(points, mirrored)
    overruled = answers[:, crops.ON_THE_RIGHT] * np.where(on_the_right, 1, -1) < -FINDER_SIDE_ODDS
    points[overruled, 2:] -= 2 * across[overruled, None]
    return points
