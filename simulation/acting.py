"""A player's hand at a table: gestures in, one moment for each frame out."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np

from freecell_cam.engine.cards import Card
from freecell_cam.models.scenes.canvas import Placed

from .tables import Table

OUT_OF_VIEW = 10.5  # how far towards the player the hand withdraws, at the least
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
        self.resting_place: tuple[float, float] | None = None  # of a hand that never leaves the picture
        self.out_of_view = max(OUT_OF_VIEW, table.starts[:, 1].max() + 4)
        self._hand = np.array([0, self.out_of_view])

    @property
    def time(self) -> float:
        return len(self.moments) / self.rate

    @property
    def landed(self) -> float:
        """Return when the latest change to the table was complete."""
        return self.time

    def wait(self, seconds: float) -> None:
        for _ in range(max(1, round(seconds * self.rate))):
            self._frame(self._hand + self.rng.normal(0, 0.006, 2))

    @contextmanager
    def reaching(self, may_linger: bool = False) -> Iterator[None]:
        """Bring the hand to the cards for the block's gestures, and take it away afterwards.

        `may_linger` lets a filmed player's hand stay over other cards instead. This one never does.
        """
        if not self.resting_place:
            self._hand = np.array([self.rng.uniform(-1, 3), self.out_of_view])
        yield
        self.go(self.resting_place or (self._hand[0] + 0.5, self.out_of_view), 0.4)

    def stay_on_the_table(self) -> None:
        """From now on the hand waits to the right of the cards, with its arm slanting away from them."""
        self.resting_place = (self.table.beside(1), self.rng.uniform(0, 2))
        self.table.in_view.append([self.resting_place[0] - 0.5, self.resting_place[1]])
        self.now = replace(self.now, arm_angle=self.rng.uniform(-0.35, -0.08))
        self._hand = np.array(self.resting_place)

    def go(self, to: Sequence[float] | np.ndarray, seconds: float = 0.45) -> None:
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

    def slide(self, pile: int, to: np.ndarray) -> None:
        """Give a free cell or a foundation a new place, with whatever lies in it."""
        cards, (dx, dy) = self.table.piles[pile], (to - self.table.starts[pile]).tolist()
        if cards:
            self.go(self.table.starts[pile] + (0, GRIP))
            self.table.piles[pile] = []
            self.now = replace(self.now, carried=tuple(cards[-3:]), resting=self.table.placed())
            self.go((to[0], to[1] + GRIP))
            self.table.piles[pile] = [replace(placed, x=placed.x + dx, y=placed.y + dy) for placed in cards]
            self.now = replace(self.now, carried=(), resting=self.table.placed())
            self.wait(0.1)
        self.table.starts[pile] = to
        self.table.in_view.append(to.tolist())

    def swap(self, columns: Sequence[int], depth: int) -> None:
        """Make the cards at that depth in two columns change places, while those on top stay as they lie."""
        one, other = (self.table.piles[column] for column in columns)
        first, second = one[depth], other[depth]
        self.go((first.x, first.y + GRIP))
        del one[depth]
        self.now = replace(self.now, carried=(first,), resting=self.table.placed())
        self.go((second.x, second.y + GRIP))
        other[depth] = replace(second, card=first.card)
        self.now = replace(self.now, carried=(second,), resting=self.table.placed())
        self.go((first.x, first.y + GRIP))
        one.insert(depth, replace(first, card=second.card))
        self.now = replace(self.now, carried=(), resting=self.table.placed())
        self.wait(0.2)

    def show(self) -> None:
        """Make the coming frames show the table as it now lies."""
        self.now = replace(self.now, resting=self.table.placed())

    def _frame(self, hand: np.ndarray) -> None:
        dx, dy = (hand - self._hand).tolist()
        self._hand = hand
        carried = tuple(replace(placed, x=placed.x + dx, y=placed.y + dy) for placed in self.now.carried)
        in_view = hand[1] < self.out_of_view - 0.5
        self.now = replace(self.now, carried=carried, hand=(hand[0], hand[1]) if in_view else None)
        self.moments.append(self.now)
