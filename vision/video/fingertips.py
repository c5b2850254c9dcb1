"""Following each hand's fingertips from glance to glance, by the hand's mask."""

import cv2
import numpy as np

from ..identity import best_pairs
from ..observation import Mask
from ..plane import distances
from .strokes import LONGEST_TURN
from .thumbnail import grown

# In card widths.
FINGERS = 1.6  # This is the length of the hand's front end, whose middle is followed.
LONGEST_STEP = 6.0  # A hand goes no further from one glance to the next.

Path = list[list[float]]  # Each point has a time, the fingertips' x and y, and the x and y of the arm's direction.


def extended(paths: list[Path], hand: Mask, moving: Mask, time: float) -> list[Path]:
    """Return the paths with one more point for each hand in the mask. That of a hand which has left is dropped."""
    paths, tips = [path for path in paths if time - path[-1][0] <= LONGEST_TURN], _fingertips(hand)
    ends = np.reshape([path[-1][1:3] for path in paths], (-1, 2))
    # Of two paths, the one that was seen last is the likelier to go on.
    ages = np.array([time - path[-1][0] for path in paths]) / LONGEST_TURN
    going_on = dict(zip(*best_pairs(LONGEST_STEP - distances(tips[:, :2], ends) - ages), strict=True))
    is_moving = moving.touches(tips[:, :2])
    for number, tip in enumerate(tips.tolist()):
        if number in going_on:
            path = paths[going_on[number]]
            # Where nothing moves, only the mask has flickered.
            path.append([time, *(tip if is_moving[number] else path[-1][1:])])
        else:
            paths.append([[time, *tip]])
    return paths


def _fingertips(hand: Mask) -> np.ndarray:
    """Return (n, 4) the middle of each hand's front end, and the direction in which its arm points.

    An arm begins at the picture's edge. One that does not reach an edge is taken to come from the player.
    """
    if not hand:
        return np.zeros((0, 4))
    count, regions = cv2.connectedComponents(grown(hand.cells, 1).view(np.uint8))
    cells, numbers, tips = np.argwhere(hand.cells), regions[hand.cells], []
    for each in (cells[numbers == number] for number in range(1, count)):
        points = hand.grid.from_pixels(each[:, ::-1])
        at_an_edge = ((each == 0) | (each + 1 == hand.cells.shape)).any(1)
        way = points.mean(0) - points[at_an_edge].mean(0) if at_an_edge.any() else np.array([0, -1])
        way = way / (np.linalg.norm(way) or 1)
        reach = points @ way
        tips.append([*points[reach > reach.max() - FINGERS].mean(0), *way])
    return np.array(tips)
