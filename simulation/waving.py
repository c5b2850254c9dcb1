"""A hand that is waved over the cards: how it moves, and how it is observed without pixels."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from freecell_cam.models.scenes.camera import shift
from freecell_cam.vision.observation import Mask, Observation
from freecell_cam.vision.plane import Plane

# In card widths.
HAND_LENGTH = 2.9  # from the fingertips to the wrist
LEVERS = {"wrist": HAND_LENGTH, "elbow": 7.0, "shoulder": 16.0}  # from the fingertips to the joint that swings
WITHDRAWN = 11.0  # how far back a hand is when it is out of view
REACHING = 0.45  # seconds that a hand takes to come or to go
CELL, CELLS = 0.2, (150, 150)  # the size of a simulated mask's cells in card widths, and their number


@dataclass(frozen=True)
class Pose:
    wrist: np.ndarray  # (2,) on the table
    arm_angle: float  # radians, clockwise from pointing away from the player
    hand_angle: float


@dataclass(frozen=True)
class Wave:
    """A hand comes, swings from side to side, and goes. Times count from when it sets out."""

    centre: tuple[float, float] = (0.0, 0.5)  # of the fingertips' swing, on the table
    width: float = 2.5  # card widths
    strokes: int = 5
    stroke_seconds: float = 0.3
    joint: str = "elbow"  # a key of LEVERS
    slant: float = -0.15  # radians by which the arm leans: a right arm's is negative
    first_way: int = 1  # to the right, or -1
    wait: float = 0.0  # seconds for which the hand keeps still before the first stroke, and after the last
    unevenness: float = 0.0  # the standard deviation of the strokes' times and ends, as a share
    seed: int = 0  # of that unevenness

    @classmethod
    def random(cls, rng: np.random.Generator) -> "Wave":
        """Return a wave of either hand, 8 to 35 cm wide, with one to three swings to and fro in a second."""
        joint = str(rng.choice(list(LEVERS)))
        return cls(
            centre=(rng.uniform(-2.5, 2.5), rng.uniform(-1.5, 1.5)),
            width=rng.uniform(1.3, 3 if joint == "wrist" else 5.5),
            strokes=int(rng.choice([4, 4, 5, 6, 8])),
            stroke_seconds=float(np.exp(rng.uniform(np.log(1 / 6), np.log(0.6)))),
            joint=joint,
            slant=rng.uniform(-0.5, 0.5),
            first_way=int(rng.choice([-1, 1])),
            wait=float(rng.choice([0, 0, 0.2, 1])),
            unevenness=rng.uniform(0, 0.12),
            seed=int(rng.integers(2**32)),
        )

    @cached_property
    def turn_times(self) -> np.ndarray:
        """Return when the first stroke begins, and when each one ends."""
        shares = np.random.default_rng([self.seed, 0]).normal(1, self.unevenness, self.strokes)
        return REACHING + self.wait + self.stroke_seconds * np.append(0, shares.cumsum())

    @property
    def seconds(self) -> float:
        """Return when the hand is gone again."""
        return float(self.turn_times[-1]) + self.wait + REACHING

    def pose(self, time: float) -> Pose | None:
        """Return how the arm is held, or None while it is away."""
        if not 0 < time < self.seconds:
            return None
        ends = np.random.default_rng([self.seed, 1]).normal(1, self.unevenness, self.strokes + 1)
        ends *= -self.first_way * self.width / 2 * (-1) ** np.arange(self.strokes + 1)
        lever = LEVERS[self.joint]
        angle = self.slant + float(np.arcsin(_eased(time, self.turn_times, ends) / lever))
        back = _eased(time, [0, REACHING, self.seconds - REACHING, self.seconds], [WITHDRAWN, 0, 0, WITHDRAWN])
        joint = self.centre - (lever + back) * forwards(self.slant)
        wrist = joint + (lever - HAND_LENGTH) * forwards(angle)
        return Pose(wrist, self.slant if self.joint == "wrist" else angle, angle)


def _eased(time: float, times: Iterable[float], values: Iterable[float]) -> float:
    """Interpolate so that the movement comes to rest at each of the times."""
    knots = np.fromiter(values, float)
    number, share = divmod(float(np.interp(time, np.fromiter(times, float), range(len(knots)))), 1)
    return float(np.interp(number + (1 - np.cos(np.pi * share)) / 2, range(len(knots)), knots))


def forwards(angle: float) -> np.ndarray:
    """Return the way on the table that an arm at this angle points."""
    return np.array([np.sin(angle), -np.cos(angle)])


def wave_observations(still: Observation, wave: Wave | None = None, rate: float = 10) -> list[Observation]:
    """Return what is observed of a wave that begins at the time of `still`. The last shows that table again."""
    wave = wave or Wave(centre=tuple(np.median(still.tracks.cards.centres, axis=0)))
    grid = Plane(shift(*wave.centre, CELL) @ shift(*(-np.array(CELLS) / 2)))
    before, observations = np.zeros(CELLS, bool), []
    for time in np.arange(1, wave.seconds * rate + 3) / rate:
        arm = _silhouette(wave.pose(time), grid)
        moving = (arm | before) & (arm != before).any()
        hand, before = Mask(arm, grid), arm
        tracks = still.tracks[~hand.covers(still.tracks.cards.index_xy)]
        observations.append(
            replace(still, time=still.time + time, tracks=tracks, hand=hand, moving=Mask(moving, grid), unread=hand)
        )
    return observations


def _silhouette(pose: Pose | None, grid: Plane) -> np.ndarray:
    cells = np.zeros(CELLS, np.uint8)
    if pose:
        palm = pose.wrist + (HAND_LENGTH - 0.6) * forwards(pose.hand_angle)
        joints = np.array([palm, pose.wrist, pose.wrist - 20 * forwards(pose.arm_angle)])
        cv2.polylines(cells, [grid.to_pixels(joints).round().astype(np.int32)], False, 1, round(1.2 / CELL))
    return cells.view(bool)
