"""A player with two arms in 3D, who acts out a script's gestures in their own manner."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np

from freecell_cam.engine.cards import Card
from freecell_cam.models.scenes.canvas import Placed
from freecell_cam.models.scenes.solid.geometry import CARD_WIDTH, to_space
from freecell_cam.models.scenes.solid.grips import HOLDS
from freecell_cam.models.scenes.solid.hand import Hand
from freecell_cam.models.scenes.solid.poses import CARD_TOP, relative_to

from ..acting import GRIP, Actor
from ..tables import COLUMN_PILES, Table
from .handling import PlayingHand
from .idle_hand import IdleHand
from .motion import Motion, between, moved
from .resting import Spot, SpotFinder

RESTING_GAPS = (15, 70)  # A hand rests between so many millimetres from the cards that it has moved.
HURRY = 0.6  # A hurried movement takes this share of the usual time.


@dataclass(frozen=True)
class Manner:
    """A player's ways. Each chance is for one move."""

    side: int = 1  # of the hand that plays: 1 for the right, and -1 for the left
    holds: tuple[str, ...] = tuple(HOLDS)  # of which one is drawn for each move
    pace: float = 1.0  # stretches every movement
    rests: float = 0.5  # the chance that the hand then lies beside the cards
    lingers: float = 0.25  # the chance that it stays in the air over others
    steadies: float = 0.15  # the chance that the other hand holds the column
    hesitates: float = 0.08
    fumbles: float = 0.08

    @classmethod
    def random(cls, rng: np.random.Generator) -> "Manner":
        side, favourite = 1 if rng.random() < 0.75 else -1, str(rng.choice(list(HOLDS)))
        pace, rests, lingers, fumbles = rng.uniform((0.65, 0.35, 0.1, 0.04), (0.95, 0.65, 0.35, 0.14)).tolist()
        holds, steadies = (*HOLDS, *[favourite] * rng.integers(6)), float(rng.choice([0, 0.2, 0.7]))
        return cls(side, holds, pace, rests, lingers, steadies, fumbles=fumbles)


