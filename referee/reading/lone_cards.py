"""Which lone cards are columns, and which lie in free cells, on a table whose places are not known.

They are decided together: the columns must make one evenly spaced row, which each lone card may help or spoil.
"""

from collections.abc import Iterator, Mapping
from itertools import product

import numpy as np

from ...vision.plane import CARD_HEIGHT
from .columns import CLOSEST
from .layout import (
    BY_ITSELF,
    FAR_BEHIND,
    IN_ANOTHERS_PLACE,
    IN_ITS_PLACE,
    IN_LINE,
    PITCH_ERROR,
    SAME_SPOT,
    Role,
    company_odds,
)
from .proposals import in_a_lane

# In card widths.
PITCHES = np.linspace(1, 1.8, 21)  # from column to column: touching, to as far apart as people lay them
NEAT_PITCH_ERROR = 0.08  # of a player who spaces columns with care; it is mostly the error of reading
FILE = 3 * CARD_HEIGHT  # a place less far below the heads is in a file among the columns, not in a row below them
BESIDE = 1.45  # from one column to the next, for most people at most
RAGGEDEST = 1.7  # from the highest head of a column to the lowest
# Log odds.
BENT = -1.5  # that the row slopes, and again that it bends
KEPT_GAP = -2.0  # that a gap between columns is kept for places; twice that with none of them in use
OFF_CENTRE = -1.5  # for each column beyond four on one side of such a gap
MOST_IN_DOUBT = 8  # lone cards, the nearest to the row, which bounds the work


def ways_to_lie(
    heads: np.ndarray, lone: np.ndarray, homes: np.ndarray, in_cells: Mapping[int, bool], may_be_turned: bool = False
) -> list[tuple[tuple[Role, ...], float]]:
    """Return each way to give the lone cards roles, with its log odds against the best, which comes first.

    `heads` are the first cards of the spreads. All are (n, 2) centres. `in_cells` is what the player has said of some.
    """
    if not len(lone):
        return [((), 0.0)]
    # Under a camera at the table's corner, all rows seem to slope alike.
    xs, ys = (heads - heads.sum(0) / max(len(heads), 1)).T
    slope = xs @ ys / max(xs @ xs, CLOSEST)
    views = [(np.eye(2), 0.0)]
    if abs(slope) > NEAT_PITCH_ERROR:
        views.append((np.array([[1, -slope], [0, 1]]), BENT))
    if may_be_turned:
        views.append((-np.eye(2), 0.0))
    best: dict[tuple[Role, ...], float] = {}
    for view, view_odds in views:
        for roles, odds in _ways(heads @ view, lone @ view, homes @ view, in_cells):
            best[roles] = max(best.get(roles, -np.inf), odds + view_odds)
    ways = sorted(best.items(), key=lambda way: -way[1])
    return [(roles, odds - ways[0][1]) for roles, odds in ways if odds > ways[0][1] - FAR_BEHIND]


def _ways(
    heads: np.ndarray, lone: np.ndarray, homes: np.ndarray, in_cells: Mapping[int, bool]
) -> Iterator[tuple[tuple[Role, ...], float]]:
    off_the_row = abs(lone[:, 1] - np.median(heads[:, 1])) if len(heads) else np.zeros(len(lone))
    could_be = (off_the_row < RAGGEDEST + PITCH_ERROR) & (abs(lone[:, None, 0] - heads[:, 0]) > SAME_SPOT).all(1)
    in_doubt = [i for i in np.argsort(off_the_row) if could_be[i] and i not in in_cells][:MOST_IN_DOUBT]
    # Where places lie below the spreads, a lone column has no more room than those.
    others = np.vstack([lone, homes])
    lowest_head = heads[:, 1].max(initial=-np.inf)
    room = others[in_a_lane(others, heads, np.inf), 1].min(initial=np.inf) - lowest_head - CARD_HEIGHT
    for choice in product((False, True), repeat=len(in_doubt)):
        are_columns = np.array([not in_cells.get(i, True) for i in range(len(lone))])
        are_columns[in_doubt] = choice
        odds = _odds(np.vstack([heads, lone[are_columns]]), lone[~are_columns], homes, min(room, FILE))
        # With no spread to show where the row is, the first lone column is in no known place.
        odds += IN_LINE - IN_ITS_PLACE if are_columns.any() and not len(heads) else 0
        yield tuple(Role.COLUMN if is_column else Role.CELL for is_column in are_columns), odds


