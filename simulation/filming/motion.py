"""One arm's movement through key frames, with the cards that it holds on the way."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.interpolate import PchipInterpolator

from freecell_cam.models.scenes.canvas import Placed
from freecell_cam.models.scenes.solid.grips import pose_of
from freecell_cam.models.scenes.solid.hand import Arm
from freecell_cam.models.scenes.solid.poses import natural_heading, shoulder_for

Tilt = tuple[float, float, float, float]  # as `Arm.tilt`
FLAT: Tilt = (0, 0, 0, 0)
# A key frame is the gripped point, the heading, the tilt and the pose.
AT, HEADING, TILT, POSE = slice(0, 3), 3, slice(4, 8), slice(8, None)
# Each number of a key frame wanders by so much, in millimetres or radians, even in a hand that rests or presses.
UNREST = np.r_[0.3, 0.3, 0, 0.012, np.zeros(4), 0.3, 0.3, 0.3, 0, 0.012, 0, [0.02] * 5, [0.012, 0.012, 0.02] * 4]
UNREST_IN_THE_AIR = np.r_[2, 2, 2, 0.015, 0.015, 0.015, 0.015, np.zeros(7), np.full(17, 0.02)]
PACES, SHARES = (
    np.array([0.5, 1.3, 2.9, 6.1, 45]),
    np.array([1, 0.9, 0.5, 0.2, 0.08]),
)  # The paces are radians a second.


@dataclass(frozen=True)
class Load:
    """Cards in the hand between two times, in which they shift from one placing to another."""

    start: float
    end: float
    before: tuple[Placed, ...]  # placed from the gripped point
    after: tuple[Placed, ...]


class Motion:
    def __init__(self, rng: np.random.Generator, side: int, seat: float) -> None:
        """The arm begins out of the way, beyond the table's edge at y = `seat`."""
        self.side, self.seat, self._rng = side, seat, rng
        self.away = np.array([side * 230, seat - 230, 25])
        self.loads: list[Load] = []
        self._times, self._keys = [0.0], [self.key_frame(self.away, pose_of("open"))]
        self._phases = rng.uniform(0, 2 * np.pi, (len(UNREST), len(PACES)))
        self._paces = PACES * rng.uniform(0.7, 1.3, self._phases.shape)
        self._restlessness = rng.uniform(0.7, 1.4)

    @property
    def busy_until(self) -> float:
        return self._times[-1]

    @property
    def place(self) -> np.ndarray:
        """Return the gripped point of the last key frame."""
        return self._keys[-1][AT]

    def key_frame(self, at: np.ndarray, pose: np.ndarray, tilt: Tilt = FLAT, turn: float = 0.0) -> np.ndarray:
        """Return a key frame whose hand is turned by `turn` from its natural heading. Idle fingers fall anyhow."""
        idle = np.r_[np.zeros(17), self._rng.normal(0, 0.06, 6) * (1, 0.3, 1, 1, 0.3, 1)]
        return np.r_[at, natural_heading(self.side, at, self.seat) + turn, tilt, pose + idle]

    def add(self, time: float, key_frame: np.ndarray) -> None:
        self._times.append(max(time, self.busy_until + 0.01))
        self._keys.append(key_frame)
        self.__dict__.pop("_path", None)

    def stay_until(self, time: float) -> None:
        if time > self.busy_until + 0.01:
            self.add(time, self._keys[-1])

    def arm_of(self, key_frame: np.ndarray) -> Arm:
        at = key_frame[AT]
        shoulder = shoulder_for(self.side, at, self.seat)
        return Arm(self.side, at, key_frame[HEADING], key_frame[POSE], shoulder, tilt=tuple(key_frame[TILT]))

    def nearest_to(self, point: np.ndarray) -> float:
        """Return the least distance in millimetres from a key frame's gripped point to this one."""
        return float(np.linalg.norm(np.array(self._keys)[:, AT] - point, axis=1).min())

    def is_away(self, time: float) -> bool:
        return bool(self._planned(time)[1] < self.away[1] + 1)

    def arm(self, time: float) -> Arm:
        """Return the arm at that time. It never keeps quite still."""
        state = self._planned(time)
        unrest = UNREST + UNREST_IN_THE_AIR * np.clip((state[2] - 5) / 30, 0, 1)
        state += self._restlessness * unrest * (np.sin(self._paces * time + self._phases) @ SHARES)
        for load in self.loads:
            if load.start <= time < load.end:
                held = between(load.before, load.after, (time - load.start) / (load.end - load.start))
                return replace(self.arm_of(state), held=held)
        return self.arm_of(state)

    def _planned(self, time: float) -> np.ndarray:
        return self._path(np.clip(time, 0, self.busy_until))

    @cached_property
    def _path(self) -> PchipInterpolator:
        return PchipInterpolator([*self._times, self.busy_until + 1], [*self._keys, self._keys[-1]])


def between(before: tuple[Placed, ...], after: tuple[Placed, ...], share: float) -> tuple[Placed, ...]:
    """Return the same cards when they have gone that share of the way from one placing to the other."""
    return tuple(
        moved(old, share * (new.x - old.x), share * (new.y - old.y), share * (new.angle - old.angle))
        for old, new in zip(before, after, strict=True)
    )


def moved(placed: Placed, x: float, y: float, angle: float = 0.0) -> Placed:
    return replace(placed, x=float(placed.x + x), y=float(placed.y + y), angle=float(placed.angle + angle))
