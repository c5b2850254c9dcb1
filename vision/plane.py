"""The table as the player sees it, worked out from the indices alone.

Plane coordinates run to the player's right and towards the player. They are scaled so that every deck's
cards measure 1 × CARD_HEIGHT, which lets all later thresholds be plain numbers.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .reader.indices import Indices

CARD_HEIGHT = 1.45
TO_CENTRE = np.array([0.4, 0.58])  # from an upright left-hand rank to its card's centre
SLACK = 0.06  # errors beyond this count less and less: a card may lie askew
_CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])


@dataclass(frozen=True)
class Plane:
    matrix: np.ndarray  # homography from pixels

    def from_pixels(self, points: np.ndarray) -> np.ndarray:
        return _mapped(self.matrix, points)

    def to_pixels(self, points: np.ndarray) -> np.ndarray:
        return _mapped(np.linalg.inv(self.matrix), points)

    def turned(self) -> Plane:
        """As seen from the opposite side."""
        return Plane(np.diag([-1, -1, 1]) @ self.matrix)

    def tilt(self, pixel: np.ndarray) -> float:
        """Degrees between straight down and the camera's line of sight to this pixel. Good to about 5° above 40°."""
        steps = self.from_pixels(pixel + np.eye(2)) - self.from_pixels(pixel)
        longest, shortest = np.linalg.svd(steps, compute_uv=False)
        return float(np.degrees(np.arccos(shortest / longest)))

    def downness(self, indices: Indices) -> np.ndarray:
        """For each index, 1 if it is upright for the player and -1 if upside down."""
        points = self.from_pixels(indices.points)
        downs = points[:, 1] - points[:, 0]
        return downs[:, 1] / np.maximum(np.linalg.norm(downs, axis=1), 1e-9)


def fit_plane(
    indices: Indices, mirrored: bool, pairs: np.ndarray | None = None, level: np.ndarray | None = None
) -> Plane:
    """`pairs` are indices known to share a card. They measure it far better than one index can.

    `level` holds pairs of points, in pixels, that lie side by side in a row.
    """
    points = indices.points
    downs = (points[:, 1] - points[:, 0]) @ (1, 1j)
    axis = np.sqrt(np.sum((downs / np.maximum(abs(downs), 1e-9)) ** 2) + 1e-9)
    down = np.array([axis.real, axis.imag]) / abs(axis)
    down *= 1 if down[1] >= 0 else -1
    across = np.array([down[1], -down[0]]) * (-1 if mirrored else 1)
    width = np.median(np.linalg.norm(points[:, 2] - points[:, 0], axis=1)) / TO_CENTRE[0]
    start = np.eye(3)
    start[:2, :2] = np.array([across, down]) / max(width, 1.0)
    start[:2, 2] = -start[:2, :2] @ points[:, 0].mean(0)
    rough = _mapped(start, points)

    # Each measure is two points, the step that should lie between them, and a weight for x and for y.
    side, way = np.sign(rough[:, 2, 0] - rough[:, 0, 0]), np.sign(rough[:, 1, 1] - rough[:, 0, 1])
    zero = np.zeros(len(rough))
    measures: list[tuple[np.ndarray, np.ndarray, np.ndarray, tuple[float, float]]] = [
        (rough[:, 0], rough[:, 2], np.column_stack([side * TO_CENTRE[0], zero]), (1, 1)),
        (rough[:, 2], rough[:, 3], np.column_stack([zero, way * TO_CENTRE[1]]), (1, 0.6)),
    ]
    if pairs is not None and len(pairs):
        corners = np.column_stack([side, way]) * TO_CENTRE
        i, j = pairs.T
        measures.append((rough[i, 0], rough[j, 0], corners[i] - corners[j], (2, 2)))
    if level is not None and len(level):
        row = _mapped(start, level)
        measures.append((row[:, 0], row[:, 1], np.zeros((len(row), 2)), (0, 2.5)))
    tails, heads, steps = (np.vstack([measure[k] for measure in measures]) for k in range(3))
    weights = np.vstack([np.tile(measure[3], (len(measure[0]), 1)) for measure in measures])

    def matrix(values: np.ndarray) -> np.ndarray:
        return np.eye(3) + np.array([[*values[:2], 0], [*values[2:4], 0], [*values[4:], 0]])

    ends = np.stack([heads, tails])
    values = np.zeros(6)
    stiffness = np.diag([0.02] * 4 + [6] * 2)  # a few cards in a row say nothing about perspective
    for slack in (8 * SLACK, 4 * SLACK, 2 * SLACK, SLACK, SLACK, SLACK):
        mapped = _mapped(matrix(values), ends)
        error = (mapped[0] - mapped[1] - steps).ravel()
        scaled = ends / np.maximum(ends @ values[4:] + 1, 1e-3)[..., None]
        slopes = np.zeros((*ends.shape, 6))  # of each mapped coordinate, by each value
        slopes[:, :, 0, :2] = slopes[:, :, 1, 2:4] = scaled
        slopes[..., 4:] = -mapped[..., None] * scaled[:, :, None]
        slopes = (slopes[0] - slopes[1]).reshape(-1, 6)
        trust = slopes.T * weights.ravel() ** 2 / (1 + (error / slack) ** 2)
        values -= np.linalg.solve(trust @ slopes + stiffness, trust @ error + stiffness @ values)
    plane = Plane(matrix(values) @ start)
    # Exposed cards show as many indices one way up as the other; buried ones show which way the player sits.
    return plane.turned() if plane.downness(indices).sum() < -1.5 else plane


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