def column_odds(heads: np.ndarray, lone: np.ndarray) -> np.ndarray:
    """Return for each lone card the log odds that it is a column, against its lying in another place."""
    best = {role: np.full(len(lone), -FAR_BEHIND) for role in (Role.COLUMN, Role.CELL)}
    for roles, odds in reversed(ways_to_lie(heads, lone, lone[:0], {})):
        for number, role in enumerate(roles):
            best[role][number] = odds
    return best[Role.COLUMN] - best[Role.CELL]


def _odds(heads: np.ndarray, cells: np.ndarray, homes: np.ndarray, room: float) -> float:
    heads, others = heads[np.argsort(heads[:, 0])], np.vstack([cells, homes])
    odds = IN_ITS_PLACE * len(heads) + company_odds(cells, others).sum()
    if not len(heads):
        return float(odds)
    # A column needs room to grow, which a file of free cells does not leave.
    odds += IN_ANOTHERS_PLACE * in_a_lane(others, heads).sum() + BY_ITSELF * in_a_lane(others, heads, room).sum()
    # People keep a free cell further from a column than they keep the next column.
    odds += BY_ITSELF * (abs(cells[:, None] - heads) < (BESIDE, SAME_SPOT)).all(2).any(1).sum()
    return float(odds + _level_odds(heads) + _spacing_odds(heads, others, room))


def _level_odds(heads: np.ndarray) -> float:
    """Return the log odds that these heads are one row. The narrower their band, the less of a coincidence it is."""
    xs, ys = (heads - heads.mean(0)).T
    odds = []
    for terms in range(1, max(1, min(3, len(xs) // 2)) + 1):
        shape = np.vander(xs, terms)
        band = max(np.ptp(ys - shape @ np.linalg.lstsq(shape, ys)[0]), SAME_SPOT)
        odds.append((len(xs) - 1) * np.log(CARD_HEIGHT / 2 / band) + BENT * (terms - 1))
    return float(max(odds) - (max(0, np.ptp(ys) - RAGGEDEST) / NEAT_PITCH_ERROR) ** 2 / 2)


def _spacing_odds(heads: np.ndarray, others: np.ndarray, room: float) -> float:
    """Return the log odds of the gaps. Each is a whole number of pitches, but for one that may hold other places."""
    xs, gaps = heads[:, 0], np.diff(heads[:, 0])
    if not len(gaps):
        return 0
    below = others[:, 1] - np.interp(others[:, 0], *heads.T)
    between = others[(below > -CLOSEST * CARD_HEIGHT) & (below < room), 0, None]
    is_used = ((between > xs[:-1] + CLOSEST) & (between < xs[1:] - CLOSEST)).any(0)
    steps = np.maximum(1, (gaps / PITCHES[:, None]).round())  # (pitches, gaps)
    errors = np.array([NEAT_PITCH_ERROR, PITCH_ERROR])[:, None, None] * np.sqrt(steps)
    misses = (gaps - steps * PITCHES[:, None]) / errors
    even = np.log(PITCH_ERROR / errors) - 2 * np.log1p(misses**2 / 2) + IN_ANOTHERS_PLACE * is_used
    before, after = 1 + steps.cumsum(1) - steps, 1 + steps.sum(1, keepdims=True) - steps.cumsum(1)
    kept = KEPT_GAP * (2 - is_used) + OFF_CENTRE * np.maximum(0, np.maximum(before, after) - 4)
    kept += KEPT_GAP * (gaps < 2 * PITCHES[:, None] + PITCH_ERROR)  # people keep places clear of the columns
    kept = np.where(gaps > 2 * CLOSEST, kept, -np.inf)
    is_kept = np.eye(len(gaps) + 1, len(gaps), dtype=bool)  # each gap in turn, and last none
    odds = np.where(is_kept, kept[:, None], even[:, :, None]).sum(3)
    columns = 1 + np.where(is_kept, 1, steps[:, None]).sum(2)
    return float((odds + IN_ANOTHERS_PLACE * np.maximum(0, columns - 8)).max())