class Player(Actor):
    """The moments hold what lies on the table and what happens in the room. The arms are in `motions`."""

    def __init__(self, rng: np.random.Generator, table: Table, rate: float, hand: Hand, manner: Manner) -> None:
        super().__init__(rng, table, rate)
        self.hand, self.manner = hand, manner
        self.seat = -CARD_WIDTH * (table.corners(12)[2, 1] + rng.uniform(0.3, 1.5))  # the y of the table's near edge
        self.motions = [Motion(rng, side, self.seat) for side in (manner.side, -manner.side)]
        self._finder, idle_finder = (SpotFinder(rng, hand, motion, table.height) for motion in self.motions)
        self._idle = IdleHand(idle_finder)
        self._playing = PlayingHand(rng, self.motions[0], self._idle, table.height, self._elapse)
        self._playing.pace = manner.pace
        self._clock = self._landed = 0.0
        self._is_reaching = self._is_leaning = False
        self._shown = self._everything()  # as the moments last showed it
        self._handled: list[Placed] = []  # the cards that this reach has laid or uncovered, in that order

    @property
    def time(self) -> float:
        return self._clock

    @property
    def landed(self) -> float:
        return self._landed

    def wait(self, seconds: float) -> None:
        if self._is_leaning != bool(self.now.idle_hand):
            self._is_leaning = not self._is_leaning
            if self._is_leaning:
                self._idle.lie_down(self.time, self.now.resting)
            else:
                self._idle.withdraw(self.time)
        self._elapse(seconds)

    @contextmanager
    def reaching(self, may_linger: bool = False) -> Iterator[None]:
        self._is_reaching, self._handled = True, []
        yield
        self._is_reaching, luck, spot = False, self.rng.random(), None
        if may_linger and self._handled and luck > 1 - self.manner.lingers:
            spot = self._finder.over(self.now.resting, self._handled)
        elif self.now.resting and (self.resting_place or luck < self.manner.rests):
            gap = self.rng.uniform(*RESTING_GAPS)
            spot = self.spot_beside(self._handled[-1:], gap) or self.spot_beside(self.now.resting, gap)
        self.go_to(spot)

    @contextmanager
    def hurrying(self) -> Iterator[None]:
        manner = self.manner
        self.manner, self._playing.pace = replace(manner, hesitates=0, fumbles=0, steadies=0), HURRY * manner.pace
        yield
        self.manner, self._playing.pace = manner, manner.pace

    def spot_beside(self, cards: Sequence[Placed], gap: float, lying: Sequence[Placed] | None = None) -> Spot | None:
        """Return where the hand could rest `gap` millimetres from the cards, if the table were `lying` so."""
        return self._finder.beside(cards, gap, lying or self.now.resting, self._idle.spot) if cards else None

    def go_to(self, spot: Spot | None) -> None:
        """Take the empty hand to the spot, or out of the way if there is none."""
        if spot:
            self._playing.settle(spot.key_frame)
        else:
            self._playing.withdraw()

    def go(self, to: Sequence[float] | np.ndarray, seconds: float = 0.45) -> None:
        """Lay the empty hand's fingers there, or hold the cards in the air with the last one's middle `GRIP` beyond."""
        playing = self._playing
        if not playing.held:
            self.touch(to, seconds)
            return
        playing.take_off()
        last = playing.held[-1]
        playing.bear(seconds, to_space(to[0] - last.x, to[1] - GRIP - last.y, self.rng.uniform(12, 50)))

    def touch(self, to: Sequence[float] | np.ndarray, seconds: float) -> None:
        """Put the fingers on that place. They slide there if it is near."""
        at = to_space(to[0], to[1], CARD_TOP)
        if np.linalg.norm(at - self.motions[0].place) > 1.2 * CARD_WIDTH:
            self._playing.reach(0.6 * seconds, (at + self.motions[0].place) / 2 * (1, 1, 0) + (0, 0, 35), "open")
            seconds *= 0.6
        self._playing.reach(seconds, at, "press")

    def point_at(self, to: Sequence[float] | np.ndarray, seconds: float) -> None:
        at = to_space(to[0], to[1], self.rng.uniform(20, 70))
        self._playing.reach(seconds, at, str(self.rng.choice(["open", "point"])))

    def lift(self, cards: Sequence[Card], hold: str | None = None) -> None:
        """`hold` is one of `HOLDS`, and by default as the player likes."""
        rng, table = self.rng, self.table
        source = next(number for number, pile in enumerate(table.piles) if any(p.card == cards[-1] for p in pile))
        hold = hold or str(rng.choice(self.manner.holds if len(cards) == 1 else ["slide", "slide", "pinch"]))
        self._take(table.take(cards), "pinch" if hold == "slide" and source not in COLUMN_PILES else hold)
        if source in COLUMN_PILES and (pile := table.piles[source]):
            wants_steadying = rng.random() < self.manner.steadies
            if wants_steadying and self._idle.steady(pile[-1], self.time - 0.1, self.time + 0.3, self.now.resting):
                self._elapse(0.15)
            else:
                # The card beneath is dragged a little.
                pile[-1] = moved(pile[-1], *rng.normal((0, 0.012, 0), (0.012, 0.008, 0.012)))
                self._publish()
            self._handled.append(pile[-1])

    def lay(self, cards: Sequence[Card], pile: int) -> None:
        rng, playing, table = self.rng, self._playing, self.table
        before = list(table.piles[pile])
        table.put(pile, cards)
        places = table.piles[pile][len(before) :]
        # A column that is squashed as it grows takes the cards at its old end, and is pushed together afterwards.
        finished, squeeze = table.piles[pile], before[-1].y - table.piles[pile][len(before) - 1].y if before else 0
        places = [moved(placed, 0, squeeze) for placed in places]
        table.piles[pile] = before + places
        hesitation = rng.uniform(0.6, 1.6) if rng.random() < self.manner.hesitates else 0
        if len(playing.held) == 1 and rng.random() < self.manner.fumbles:
            self._fumble(pile, hesitation)
        else:
            self._bring(places, pile, hesitation=hesitation)
            self._let_go(len(cards))
        if squeeze:
            landed, table.piles[pile] = self._landed, finished
            self.show()
            self._landed = landed
        elif before and self.clumsiness:
            table.piles[pile][len(before) - 1] = moved(before[-1], rng.normal(0, self.clumsiness), 0)
            self._publish()
        self._handled += table.piles[pile][len(before) :]
        self._elapse(rng.uniform(0.03, 0.15) * playing.pace)

    def hold_over(self, column: int, height: float) -> None:
        """Bring the held cards to `height` millimetres above where they would lie on that column, and keep them."""
        end, first = self.table.piles[column][-1], self._playing.held[0]
        x, y = np.array([end.x - first.x, end.y + self.table.step - first.y]) + self.rng.normal(0, 0.03, 2)
        self._bring([moved(placed, x, y) for placed in self._playing.held], column, height)

    def slide(self, pile: int, to: np.ndarray) -> None:
        table = self.table
        if cards := table.piles[pile]:
            places, table.piles[pile] = [moved(placed, *(to - table.starts[pile])) for placed in cards], []
            self._take(cards[-3:], "span")
            self._playing.fly_to(places[-3:])
            table.piles[pile] = places
            self._let_go(3)
        table.starts[pile] = to
        table.in_view.append(to.tolist())

    def swap(self, columns: Sequence[int], depth: int) -> None:
        one, other = (self.table.piles[column] for column in columns)
        first, second = one.pop(depth), other[depth]
        self._take([first], "pinch")
        other[depth] = replace(second, card=first.card)
        self._playing.fly_to([other[depth]])
        self._playing.grasp(relative_to(self.motions[0].place, [second]))
        self._publish()
        self._playing.fly_to([replace(first, card=second.card)])
        one.insert(depth, replace(first, card=second.card))
        self._let_go(1)
        self._elapse(0.2)

    def show(self) -> None:
        """Make the table lie as it now should. In a reach, the hand fetches, removes or pushes what differs."""
        old, new = self._shown, self._everything()
        if self._is_reaching:
            if pushed := [key for key in new if key in old and old[key] != new[key]]:
                self._push(tuple(old[key] for key in pushed), tuple(new[key] for key in pushed))
            if fetched := [new[key] for key in new if key not in old]:
                self._playing.withdraw()
                self._playing.hold = "pinch"
                self._playing.grasp(relative_to(self._playing.gripped(fetched), fetched))
                self._playing.fly_to(fetched)
                self._let_go(len(fetched))
            elif removed := [old[key] for key in old if key not in new]:
                self._take(removed, "pinch")
                self._playing.withdraw()
                self._playing.grasp(())
        self._publish()
        self._landed = self.time

    def _take(self, cards: Sequence[Placed], hold: str) -> None:
        """Take cards that the table no longer lists, though the moments still show them."""
        self._playing.touch(cards, hold)
        self._playing.grasp(relative_to(self.motions[0].place, cards))
        self._publish()

    def _bring(self, places: Sequence[Placed], pile: int, height: float = 0.0, hesitation: float = 0.0) -> None:
        """Bring the first held cards to their places, with the others behind them."""
        playing = self._playing
        last = playing.held[len(places) - 1]
        x, y = places[-1].x - last.x, places[-1].y - last.y
        places = [*places, *(moved(placed, x, y) for placed in playing.held[len(places) :])]
        has_lane = pile in COLUMN_PILES and not self.table.sides & {"below", "middle"}
        if playing.hold == "slide" and abs(playing.in_hand()[0].x - places[0].x) < 0.4 and pile in COLUMN_PILES:
            playing.push_to(places)
        elif playing.hold == "slide" and has_lane:
            playing.slide_to(places, self.now.resting, hesitation)
        else:
            hold = playing.hold
            playing.fly_to(places, height, hesitation)
            if hold == "slide":
                playing.hold = hold
                playing.push_to(places)

    def _let_go(self, count: int) -> None:
        """Leave the first held cards, which the table already lists."""
        self._playing.grasp(self._playing.held[count:])
        self._publish()
        self._landed = self.time

    def _fumble(self, number: int, hesitation: float) -> None:
        """Drop a pile's last card short and askew, nudging a neighbour, and then push it into place."""
        rng, playing, pile = self.rng, self._playing, self.table.piles[number]
        place = pile[-1]
        pile[-1] = moved(
            place, rng.normal(0, 0.15), rng.uniform(0.15, 0.6), rng.choice([-1, 1]) * rng.uniform(0.1, 0.5)
        )
        self._bring([moved(pile[-1], 0, 0.08, -0.3 * (pile[-1].angle - place.angle))], number, 8, hesitation)
        way = 1 if pile[-1].x > place.x else -1
        if {number, number + way} <= set(COLUMN_PILES) and (beside := self.table.piles[number + way]):
            nearness = abs(beside[-1].y - pile[-1].y) < self.table.height
            beside[-1] = moved(beside[-1], *nearness * rng.uniform((0.02, 0, -0.08), (0.08, 0.04, 0.08)) * (way, 1, 1))
        self._let_go(1)
        playing.reach(0.15, self.motions[0].place + (0, -15, 20), "open")
        self._elapse(rng.uniform(0.1, 0.4))
        self._take([pile.pop()], "slide")
        playing.push_to([place])
        pile.append(place)
        playing.grasp(())
        self._publish()

    def _push(self, before: tuple[Placed, ...], after: tuple[Placed, ...]) -> None:
        """Push lying cards to new places, with the fingers on the last of them."""
        resting = self.now.resting
        self._playing.touch(before[-1:], "slide")
        for share in (0.15, 0.5, 0.85, 1):
            places = dict(zip(before, between(before, after, share), strict=True))
            self._playing.reach(0.09, self._playing.gripped([places[before[-1]]]), "press")
            self.now = replace(self.now, resting=tuple(places.get(placed, placed) for placed in resting))

    def _publish(self) -> None:
        self.now, self._shown = replace(self.now, resting=self.table.placed()), self._everything()

    def _everything(self) -> dict[tuple[int | None, int], Placed]:
        """Return all that is on the table, by its card and its own picture if it has one."""
        piles = (*self.table.piles, self.table.strays)
        return {(placed.card, id(placed.picture)): placed for pile in piles for placed in pile}

    def _elapse(self, seconds: float) -> float:
        self._clock += seconds
        while len(self.moments) / self.rate < self._clock:
            self.moments.append(self.now)
        return self._clock
