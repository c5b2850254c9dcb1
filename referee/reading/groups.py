"""How likely it is that people lay their free cells and foundations so. Most keep each kind together."""

from itertools import combinations

import numpy as np

# These are the most card widths, across and along, between the centres in a row, a file and a block of four places.
SHAPES = np.array([(6.4, 0.8), (0.8, 6.0), (2.4, 2.4)])
NEIGHBOURS = 2.3  # Two places that are so many card widths apart, or less, are next to each other.
# Log odds.
MIXED = -1.5  # The places make two such groups, but free cells and foundations share them.
SCATTERED = -5.0  # They do not even do that.


def is_one_group(places: np.ndarray) -> bool:
    """Return whether these (n, 2) places could all belong to one row, file or block of four."""
    return len(places) < 2 or (len(places) <= 4 and bool((np.ptp(places, axis=0) < SHAPES).all(1).any()))


def grouping_odds(cells: np.ndarray, homes: np.ndarray) -> float:
    """Return the log odds of free cells and foundations at these (n, 2) places."""
    if is_one_group(cells) and is_one_group(homes) and not _interleave(cells, homes):
        return 0
    places = np.vstack([cells, homes])
    halves = (list(some) for size in range(1, 5) for some in combinations(range(len(places)), size))
    is_mixed = any(is_one_group(places[some]) and is_one_group(np.delete(places, some, 0)) for some in halves)
    return MIXED if is_mixed else SCATTERED


def _interleave(these: np.ndarray, those: np.ndarray) -> bool:
    """Return whether no line across or along the table has the one kind on its one side, and the other beyond it."""
    if not (len(these) and len(those)):
        return False
    return bool((np.maximum(those.min(0) - these.max(0), these.min(0) - those.max(0)) < SHAPES.min()).all())
