"""The table as the player sees it, worked out from the indices alone.

Plane coordinates run to the player's right and towards the player. They are scaled so that every deck's
cards measure 1 × CARD_HEIGHT, which lets all later thresholds be plain numbers.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .reader.indices import Indices

CARD_HEIGHT = 1.45  # card widths: between a poker card and a bridge card
TO_CENTRE = np.array([0.4, 0.58])  # from an upright left-hand rank to its card's centre
SLACK = 0.06  # card widths; errors beyond this count less and less, since a card may lie askew or be misjudged
PATIENCE = np.array([6, 3, 1.5, 1, 1])  # times that, in each Gauss–Newton step
FACING = 1.5  # more indices upside down than upright, from which the player is taken to sit opposite
IN_LINE = np.radians(14)  # a card that is turned by less than this lies along the columns
# How hard the fit is held to a view from straight above, for scale and shear and for perspective. A few cards in
# a row say nothing about perspective.
STIFFNESS = np.diag([0.02] * 4 + [4] * 2)
# What each kind of measure weighs, by how exact it is. The finder mostly guesses how far down a card goes, judges
# its width roughly, and sees how square its corner is. The way from one rank to another is known to a pixel.
GUESSED, ROUGH, SEEN, MEASURED = 0.4, 0.8, 1.5, 2.5
_SIDEWAYS, _DOWNWARDS, _ANY_WAY = (1, 0), (0, 1), (0, 0)
_CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])


@dataclass(frozen=True)
class Plane:
    matrix: np.ndarray  # homography from pixels

    def from_pixels(self, points: np.ndarray) -> np.ndarray:
        return _mapped(self.matrix, points)

    def to_pixels(self, points: np.ndarray) -> np.ndarray:
        return _mapped(self._inverse, points)

    @cached_property
    def _inverse(self) -> np.ndarray:
        return np.linalg.inv(self.matrix)

    def turned(self) -> Plane:
        """Return the plane as it is seen from the opposite side."""
        return Plane(np.diag([-1, -1, 1]) @ self.matrix)

    def squash(self, pixel: np.ndarray) -> float:
        """Return how flat a small circle on the table looks at this pixel: its short axis over its long one."""
        steps = self.from_pixels(pixel + np.eye(2)) - self.from_pixels(pixel)
        longest, shortest = np.linalg.svd(steps, compute_uv=False)
        return float(shortest / longest)

    def magnification(self, pixel: np.ndarray) -> float:
        """Return how many times as large as at the plane's origin, amid the cards, things look at this pixel."""
        here, there = np.array([pixel, self.to_pixels(np.zeros(2))]) @ self.matrix[2, :2] + self.matrix[2, 2]
        return float(max(here / there, 0) ** 1.5)

    def tilt(self, pixel: np.ndarray) -> float:
        """Return the degrees from straight down to the line of sight to this pixel, good to 5° above 40°."""
        return float(np.degrees(np.arccos(self.squash(pixel))))

    def downness(self, indices: Indices) -> np.ndarray:
        """Return for each index, 1 if it is upright for the player and -1 if upside down."""
        points = self.from_pixels(indices.points)
        downs = points[:, 1] - points[:, 0]
        return downs[:, 1] / np.maximum(np.linalg.norm(downs, axis=1), 1e-9)


def fit_plane(
    indices: Indices, mirrored: bool, pairs: np.ndarray | None = None, lines: np.ndarray | None = None
) -> Plane:
    """Return the view in which every card has the same size and square corners, and most cards are upright.

    `pairs` (n, 2) number indices that share a card. `lines` (n, 2, 2) are pairs of pixels in one column.
    """
    start = _from_shapes(indices.points, mirrored)
    rank, _, middle, centre = _mapped(start, indices.points).transpose(1, 0, 2)
    across, down = middle - rank, centre - middle
    diagonal, each = np.hypot(*TO_CENTRE), np.arange(len(indices))
    # Lengths hold however a card is turned; steps to the side or down hold only if it lies along the columns.
    measures = [
        _measures(rank, middle, _DOWNWARDS, 0, SEEN),  # first: `_refined` measures these down their own cards
        _measures(rank, middle, _ANY_WAY, TO_CENTRE[0], ROUGH),
        _measures(middle, centre, _ANY_WAY, TO_CENTRE[1], GUESSED),
        _measures(rank, centre, _ANY_WAY, diagonal, GUESSED),
        _measures(middle, rank + down, _ANY_WAY, diagonal, GUESSED),
        _measures(middle, centre, _SIDEWAYS, 0, ROUGH, each),
    ]
    if pairs is not None and len(pairs):
        i, j = pairs.T
        opposed = np.column_stack([(step[i] * step[j]).sum(1) < 0 for step in (across, down)])
        spans = 2 * TO_CENTRE * opposed * np.sign(np.column_stack([across[i, 0], down[i, 1]]))
        measures += [
            _measures(rank[i], rank[j], _ANY_WAY, np.hypot(*spans.T), ROUGH),
            _measures(rank[i], rank[j], _SIDEWAYS, spans[:, 0], MEASURED, i),
            _measures(rank[i], rank[j], _DOWNWARDS, spans[:, 1], MEASURED, i),
        ]
    if lines is not None:
        tops, feet = _mapped(start, lines).transpose(1, 0, 2)
        measures.append(_measures(tops, feet, _SIDEWAYS, 0, MEASURED))
    patience = PATIENCE[::2] if lines is None else PATIENCE  # without lines it is only a first guess
    plane = Plane(_refined(np.concatenate(measures), np.stack([middle, centre]), patience) @ start)
    # Exposed cards show as many indices one way up as the other; buried ones show which way the player sits.
    return plane.turned() if plane.downness(indices).sum() < -FACING else plane


