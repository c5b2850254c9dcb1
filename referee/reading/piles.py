"""Cards that overlap make a pile. Nothing here knows what a pile is for."""

from itertools import combinations

import numpy as np

from ...vision.plane import CARD_HEIGHT

# In card widths.
SIDEWAYS = 0.58  # from the line of its pile, at most; two piles side by side are at least 1 apart
LEAST_OVERLAP = 0.12  # with the card before, which allows for the error of two centres
FLAT = 0.2  # from far to near within a stack; the cards of a spread lie further apart
LEAN_DAMPING = 0.7  # added to a pile's length, since two close cards say little about its lean
LEAN_CARDS = 4  # at a pile's end give its lean, so that it may curve


def lie_sideways(angles: np.ndarray) -> np.ndarray:
    """Return which cards lie more across the columns than along them."""
    return abs(angles) > np.pi / 4


def piles_of(centres: np.ndarray, angles: np.ndarray, slack: np.ndarray | None = None) -> list[list[int]]:
    """Return the piles from left to right, each as the numbers of its cards from far to near.

    `centres` is (n, 2). `slack` is (n, n), and says how far the second card may lie beyond the first and still count as
    on it.
    """
    points = centres.tolist()
    reaches = (np.where(lie_sideways(angles), 1, CARD_HEIGHT) / 2).tolist()
    piles: list[list[int]] = []
    for card in sorted(range(len(points)), key=lambda i: points[i][1]):
        (x, y), best, nearest = points[card], None, SIDEWAYS
        for pile in piles:
            x1, y1 = points[pile[-1]]
            if abs(x - x1) > 2 * SIDEWAYS:
                continue
            x0, y0 = points[pile[-LEAN_CARDS:][0]]
            miss = min(abs(x - x1), abs(x - x1 - (x1 - x0) / (y1 - y0 + LEAN_DAMPING) * (y - y1)))
            gap = y - y1 - reaches[card] - reaches[pile[-1]] + LEAST_OVERLAP
            if miss < nearest and gap < (0 if slack is None else slack[pile[-1], card]):
                best, nearest = pile, miss
        if best is None:
            piles.append([card])
        else:
            best.append(card)
    piles.sort(key=lambda pile: points[pile[0]][0])
    # A stack that is fanned sideways has no order from far to near, so it may have been begun at both ends.
    flat = [pile for pile in piles if points[pile[-1]][1] - points[pile[0]][1] < FLAT]
    for left, right in combinations(flat, 2):
        if any(
            abs(points[a][0] - points[b][0]) < 1 - 2 * LEAST_OVERLAP and abs(points[a][1] - points[b][1]) < FLAT
            for a in left
            for b in right
        ):
            right[:], left[:] = sorted(left + right, key=lambda i: points[i][1]), []
    return [pile for pile in piles if pile]
