"""How the playing hand takes cards, carries them and lets them go. Lengths are millimetres, and times seconds."""

from collections.abc import Callable, Sequence

import numpy as np

from freecell_cam.models.scenes.canvas import Placed
from freecell_cam.models.scenes.solid.geometry import CARD_WIDTH
from freecell_cam.models.scenes.solid.grips import HOLDS, pose_of
from freecell_cam.models.scenes.solid.poses import CARD_TOP, gripped_point, relative_to

from .idle_hand import IdleHand
from .motion import AT, FLAT, Load, Motion, Tilt, moved

SPEED = 1400.0  # A far reach takes one more second for each so many millimetres.


class PlayingHand:
    def __init__(
        self,
        rng: np.random.Generator,
        motion: Motion,
        idle: IdleHand,
        card_height: float,
        elapse: Callable[[float], float],
    ) -> None:
        """`elapse` lets so many seconds pass at the table, and returns the time."""
        self.motion, self._rng, self._idle, self._card_height, self._elapse = motion, rng, idle, card_height, elapse
        self.pace = 1.0  # stretches every movement
        self.hold = "pinch"  # one of `HOLDS`
        self.held: tuple[Placed, ...] = ()  # placed from the gripped point
        self._held_since = 0.0  # when the cards were last placed as `held` says
        self._turn = 0.0  # of the hand from its natural heading, while it holds them

    def move(self, seconds: float, key_frame: np.ndarray) -> None:
        now = self._elapse(0)
        self._idle.make_room(now, key_frame[AT])
        self.motion.stay_until(now)
        self.motion.add(self._elapse(max(0.05, seconds * self.pace * self._rng.lognormal(0, 0.15))), key_frame)

    def reach(self, seconds: float, at: np.ndarray, grip: str, tilt: Tilt = FLAT) -> None:
        self.move(seconds, self.motion.key_frame(at, pose_of(grip), tilt, self._turn))

    def travel_time(self, to: np.ndarray) -> float:
        return 0.18 + float(np.linalg.norm(self.motion.place - to)) / SPEED

    def rise(self) -> None:
        """Take an empty hand off whatever it touches."""
        if self.motion.place[2] < 10:
            self.reach(0.12, self.motion.place + (self.motion.side * 4, -10, 22), "open")

    def settle(self, key_frame: np.ndarray) -> None:
        """Go there through the air."""
        self.rise()
        above = key_frame.copy()
        above[2] = max(above[2], 18)
        self.move(self.travel_time(above[AT]), above)
        if key_frame[2] < above[2]:
            self.move(0.13, key_frame)

    def withdraw(self) -> None:
        """Go out of the way, with any cards that are held."""
        away = self.motion.away
        if self.held:
            self.take_off()
            self.bear(self.travel_time(away), away)
        elif not np.array_equal(self.motion.place, away):
            self.rise()
            self.reach(self.travel_time(away), away, "open")

    def touch(self, cards: Sequence[Placed], hold: str) -> None:
        """Put the fingers on lying cards."""
        self.rise()
        self.hold = hold
        self._turn = self._rng.normal(-0.15 * self.motion.side * (hold == "span"), 0.08)
        at = self.gripped(cards) + np.r_[self._rng.normal(0, 2, 2), 0]
        self.reach(self.travel_time(at), at + (self.motion.side * 5, -12, 24), "open")
        self.reach(0.14, at, HOLDS[hold].on_table)
        self._elapse(self._rng.uniform(0.02, 0.14) * self.pace)

    def grasp(self, held: Sequence[Placed]) -> None:
        """From now on these cards, which are placed from the gripped point, go with the hand."""
        self._shift(self.held)
        self.held = tuple(held)

    def gripped(self, cards: Sequence[Placed]) -> np.ndarray:
        """Return where the present hold takes these cards. A run is slid by its middle."""
        taken = cards[: len(cards) // 2 + 1] if self.hold == "slide" else cards
        return gripped_point(self.motion.side, self.hold, taken, self._card_height)

    def bear(self, seconds: float, at: np.ndarray, yaw: float = 0.0) -> None:
        """Move the held cards straight there. The higher they are, the more they tilt."""
        way, side = HOLDS[self.hold], self.motion.side
        share = float(np.clip((at[2] - CARD_TOP) / way.lift, 0, 1))
        pose = (1 - share) * pose_of(way.on_table) + share * pose_of(way.in_air)
        tipped = share * self._rng.uniform(0.7, 1.15) / len(self.held)
        tilt = (tipped * way.pitch, tipped * side * way.roll, yaw, share * way.bend)
        self.move(seconds, self.motion.key_frame(at, pose, tilt, self._turn))

    def fly_to(self, cards: Sequence[Placed], height: float = 0.0, hesitation: float = 0.0) -> None:
        """Carry the held cards through the air until they are `height` above these places."""
        rng, side = self._rng, self.motion.side
        self.take_off()
        end, high = self.gripped(cards), rng.uniform(40, 70) + 15 * (self.hold == "corner")
        if hesitation:
            self.bear(0.4, (self.motion.place + end) / 2 + (rng.normal(0, 40), -50, high / 2), side * 0.25)
            self._elapse(hesitation)
        self._shift(self.held)
        seconds, middle = self.travel_time(end) / 2, (self.motion.place + end) / 2 * (1, 1, 0)
        self.bear(seconds, middle + (0, -15, high), rng.normal(side * 0.12, 0.12) / len(cards))
        short = end + (rng.normal(0, 3), -rng.uniform(4, 12), 0)
        self.bear(seconds + 0.05, short + (0, -4, max(height, 24)), rng.normal(0, 0.06) / len(cards))
        self._shift(relative_to(end, cards))
        if not height:
            self.bear(0.13, short, rng.normal(0, 0.04) / len(cards))
        self.bear(0.12, end + (0, 0, height))

    def slide_to(self, cards: Sequence[Placed], lying: Sequence[Placed], hesitation: float = 0.0) -> None:
        """Slide the held cards round the ends of the columns between, to these places."""
        start, end = self.motion.place, self.gripped(cards)
        left, right = np.sort([start[0], end[0]]) / CARD_WIDTH
        foot = max((placed.y for placed in lying if left - 1 < placed.x < right + 1), default=0)
        lane = min(-(foot + self._card_height + 0.08 - self.held[0].y) * CARD_WIDTH, end[1] - 10)
        for share in (0.1, 0.9):
            at = np.array([start[0] + share * (end[0] - start[0]), lane, CARD_TOP])
            self.bear(0.85 * self.travel_time(at), at, self._rng.normal(0, 0.07) / len(cards))
        self._elapse(hesitation)
        self.push_to(cards)

    def push_to(self, cards: Sequence[Placed]) -> None:
        """Slide the held cards straight to these places."""
        end = self.gripped(cards)
        self._shift(self.held)
        self.bear(self.travel_time(end) + 0.06, end)
        self._shift(relative_to(end, cards))

    def in_hand(self) -> tuple[Placed, ...]:
        """Return the places on the table over which the held cards are."""
        x, y, _ = self.motion.place / CARD_WIDTH
        return tuple(moved(placed, x, -y) for placed in self.held)

    def take_off(self) -> None:
        """Lift the held cards if they touch the table. Those that were slid are pinched first."""
        if self.motion.place[2] > 10:
            return
        if self.hold == "slide":
            cards, self.hold = self.in_hand(), "pinch"
            self.push_to(cards)
        self.bear(0.15, self.motion.place + (0, -4, 28))

    def _shift(self, held: tuple[Placed, ...]) -> None:
        """Note that the cards have shifted in the hand to these places since the last note."""
        now = self._elapse(0)
        if self.held and now > self._held_since:
            self.motion.loads.append(Load(self._held_since, now, self.held, held))
        self.held, self._held_since = held, now
