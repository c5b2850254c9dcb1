"""A player's hand at a table: gestures in, one moment for each frame out."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np

from freecell_cam.engine.cards import Card
from freecell_cam.models.scenes.canvas import Placed

from .tables import Table

OUT_OF_VIEW = 10.5  # how far towards the player the hand withdraws
GRIP = 0.35  # from a held card's centre to the fingertips


@dataclass(frozen=True)
class Moment:
    resting: tuple[Placed, ...]
    carried: tuple[Placed, ...] = ()
    hand: tuple[float, float] | None = None  # the fingertips
    arm_angle: float = -0.12
    idle_hand: tuple[float, float] | None = None  # the other one, lying on the table
    bumps: int = 0  # how often the camera has been knocked
    lamp: int = 0  # how often the light has been switched
    blur: float = 0.0  # 0 to 1
    dark: bool = False


class Actor:
    def __init__(self, rng: np.random.Generator, table: Table, rate: float) -> None:
        self.rng, self.table, self.rate = rng, table, rate
        self.moments: list[Moment] = []
        self.now = Moment(table.placed())
        self.clumsiness = 0.0  # card widths by which a card is pushed aside when another is laid on it
        self._hand = np.array([0, OUT_OF_VIEW])

    @property
    def time(self) -> float:
        return len(self.moments) / self.rate

    def wait(self, seconds: float) -> None:
        for _ in range(max(1, round(seconds * self.rate))):
            self._frame(self._hand + self.rng.normal(0, 0.006, 2))

    @contextmanager
    def reaching(self) -> Iterator[None]:
        """One visit of the hand."""
        self._hand = np.array([self.rng.uniform(-1, 3), OUT_OF_VIEW])
        yield
        self.go((self._hand[0] + 0.5, OUT_OF_VIEW), 0.4)

    def go(self, to: Sequence[float], seconds: float = 0.45) -> None:
        start, frames = self._hand, max(2, round(seconds * self.rng.uniform(0.85, 1.2) * self.rate))
        for share in np.arange(1, frames + 1) / frames:
            self._frame(start + (to - start) * share**2 * (3 - 2 * share))

    def carry(self, cards: Sequence[Card], pile: int) -> None:
        self.lift(cards)
        self.lay(cards, pile)

    def lift(self, cards: Sequence[Card]) -> None:
        last = next(placed for pile in self.table.piles for placed in pile if placed.card == cards[-1])
        self.go((last.x, last.y + GRIP))
        self.now = replace(self.now, carried=tuple(self.table.take(cards)))
        self.show()
        self.wait(0.1)

    def lay(self, cards: Sequence[Card], pile: int) -> None:
        self.table.put(pile, cards)
        last = self.table.piles[pile][-1]
        self.go((last.x, last.y + GRIP))
        if self.clumsiness and len(there := self.table.piles[pile]) > len(cards):
            under = there[-len(cards) - 1]
            there[-len(cards) - 1] = replace(under, x=under.x + self.rng.normal(0, self.clumsiness))
        self.now = replace(self.now, carried=tuple(placed for placed in self.now.carried if placed.card not in cards))
        self.show()
        self.wait(0.1)

    def show(self) -> None:
        """Take over whatever was done to the table."""
        self.now = replace(self.now, resting=self.table.placed())

    def _frame(self, hand: np.ndarray) -> None:
        dx, dy = (hand - self._hand).tolist()
        self._hand = hand
        carried = tuple(replace(placed, x=placed.x + dx, y=placed.y + dy) for placed in self.now.carried)
        self.now = replace(self.now, carried=carried, hand=(hand[0], hand[1]) if hand[1] < OUT_OF_VIEW - 0.5 else None)
        self.moments.append(self.now)
