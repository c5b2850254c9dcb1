"""Numbering the columns. An empty one is only a gap, so the eight places must be worked out from the rest."""

from itertools import pairwise
from statistics import median

import numpy as np

from ...vision.plane import CARD_HEIGHT

# In card widths.
USUAL_PITCH = 1.25  # from column to column, where too few stand to measure it
CLOSEST = 0.9  # that two places lie side by side: a card's width, less the error of reading


def pitch_of(xs: np.ndarray) -> float:
    gaps = np.diff(np.sort(xs))
    gaps = gaps[gaps > CLOSEST]
    if not len(gaps):
        return USUAL_PITCH
    # Even the narrowest gap may hold empty columns, but no two stand two card widths apart.
    unit = gaps.min() / (gaps.min() // 2 + 1)
    return median((gaps / (gaps / unit).round()).tolist())


def collide(these: np.ndarray, those: np.ndarray) -> np.ndarray:
    """Return for each of these (n, 2) centres whether a card there would overlap a card at any of those."""
    return (abs(these[:, None] - those) < (CLOSEST, CLOSEST * CARD_HEIGHT)).all(2).any(1)


def number_columns(heads: np.ndarray, others: np.ndarray) -> list[int]:
    """Return which of the eight places these columns stand in.

    `heads` are the (n, 2) centres of their first cards from left to right, and `others` those of the free cells and
    foundations in use.
    """
    if not len(heads):
        return []
    xs = heads[:, 0]
    pitch = pitch_of(xs if len(xs) > 2 else others[:, 0])
    widths = np.diff(xs) / pitch
    steps = np.maximum(1, widths.round()).astype(int)
    for i in np.flatnonzero(steps > 1):  # The part of a gap that holds free cells, or lies between them, is no column.
        taken = np.flatnonzero(collide(np.linspace(heads[i], heads[i + 1], steps[i] + 1)[1:-1], others))
        steps[i] -= np.ptp(taken) + 1 if len(taken) else 0
    if steps.sum() > 8:  # far too wide: the widest gap is kept for free cells and foundations
        steps[steps.argmax()] = max(1, steps.max() + 7 - steps.sum())
    while steps.sum() > 7 and steps.max() > 1:
        steps[np.argmax(np.where(steps > 1, steps - widths, -np.inf))] -= 1
    offsets = np.array([0, *np.cumsum(steps)], int)
    everything = np.concatenate([xs, others[:, 0]])

    def misfit(first: int) -> tuple[int, float]:
        """Return how many places the columns would overlap, and how far they would be from the middle of the game."""
        places = all_eight((first + offsets).tolist(), heads, pitch)
        off_centre = abs(places[[0, -1], 0].sum() - everything.min() - everything.max())
        return int(collide(places, others).sum()), round(off_centre / pitch)

    return (min(range(max(1, 8 - offsets[-1])), key=misfit) + offsets).tolist()


def all_eight(numbers: list[int], heads: np.ndarray, pitch: float) -> np.ndarray:
    """Return the (8, 2) places of the columns, given the heads of those with these numbers."""
    places = np.column_stack([np.interp(range(8), numbers, axis) for axis in heads.T])
    places[:, 0] += pitch * (np.arange(8) - np.clip(range(8), numbers[0], numbers[-1]))
    for (left, x0), (right, x1) in pairwise(zip(numbers, heads[:, 0], strict=True)):
        if x1 - x0 > (right - left + 1) * pitch:  # other places lie in this gap, most likely after the fourth column
            for number in range(left + 1, right):
                places[number, 0] = x0 + (number - left) * pitch if number < 4 else x1 - (right - number) * pitch
    return places


def in_order(costs: np.ndarray) -> list[int]:
    """Return the cheapest way to give each row of `costs` a column of its own, keeping their order."""
    best: dict[int, tuple[float, list[int]]] = {-1: (0.0, [])}
    for row in costs.tolist():
        best = {
            place: min((total + cost, [*path, place]) for last, (total, path) in best.items() if last < place)
            for place, cost in enumerate(row)
            if place > min(best)
        }
    return min(best.values())[1]
