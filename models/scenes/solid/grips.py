"""The shapes that a hand takes, and how it holds cards with them. Lengths are millimetres from the gripped point."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.optimize import least_squares

from .rig import TIPS, load_rig

Point = tuple[float, float, float]

RELAXED = np.array([0.1, 0.1, 0, 0.1, 0.1, 0.25, 0, 0.3, 0.3, 0, 0.4, 0.32, 0.06, 0.5, 0.3, 0.12, 0.55])
STIFFNESS = np.r_[0.15, 0.15, 0.3, 6, 20, 8, 5, 5, 8, 6, 6, [5, 18, 4] * 4]  # This is for each number of a pose.
# A grip is where the wrist would like to be, its roll, and the tips of the thumb and of the first fingers.
GRIPS: dict[str, tuple[Point, float, list[Point]]] = {
    "open": ((15, -160, 42), 0.15, [(-48, -55, 12), (-12, 0, 14), (12, 3, 8)]),
    "flat": ((8, -172, 22), 0.05, [(-72, -78, 10), (-28, -2, 10), (2, 6, 10), (28, -4, 10)]),
    "rest": ((15, -140, 24), 0.25, [(-38, -42, 9), (-10, 0, 8), (12, -2, 8), (32, -14, 8)]),
    "curled": ((15, -105, 26), 0.45, [(-28, -8, 12), (-8, -8, 9), (10, -16, 8), (24, -28, 8)]),
    "point": ((22, -158, 62), 0.2, [(-22, -62, 20), (0, 0, 8), (20, -62, 22), (38, -78, 24)]),
    "press": ((15, -150, 60), 0.1, [(-42, -62, 16), (-9, -2, 7), (10, 3, 7), (30, -6, 12)]),
    "pinch": ((30, -125, 68), 0.25, [(-8, -34, 8), (-6, 4, 7), (13, 8, 7)]),
    "pinch-held": ((30, -122, 58), 0.3, [(0, -12, -5), (-6, 4, 6), (13, 8, 5)]),
    "corner": ((48, -112, 55), 0.6, [(0, 0, 8), (26, 22, 8), (44, 10, 8)]),
    "corner-held": ((52, -108, 14), 1.25, [(0, 0, 8), (-4, 12, -14), (6, 0, -24)]),
    "span": ((22, -112, 82), 0.15, [(-35, -14, 7), (2, 24, 11), (35, 16, 7), (36, -6, 7)]),
}
EMPTY_GRIPS = ("open", "flat", "rest", "curled", "point")


@dataclass(frozen=True)
class Hold:
    """A way for a right hand to move cards."""

    on_table: str  # the grip while the cards lie
    in_air: str
    place: tuple[float, float]  # the gripped point from a card's centre, in halves of its width and its height
    pitch: float  # of the cards in the air
    roll: float
    bend: float  # millimetres by which their sides droop in the air
    lift: float  # how high the gripped point must be for the fingers to close under the cards


HOLDS = {
    "slide": Hold("press", "press", (0.07, -0.27), 0, 0, 0, 1),
    "pinch": Hold("pinch", "pinch-held", (0.14, -0.55), -0.36, -0.08, 2, 26),
    "corner": Hold("corner", "corner-held", (0.62, -0.73), -0.25, -0.2, 2, 34),
    "span": Hold("span", "span", (0, -0.09), -0.12, 0.1, 5, 20),
}


@cache
def pose_of(grip: str) -> np.ndarray:
    """Return the easiest pose that puts the fingertips where the grip has them."""
    (wrist, roll, tips), rig = GRIPS[grip], load_rig()
    easiest = np.r_[wrist, 0, roll, 0.1, RELAXED]

    def strain(pose: np.ndarray) -> np.ndarray:
        misses = rig.skeleton(pose)[TIPS[: len(tips)]] - tips
        # The ring finger and the little one follow their neighbours, and no finger curls backwards.
        independence = pose[[17, 19, 20, 22]] - pose[[14, 16, 17, 19]]
        return np.r_[misses.ravel(), STIFFNESS * (pose - easiest), 6 * independence, 30 * pose[13::3].clip(max=0)]

    return least_squares(strain, easiest, max_nfev=12).x
