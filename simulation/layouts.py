"""Where people put the free cells and foundations. Lengths are card widths, and y runs towards the player."""

from dataclasses import dataclass

import numpy as np

ROW, FILE, BLOCK = (4, 1), (1, 4), (2, 2)  # places across and deep
# Each layout is one or two groups of places: the side of the columns that a group lies on, and its shape.
LAYOUTS: dict[str, list[list[tuple[str, tuple[int, int]]]]] = {
    "above": [[("above", (8, 1))]],
    "below": [[("below", (8, 1))]],
    "two-rows": [[("above", (4, 2))], [("above", ROW), ("below", ROW)]],
    "sides": [[("left", FILE), ("right", FILE)]],
    "one-side": [[("left", (2, 4))], [("right", (2, 4))]],
    "blocks": [[("left", BLOCK), ("right", BLOCK)], [("left", BLOCK), ("above", ROW)]],
    "corner": [[("above", ROW), (side, FILE)] for side in ("left", "right")],
    "middle": [[("middle", (2, 4))], [("middle", FILE), ("above", ROW)]],
}
RAGGEDEST = 1.6  # between the highest column's head and the lowest


@dataclass(frozen=True)
class Ground:
    """The columns, and the room that one place needs."""

    heads: np.ndarray  # (8, 2): the centre of each column's first card
    foot: float  # y of the last card's centre in a column of full length
    card_height: float
    pitch: tuple[float, float]  # from one place to the next, across and deep

    def places(self, rng: np.random.Generator, side: str, shape: tuple[int, int]) -> np.ndarray:
        """Return the (n, 2) centres of a group on that side, ordered so that either half of eight lies together."""
        across, deep = shape
        order = np.mgrid[:across, :deep].reshape(2, -1).T
        if shape == (4, 2) or (shape == (2, 4) and rng.random() < 0.3):
            order = order[np.argsort(order[:, 1], kind="stable")]
        points = order * self.pitch
        if shape == (8, 1):
            points[4:, 0] += rng.uniform(0, 1)
        (left, top), right = self.heads.min(0), self.heads[7, 0]
        width, depth = points.max(0)
        if side in ("above", "below"):
            x = (left + right - width) / 2 + rng.uniform(-0.5, 0.5) * max(right - left - width, 1)
            gap = self.card_height + rng.uniform(0.25, 0.7)
            return points + (x, top - gap - depth if side == "above" else self.foot + gap)
        gap = self.pitch[0] / 2 + rng.uniform(0.9, 1.5)
        x = {"left": left - gap - width, "right": right + gap, "middle": self.heads[3:5, 0].mean() - width / 2}[side]
        return points + (x, top + rng.uniform(0, 0.5) if side == "middle" else top + rng.uniform(-1, 0.6))


def head_heights(rng: np.random.Generator, style: str) -> np.ndarray:
    """Return (8,) how far below the highest each column starts: `level`, `ragged` or along an `arc`."""
    if style == "level":
        return np.zeros(8)
    heights = rng.random(8) if style == "ragged" else np.linspace(-1, 1, 8) ** 2 * rng.choice([1, 1, -1])
    return (heights - heights.min()) / np.ptp(heights) * rng.uniform(0.4, RAGGEDEST)


def lettered(cells: np.ndarray) -> np.ndarray:
    """Return the (4, 2) free cells in the order a to d, which is left to right and then far to near."""
    return cells[np.lexsort((cells[:, 1], cells[:, 0]))]
