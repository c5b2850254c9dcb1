"""Free room for the free cells and foundations that have not been used yet."""

import numpy as np

from ...vision.plane import CARD_HEIGHT, distances
from .columns import CLOSEST, USUAL_PITCH, collide, pitch_of

ROW_STEP = 1.15 * CARD_HEIGHT  # card widths from one row of places to the next
LANE = 2 * CARD_HEIGHT  # below a column's first card: the least room that it needs to grow


def in_a_lane(points: np.ndarray, heads: np.ndarray, length: float = LANE) -> np.ndarray:
    """Return for each of the (n, 2) points whether a card there would be in the way of a column."""
    across, along = (points[:, None] - heads).transpose(2, 0, 1)
    return ((abs(across) < CLOSEST) & (along > -CLOSEST * CARD_HEIGHT) & (along < length)).any(1)


def propose(columns: np.ndarray, cells: np.ndarray, homes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return all four free cells and all four foundations, as (4, 2) each, the known ones first.

    They carry on the pattern of the known ones. With none known, they go where most people have them: in a row above
    the columns, with the free cells on the left.
    """
    middle = columns[:, 0].mean()
    above = np.column_stack([columns[:, 0], np.full(8, columns[:, 1].min() - ROW_STEP)])
    cells_left = np.sign(cells[:, 0] - middle).sum() <= np.sign(homes[:, 0] - middle).sum()
    halves = (above[:4], above[4:]) if cells_left else (above[4:], above[:4])
    pitch = min(pitch_of(columns[:, 0]), USUAL_PITCH)
    steps = np.array([(pitch, 0), (-pitch, 0), (0, ROW_STEP), (0, -ROW_STEP)])
    # The camera is known to see what is in use. It sees the row above, too, unless the player has chosen other places.
    used = np.vstack([columns, cells, homes, columns + (0, 2 * LANE), *([] if len(cells) + len(homes) else [above])])
    groups = [cells, homes]
    for kind, half in enumerate(halves):
        while len(known := groups[kind]) < 4:
            spots = np.vstack([above, (np.vstack([*groups, above])[:, None] + steps).reshape(-1, 2)])
            beyond_the_game = np.maximum(used.min(0) - spots, spots - used.max(0)).clip(0).sum(1)
            cost = 2 * LANE * beyond_the_game + distances(spots, half).min(1)
            if len(known):
                cost += 2 * distances(spots, known).min(1)
            taken = collide(spots, np.vstack(groups)) | in_a_lane(spots, columns, 2 * LANE)
            groups[kind] = np.vstack([known, spots[np.where(taken, np.inf, cost.round(1)).argmin()]])
    return groups[0], groups[1]