def _from_shapes(points: np.ndarray, mirrored: bool) -> np.ndarray:
    """Return a first view without perspective, which undoes the mean squash and sets most cards upright."""
    across, down = (points[:, 2] - points[:, 0]) / TO_CENTRE[0], (points[:, 3] - points[:, 2]) / TO_CENTRE[1]
    spreads, directions = np.linalg.eigh((across.T @ across + down.T @ down) / len(points))
    unsquash = directions / np.sqrt(np.maximum(spreads, 1)) @ directions.T
    doubled = np.exp(2j * np.angle(down @ unsquash @ (1, 1j)))  # the same for both ends of a card
    agreement = (doubled[:, None] * doubled.conj()).real > np.cos(2 * IN_LINE)
    axis = np.sqrt(doubled[agreement[agreement.sum(1).argmax()]].mean())
    x, y = np.array([axis.real, axis.imag]) / abs(axis) * (1 if axis.imag >= 0 else -1)
    start = np.eye(3)
    start[:2, :2] = np.array([[-y, x] if mirrored else [y, -x], [x, y]]) @ unsquash
    start[:2, 2] = -start[:2, :2] @ points[:, 0].mean(0)
    return start


def _measures(
    tails: np.ndarray,
    heads: np.ndarray,
    way: tuple[int, int],
    length: float | np.ndarray,
    weight: float,
    index: np.ndarray | int = -1,
) -> np.ndarray:
    """Return a row (n, 9) for each step from a tail to a head.

    It holds the two points, the way in which the step is measured, the length that it should have, a weight, and the
    index that must lie along the columns for the measure to hold, or -1.
    """
    rows = np.empty((len(tails), 9))
    rows[:, :2], rows[:, 2:4], rows[:, 4:6], rows[:, 6], rows[:, 7], rows[:, 8] = (
        tails,
        heads,
        way,
        length,
        weight,
        index,
    )
    return rows


def _refined(measures: np.ndarray, spines: np.ndarray, patience: np.ndarray) -> np.ndarray:
    """Return the homography that best meets the measures.

    `spines` (2, n, 2) run down the middle of each index's card.
    """
    ends, ways, wanted = measures[:, :4].reshape(-1, 2, 2), measures[:, 4:6], measures[:, 6]
    matrix, moved = np.eye(3), np.zeros(6)
    for slack in SLACK * patience:
        tails, heads = _mapped(matrix, ends).transpose(1, 0, 2)
        step = heads - tails
        tops, feet = _mapped(matrix, spines)
        ways[: len(tops)] = (feet - tops) / np.maximum(np.hypot(*(feet - tops).T), 1e-9)[:, None]
        along = np.where(ways.any(1, keepdims=True), ways, step / np.maximum(np.hypot(*step.T), 1e-9)[:, None])
        error = np.einsum("ij,ij->i", along, step) - wanted
        in_line = np.arctan2(*abs(feet - tops).T) < IN_LINE * np.sqrt(slack / SLACK)
        weights = measures[:, 7] * np.append(in_line, True)[measures[:, 8].astype(int)]
        # The slopes are those of a step without its error. Else the fit would shrink errors by squeezing the table.
        step -= ways * error[:, None]
        heads = tails + step
        tail, head = (np.einsum("ij,ij->i", along, points)[:, None] for points in (tails, heads))
        slopes = np.hstack([along[:, :1] * step, along[:, 1:] * step, tail * tails - head * heads])
        trust = slopes.T * (weights**2 / (1 + (error / slack) ** 2))
        change = -np.linalg.solve(trust @ slopes + STIFFNESS, trust @ error + STIFFNESS @ moved)
        matrix, moved = matrix + change.reshape(3, 2) @ matrix[:2], moved + change
    return matrix


def distances(these: np.ndarray, those: np.ndarray) -> np.ndarray:
    """Return the distance from each of these points to each of those."""
    across, along = (these[:, axis, None] - those[:, axis] for axis in (0, 1))
    return np.sqrt(across * across + along * along)


def outlines(centres: np.ndarray, margin: float) -> np.ndarray:
    """Return the four corners of each card lying at these places, clockwise from the far left."""
    return centres[..., None, :] + _CORNERS * (0.5 + margin, CARD_HEIGHT / 2 + margin)


def _mapped(matrix: np.ndarray, points: np.ndarray) -> np.ndarray:
    mapped = matrix[:, :2] @ points.reshape(-1, 2).T + matrix[:, 2:]  # One flat product is the quickest by far.
    return (mapped[:2] / np.maximum(mapped[2], 1e-3)).T.reshape(points.shape)
