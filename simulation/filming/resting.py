"""Finding where an empty hand can stay: on bare table beside the cards, or in the air clear of some of them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from freecell_cam.models.scenes.canvas import Placed
from freecell_cam.models.scenes.solid.geometry import CARD_WIDTH, to_space
from freecell_cam.models.scenes.solid.grips import pose_of
from freecell_cam.models.scenes.solid.hand import Hand

from .motion import AT, Motion

ATTEMPTS = 40
CLEARANCE = 6.0  # Seen from above, a resting arm keeps this many millimetres from every card.
HOVERING_CLEARANCE = 25.0  # A lingering arm keeps this far from the cards that it has left.
HANDS_APART = 40.0  # A resting arm keeps this far from the other one.
OVERSHOOT = 70.0  # Its fingertips are at most this much further from the cards than its nearest part is.


def gaps(points: np.ndarray, cards: Sequence[Placed], card_height: float) -> np.ndarray:
    """Return (n,) how many millimetres each of (n, 3) points is from the nearest card, as seen from above."""
    if not cards:
        return np.full(len(points), np.inf)
    centres = np.array([complex(placed.x, -placed.y) * CARD_WIDTH for placed in cards])
    own = ((points[:, 0] + 1j * points[:, 1])[:, None] - centres) * np.exp([1j * placed.angle for placed in cards])
    across, along = abs(own.real) - CARD_WIDTH / 2, abs(own.imag) - card_height * CARD_WIDTH / 2
    return np.sqrt((across.clip(0) ** 2 + along.clip(0) ** 2).min(1))


@dataclass(frozen=True)
class Spot:
    key_frame: np.ndarray
    points: np.ndarray  # (n, 3) some of the arm's points


@dataclass(frozen=True)
class SpotFinder:
    rng: np.random.Generator
    hand: Hand
    motion: Motion
    card_height: float

    def beside(
        self, cards: Sequence[Placed], gap: float, lying: Sequence[Placed], other: Spot | None = None
    ) -> Spot | None:
        """Return a spot on bare table where the arm is `gap` millimetres from these cards, on any side that has one."""
        rng, centre = self.rng, to_space(cards[-1].x, cards[-1].y)
        for _ in range(ATTEMPTS):
            around = rng.uniform(0, 2 * np.pi)
            way = np.array([np.cos(around), np.sin(around), 0])
            grip, turn = str(rng.choice(["rest", "rest", "curled", "flat"])), rng.normal(0, 0.2)
            key_frame = self.motion.key_frame(centre + 260 * way, pose_of(grip), turn=turn)
            points = self._points(key_frame)[::4]
            # The hand is moved in by what the gap has to spare, so that it never passes the cards.
            for _ in range(6):
                step = (self._gap(points, cards) - gap) * way
                points, key_frame[AT] = points - step, key_frame[AT] - step
            is_past = gaps(key_frame[None, AT], cards, self.card_height)[0] > gap + OVERSHOOT
            if is_past or not self._is_clear(points, lying, other):
                continue
            for _ in range(2):
                key_frame[AT] -= (self._gap(self._points(key_frame), cards) - gap) * way
            points = self._points(key_frame)
            if abs(self._gap(points, cards) - gap) < 1 and self._is_clear(points, lying, other):
                return Spot(key_frame, points[::4])
        return None

    def over(self, lying: Sequence[Placed], left: Sequence[Placed]) -> Spot | None:
        """Return a spot in the air over some lying card, where the arm is clear of the cards that it has `left`."""
        for _ in range(ATTEMPTS // 4):
            under = lying[int(self.rng.integers(len(lying)))]
            at = to_space(under.x, under.y + self.rng.uniform(0, 1.2), self.rng.uniform(25, 70))
            key_frame = self.motion.key_frame(at, pose_of(str(self.rng.choice(["open", "point", "curled"]))))
            points = self._points(key_frame)[::4]
            if gaps(points, left, self.card_height).min() > HOVERING_CLEARANCE:
                return Spot(key_frame, points)
        return None

    def _points(self, key_frame: np.ndarray) -> np.ndarray:
        return self.hand.mesh(self.motion.arm_of(key_frame)).points

    def _gap(self, points: np.ndarray, cards: Sequence[Placed]) -> float:
        return float(np.hypot(gaps(points, cards, self.card_height), points[:, 2]).min())

    def _is_clear(self, points: np.ndarray, lying: Sequence[Placed], other: Spot | None) -> bool:
        if other and np.linalg.norm(points[::3, None, :2] - other.points[::3, :2], axis=2).min() < HANDS_APART:
            return False
        return bool(gaps(points, lying, self.card_height).min() > CLEARANCE)
