"""The table as the player sees it, worked out from the indices alone.

Plane coordinates run to the player's right and towards the player. They are scaled so that every deck's
cards measure 1 × CARD_HEIGHT, which lets all later thresholds be plain numbers.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .reader.indices import Indices

CARD_HEIGHT = 1.45
TO_CENTRE = np.array([0.4, 0.58])  # from an upright left-hand rank to its card's centre
SLACK = 0.06  # card widths; errors beyond this count less and less, since a card may lie askew or be misjudged
IN_LINE = np.radians(14)  # a card that is turned by less than this lies along the columns
# How hard the fit is held to a view from straight above, for scale and shear and for perspective. A few cards in
# a row say nothing about perspective.
STIFFNESS = np.diag([0.02] * 4 + [4] * 2)
SPAN_WEIGHT = 2.0  # two corners of one card measure it about twice as well as the finder's guess from one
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
        """As seen from the opposite side."""
        return Plane(np.diag([-1, -1, 1]) @ self.matrix)

    def squash(self, pixel: np.ndarray) -> float:
        """The short axis of a small circle on the table, over its long axis, as the camera sees it at this pixel."""
        steps = self.from_pixels(pixel + np.eye(2)) - self.from_pixels(pixel)
        longest, shortest = np.linalg.svd(steps, compute_uv=False)
        return float(shortest / longest)

    def tilt(self, pixel: np.ndarray) -> float:
        """Degrees between straight down and the camera's line of sight to this pixel. Good to about 5° above 40°."""
        return float(np.degrees(np.arccos(self.squash(pixel))))

    def downness(self, indices: Indices) -> np.ndarray:
        """For each index, 1 if it is upright for the player and -1 if upside down."""
        points = self.from_pixels(indices.points)
        downs = points[:, 1] - points[:, 0]
        return downs[:, 1] / np.maximum(np.linalg.norm(downs, axis=1), 1e-9)


def fit_plane(
    indices: Indices, mirrored: bool, pairs: np.ndarray | None = None, lines: np.ndarray | None = None
) -> Plane:
    """The view in which every card has the same size and square corners, and most cards are upright.

    `pairs` (n, 2) number indices that share a card. `lines` (n, 2, 2) are pairs of pixels in one column.
    """
    start = _from_shapes(indices.points, mirrored)
    rank, _, middle, centre = _mapped(start, indices.points).transpose(1, 0, 2)
    across, down = middle - rank, centre - middle
    # Lengths hold however a card is turned: two points, the distance between them, and a weight.
    lengths = [
        (rank, middle, TO_CENTRE[0], 1.0),
        (middle, centre, TO_CENTRE[1], 0.7),
        (rank, centre, np.hypot(*TO_CENTRE), 0.7),
        (middle, rank + down, np.hypot(*TO_CENTRE), 0.7),
    ]
    if pairs is not None and len(pairs):
        i, j = pairs.T
        opposed = np.column_stack([(step[i] * step[j]).sum(1) < 0 for step in (across, down)])
        lengths.append((rank[i], rank[j], np.hypot(*(2 * TO_CENTRE * opposed).T), SPAN_WEIGHT))
    ends = np.concatenate([np.stack([tails, heads], axis=1) for tails, heads, *_ in lengths])
    wanted, weights = (np.concatenate([np.broadcast_to(row[k], len(row[0])) for row in lengths]) for k in (2, 3))
    # Lines along the columns have no extent to the right.
    upright = np.stack([middle, centre], axis=1)[abs(down[:, 0]) < np.tan(IN_LINE) * abs(down[:, 1])]
    if lines is not None:
        upright = np.concatenate([upright, _mapped(start, lines)])
    plane = Plane(_refined(ends, wanted, weights, upright) @ start)
    # Exposed cards show as many indices one way up as the other; buried ones show which way the player sits.
    return plane.turned() if plane.downness(indices).sum() < -1.5 else plane


def _from_shapes(points: np.ndarray, mirrored: bool) -> np.ndarray:
    """A first view, without perspective: it undoes the mean squash, and turns the commonest direction upright."""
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


def _refined(spans: np.ndarray, lengths: np.ndarray, weights: np.ndarray, upright: np.ndarray) -> np.ndarray:
    """The homography that gives `spans` (n, 2, 2) their lengths, and makes the pairs of `upright` (m, 2, 2) so."""

    def matrix(values: np.ndarray) -> np.ndarray:
        return np.eye(3) + np.array([[*values[:2], 0], [*values[2:4], 0], [*values[4:], 0]])

    tails, heads = np.concatenate([spans, upright]).transpose(1, 0, 2)
    wanted, weights = np.pad(lengths, (0, len(upright))), np.pad(weights, (0, len(upright)), constant_values=1)
    values = np.zeros(6)
    for slack in SLACK * np.array([6, 3, 1.5, 1, 1]):  # Gauss–Newton steps, each less patient with outliers
        scaled = [ends / np.maximum(ends @ values[4:] + 1, 1e-3)[:, None] for ends in (heads, tails)]
        mapped = [ends @ matrix(values)[:2, :2].T for ends in scaled]
        step, before = mapped[0] - mapped[1], scaled[0] - scaled[1]
        along = step / np.maximum(np.hypot(*step.T), 1e-9)[:, None]
        along[len(spans) :] = (1, 0)
        head, tail = (np.einsum("ij,ij->i", along, ends)[:, None] for ends in mapped)
        error = (head - tail)[:, 0] - wanted
        slopes = np.hstack([along[:, :1] * before, along[:, 1:] * before, tail * scaled[1] - head * scaled[0]])
        trust = slopes.T * (weights**2 / (1 + (error / slack) ** 2))
        values -= np.linalg.solve(trust @ slopes + STIFFNESS, trust @ error + STIFFNESS @ values)
    return matrix(values)


def distances(these: np.ndarray, those: np.ndarray) -> np.ndarray:
    """From each of these points to each of those."""
    across, along = (these[:, axis, None] - those[:, axis] for axis in (0, 1))
    return np.sqrt(across * across + along * along)


def outlines(centres: np.ndarray, margin: float) -> np.ndarray:
    """The four corners of each card lying at these places, clockwise from the far left."""
    return centres[..., None, :] + _CORNERS * (0.5 + margin, CARD_HEIGHT / 2 + margin)


def _mapped(matrix: np.ndarray, points: np.ndarray) -> np.ndarray:
    mapped = points @ matrix[:, :2].T + matrix[:, 2]
    return mapped[..., :2] / np.maximum(mapped[..., 2:], 1e-3)
