"""The shape of a FreeCell table: a top row, and columns below it. Real tables have no grid."""

from dataclasses import dataclass

import numpy as np

from ..vision.plane import CARD_HEIGHT

SAME_COLUMN = 0.58  # card widths sideways from the card before; columns are at least 1 apart
ABOVE_THE_LINE = 0.5 * CARD_HEIGHT  # a card whose centre is this far above the columns' heads is in the top row
USUAL_PITCH = 1.25  # from column to column


@dataclass(frozen=True)
class Layout:
    """Piles from left to right, as numbers of detections from far to near."""

    top: list[list[int]]
    columns: list[list[int]]


def arrange(centres: np.ndarray, line: float) -> Layout:
    """`line` is the level of the columns' first cards."""
    above = centres[:, 1] < line - ABOVE_THE_LINE
    # A card spread down from the top row may reach that far, but it still overlaps the card that it lies on.
    between = np.flatnonzero(~above & (centres[:, 1] < line - ABOVE_THE_LINE / 2))
    above[between] = (abs(centres[between, None] - centres[above]) < (0.5, 0.7 * CARD_HEIGHT)).all(2).any(1)
    return Layout(chains(centres, np.flatnonzero(above)), chains(centres, np.flatnonzero(~above)))


def chains(centres: np.ndarray, members: np.ndarray) -> list[list[int]]:
    """Each card joins the pile that leads down to it, so columns may lean, curve and have holes."""
    points = centres.tolist()
    piles: list[list[int]] = []
    for card in sorted(members.tolist(), key=lambda i: points[i][1]):
        x = points[card][0]
        misses = [_miss(points, pile, card) if abs(points[pile[-1]][0] - x) < 1.2 else 9 for pile in piles]
        if misses and min(misses) < SAME_COLUMN:
            piles[misses.index(min(misses))].append(card)
        else:
            piles.append([card])
    return sorted(piles, key=lambda pile: points[pile[0]][0])


def _miss(points: list[list[float]], pile: list[int], card: int) -> float:
    (x, y), (x1, y1), (x0, y0) = points[card], points[pile[-1]], points[pile[-4:][0]]
    lean = (x1 - x0) / (y1 - y0 + 0.7)  # damped, since two close cards say little about it
    # Far beyond a pile's end its lean is no guide, and a nearer pile should win.
    return abs(x - x1 - lean * min(y - y1, 2)) + min(0.3, 0.1 * max(0, y - y1 - 1))


def likely_lines(centres: np.ndarray) -> list[float]:
    """Levels at which the columns may start, from the first card and the first gap of each chain."""
    levels = []
    for chain in chains(centres, np.arange(len(centres))):
        ys = centres[chain, 1]
        breaks = np.flatnonzero(np.diff(ys) > 0.85 * CARD_HEIGHT)
        levels += [ys[0], *ys[breaks[:1] + 1]]
    levels.sort()
    rows = np.split(np.array(levels), np.flatnonzero(np.diff(levels) > 0.4 * CARD_HEIGHT) + 1)
    lines = [float(np.median(row)) for row in sorted(rows, key=len, reverse=True)[:3] if len(row)]
    return [*lines, max(lines, default=0) + 1.2 * CARD_HEIGHT]  # the last: no column is left


def pitch_of(xs: np.ndarray) -> float:
    gaps = np.diff(np.sort(xs))
    single = gaps[(gaps > 0.9) & (gaps < min(2.0, 1.5 * gaps.min(initial=9)))]
    return float(np.median(single)) if len(single) else USUAL_PITCH


def number_columns(xs: np.ndarray, top_xs: np.ndarray) -> list[int]:
    """Which of the eight places these columns stand in. An empty column is only a gap."""
    if not len(xs):
        return []
    pitch = pitch_of(xs if len(xs) > 2 else top_xs)
    widths = np.diff(xs) / pitch
    steps = np.maximum(1, np.round(widths)).astype(int)
    while steps.sum() > 7 and steps.max() > 1:
        steps[np.argmax(np.where(steps > 1, steps - widths, -9))] -= 1
    spare = 7 - int(steps.sum())
    # The top row tells on which side the missing columns are.
    left = (xs[0] - top_xs.min(initial=xs[0])) / pitch
    right = (top_xs.max(initial=xs[-1]) - xs[-1]) / pitch
    first = int(np.clip(np.floor((spare + left - right) / 2 + 0.4), 0, max(0, spare)))
    return [first, *(first + np.cumsum(steps)).tolist()]


def all_column_places(numbers: list[int], xs: np.ndarray) -> np.ndarray:
    """Where all eight columns stand, given where those with these numbers do."""
    places = np.arange(8)
    pitch = (xs[-1] - xs[0]) / (numbers[-1] - numbers[0]) if len(xs) > 1 else USUAL_PITCH
    return np.interp(places, numbers, xs) + pitch * (places - np.clip(places, numbers[0], numbers[-1]))


def letter_cells(xs: np.ndarray, column_places: np.ndarray) -> list[int]:
    """Which of the four free cells these are, taking each to stand above a column of its half."""
    half = column_places[4:] if len(xs) and xs.mean() > column_places.mean() else column_places[:4]
    return in_order(abs(xs[:, None] - half))


def in_order(costs: np.ndarray) -> list[int]:
    """The cheapest way to give each row a column of its own, keeping their order."""
    nearest = costs.argmin(1).tolist() if len(costs) else []
    if nearest == sorted(set(nearest)):
        return nearest
    best: dict[int, tuple[float, list[int]]] = {-1: (0.0, [])}
    for row in costs.tolist():
        best = {
            place: min((total + cost, [*path, place]) for last, (total, path) in best.items() if last < place)
            for place, cost in enumerate(row)
            if place > min(best)
        }
    return min(best.values())[1]
