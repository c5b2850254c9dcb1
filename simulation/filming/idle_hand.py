"""The hand that does not play: it steadies a column, lies by the cards, and gets out of the way."""

from collections.abc import Sequence

import numpy as np

from freecell_cam.models.scenes.canvas import Placed
from freecell_cam.models.scenes.solid.geometry import to_space
from freecell_cam.models.scenes.solid.grips import pose_of

from .resting import Spot, SpotFinder

ELBOW_ROOM = 85.0  # The playing hand's fingertips and wrist keep this many millimetres from the idle arm.
COMING = 0.7  # It takes this many seconds to come to a card.


class IdleHand:
    def __init__(self, finder: SpotFinder) -> None:
        self.motion, self._finder = finder.motion, finder
        self.spot: Spot | None = None  # where it lies on the table

    def lie_down(self, time: float, lying: Sequence[Placed]) -> None:
        """Come to lie by the outermost cards on its own side, or leave if there is no room."""
        motion, rng = self.motion, self._finder.rng
        outermost = sorted(lying, key=lambda placed: motion.side * placed.x)[-8:]
        self.spot = self._finder.beside(outermost, rng.uniform(15, 60), lying) if lying else None
        if self.spot:
            motion.stay_until(time)
            lowering = self.spot.key_frame.copy()
            lowering[:3] += (0, -15, 22)
            motion.add(motion.busy_until + 0.4, lowering)
            motion.add(motion.busy_until + 0.2, self.spot.key_frame)
        else:
            self.withdraw(time)

    def withdraw(self, time: float) -> None:
        self.motion.stay_until(time)
        self.motion.add(self.motion.busy_until + 0.5, self.motion.key_frame(self.motion.away, pose_of("open")))
        self.spot = None

    def make_room(self, time: float, at: np.ndarray) -> None:
        """Leave in good time if the playing hand is about to come too near."""
        hand = at[:2] + np.array([(0, 0), (0, -130)])
        if self.spot and np.linalg.norm(self.spot.points[:, None, :2] - hand, axis=2).min() < ELBOW_ROOM:
            self.withdraw(time - 0.2)

    def steady(self, card: Placed, start: float, end: float, lying: Sequence[Placed]) -> bool:
        """Hold the card down with a finger between these times, and return whether it could get there."""
        motion, side = self.motion, self.motion.side
        if start - COMING < motion.busy_until or side * card.x < -1:
            return False
        at = to_space(card.x + 0.2 * side, card.y - 0.5, 2)
        motion.stay_until(start - COMING)
        for time, offset, grip in (
            (start - 0.25, (0, -20, 30), "open"),
            (start, (0, 0, 0), "point"),
            (end, (0, 0, 0), "point"),
            (end + 0.25, (side * 90, -40, 40), "open"),
        ):
            motion.add(time, motion.key_frame(at + offset, pose_of(grip), turn=0.55 * side))
        self.lie_down(end, lying)
        return True
