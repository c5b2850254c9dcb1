"""Where the columns, free cells and foundations lie, for photos and for video. Each place is learned from its use."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...engine.physical_board import PhysicalBoard, Pile
from ...vision.plane import distances
from .columns import CLOSEST, all_eight, collide, in_order, number_columns, pitch_of
from .proposals import LANE, in_a_lane, propose

# In card widths.
SAME_SPOT = 0.5  # a pile this near to a known place lies in it
PITCH_ERROR = 0.2  # by which a column usually misses an even spacing
LEVEL_ERROR = 0.35  # by which a column usually starts above or below all the others; more if they are ragged
# Log odds that a pile has a role, by where it lies.
IN_ITS_PLACE = 1.0  # one that is known to have that role
IN_LINE = -1.0  # a new free cell or foundation, in a row or a file with others
BY_ITSELF = -2.5  # one that is not
MOVED = -3.0  # on top of those, if it takes over from a known place
IN_ANOTHERS_PLACE = -7.0  # where a column must stand, or where a free cell has been
ACE_GOES_HOME = 2.0  # hardly anyone parks an ace
FAR_BEHIND = 9.0  # a role with so much less than the likeliest is not considered
MOST_READINGS = 24  # of all the piles' roles together, which bounds the work when a knock has shifted every pile


class Role(Enum):
    COLUMN = auto()
    CELL = auto()
    HOME = auto()


ROLES = (Role.COLUMN,) * 8 + (Role.CELL,) * 4 + (Role.HOME,) * 4  # by pile number


class PlacedPile(NamedTuple):
    role: Role
    cards: Pile  # from buried to exposed
    at: np.ndarray  # (2,) the centre of a column's first card, or of a stack's top card


def _nowhere() -> np.ndarray:
    return np.zeros((0, 2))


@dataclass(frozen=True)
class TableLayout:
    columns: np.ndarray = field(default_factory=_nowhere)  # (8, 2), or (0, 2) until a column has been seen
    sure: range = range(0)  # the columns from the first to the last that were seen; the rest may be on either side
    cells: np.ndarray = field(default_factory=_nowhere)  # (0 to 4, 2), those that have been used
    homes: Mapping[int, np.ndarray] = field(default_factory=dict)  # by suit
    is_reversed: bool = False  # The player sits where the columns' heads are, and so counts from the other end.

    @cached_property
    def places(self) -> np.ndarray:
        """Return the (16, 2) places by pile number, with free room proposed for those that are not known."""
        homes = np.array(list(self.homes.values())).reshape(-1, 2)
        columns = self.columns
        if not len(columns):
            stacks = self.stacks
            columns = all_eight(
                [0], np.array([(stacks[:, 0].min(), stacks[:, 1].max() + LANE)]), pitch_of(stacks[:, 0])
            )
        cells, homes = propose(columns, self.cells, homes)
        suits = [*self.homes, *(suit for suit in range(4) if suit not in self.homes)]
        way = -1 if self.is_reversed else 1
        return np.vstack([columns[::way], _in_lettering_order(cells)[::way], homes[np.argsort(suits)]])

    @cached_property
    def known(self) -> list[bool]:
        """Return for each pile number whether its place has been seen in use."""
        cells = collide(self.places[8:12], self.cells).tolist()
        columns = [number in self.sure for number in range(8)][:: -1 if self.is_reversed else 1]
        return columns + cells + [suit in self.homes for suit in range(4)]

    @cached_property
    def stacks(self) -> np.ndarray:
        """Return the (n, 2) places of the free cells and foundations that have been used."""
        return np.vstack([self.cells, *self.homes.values()])

    def is_surely_a_cell(self, at: np.ndarray) -> bool:
        """Return whether a free cell is there. Until all eight columns are seen, it could be a column's place."""
        return len(self.sure) == 8 and self._is_in_a_cell(at)

    def _is_in_a_cell(self, at: np.ndarray) -> bool:
        return bool((distances(at[None], self.cells) < SAME_SPOT).any())

    def odds(self, role: Role, cards: Pile, at: np.ndarray, neighbours: np.ndarray) -> float:
        """Return the log odds of that role for a pile. `neighbours` are the (n, 2) centres of the other stacks."""
        if role == Role.COLUMN:
            return self._column_odds(at, neighbours) + IN_ANOTHERS_PLACE * self.is_surely_a_cell(at)
        suit, point = cards[0].suit, at[None]
        in_a_cell = self._is_in_a_cell(at)
        if in_a_cell if role == Role.CELL else suit in self.homes and np.hypot(*(at - self.homes[suit])) < SAME_SPOT:
            return IN_ITS_PLACE
        odds = float(company_odds(point, np.vstack([self.stacks, neighbours]))[0])
        if len(self.cells) == 4 if role == Role.CELL else suit in self.homes:
            odds += MOVED
        if in_a_cell or in_a_lane(point, self.columns[self.sure])[0]:
            odds += IN_ANOTHERS_PLACE
        inner = self.columns[self.sure][1:-1]  # only at the row's ends may a column have been misplaced
        if in_a_lane(point, inner)[0]:
            odds += MOVED
        return odds + (ACE_GOES_HOME if role == Role.HOME and cards[-1].rank == 1 else 0)

    def _column_odds(self, at: np.ndarray, neighbours: np.ndarray) -> float:
        if not len(self.columns):  # none holds two cards, so all that tells is that they are not the foundations' row
            level = sum(abs(home[1] - at[1]) < SAME_SPOT for home in self.homes.values())
            return IN_ITS_PLACE + (IN_ANOTHERS_PLACE if level > 1 else 0)
        # A column needs room to grow, which a file of free cells does not leave.
        odds = IN_ITS_PLACE + (IN_ANOTHERS_PLACE if in_a_lane(neighbours, at[None]).any() else 0)
        odds += IN_LINE if in_a_lane(neighbours, at[None], 2 * LANE).any() else 0
        heads, spare = self.columns[self.sure], (np.arange(8 - len(self.sure)) + 1) * pitch_of(self.columns[:, 0])
        miss = abs(np.concatenate([heads[0, 0] - spare, heads[:, 0], heads[-1, 0] + spare]) - at[0]).min()
        # It starts about where its neighbours do or, if the row slopes, where the row leads.
        across, along = (heads - heads.mean(0)).T
        slope = across @ along / (across @ across) if len(heads) > 2 else 0
        nearest = heads[np.argsort(abs(heads[:, 0] - at[0]))[:3], 1]
        levels = np.concatenate([nearest, heads[:, 1] + slope * (at[0] - heads[:, 0])])
        beyond = max(0, levels.min() - at[1], at[1] - levels.max())
        # People space columns more freely than they line them up, so only the second error is taken as Gaussian.
        odds -= 2 * np.log1p((miss / PITCH_ERROR) ** 2 / 2)
        off_level = -((beyond / (LEVEL_ERROR * (1 + np.ptp(levels) / 2))) ** 2) / 2
        return float(odds + (max(off_level, 2 * BY_ITSELF) if 0 < at[1] - levels.max() < LANE else off_level))

    def with_piles(self, piles: Sequence[PlacedPile]) -> tuple[PhysicalBoard, TableLayout] | None:
        """Return the board that these piles make, if any, and the layout that has learned their places."""
        columns, cells, homes = ([pile for pile in piles if pile.role == role] for role in Role)
        columns.sort(key=lambda pile: pile.at[0])
        heads, cell_places, home_places = (_places_of(some) for some in (columns, cells, homes))
        by_suit = {pile.cards[0].suit: pile for pile in homes}
        crowded = (np.diff(heads[:, 0]) < SAME_SPOT).any()
        if len(columns) > 8 or len(cells) > 4 or len(by_suit) < len(homes) or crowded:
            return None
        numbers, column_places, sure = self._with_columns(heads, np.vstack([cell_places, home_places]))
        vacant = self.cells[~collide(self.cells, _places_of(piles))]
        # With more than four known, a free cell has been moved, and most likely from nearby.
        vacant = vacant[np.argsort(-distances(vacant, cell_places).min(1, initial=np.inf))[: 4 - len(cells)]]
        homes_at = {suit: pile.at for suit, pile in by_suit.items()}
        layout = TableLayout(column_places, sure, np.vstack([cell_places, vacant]), homes_at, self.is_reversed)
        numbers = [7 - number for number in numbers] if self.is_reversed else numbers
        letters = distances(cell_places, layout.places[8:12]).argmin(1) if cells else ()
        numbers += [8 + int(letter) for letter in letters] + [12 + suit for suit in by_suit]
        cards = dict(zip(numbers, (pile.cards for pile in (*columns, *cells, *homes)), strict=True))
        return PhysicalBoard(tuple(cards.get(number, ()) for number in range(16))), layout

    def shifted(self, by: int) -> TableLayout:
        """Return the layout in which so many empty columns lie at the right edge and not at the left."""
        if not by:
            return self
        numbers = [number + (by if self.is_reversed else -by) for number in self.sure]
        columns = all_eight(numbers, self.columns[self.sure], pitch_of(self.columns[:, 0]))
        return replace(self, columns=columns, sure=range(numbers[0], numbers[-1] + 1))

    def _with_columns(self, heads: np.ndarray, others: np.ndarray) -> tuple[list[int], np.ndarray, range]:
        """Return the numbers of the columns with these heads, all eight places, and the range that is sure."""
        if not len(heads):
            return [], self.columns, self.sure
        xs, pitch = heads[:, 0], pitch_of((self.columns if len(self.columns) else heads)[:, 0])
        if len(self.columns) and (len(self.sure) == 8 or abs(xs[:, None] - self.columns[:, 0]).min(1).max() < CLOSEST):
            # Order decides more than distance does, since columns drift.
            numbers = in_order(np.minimum(abs(xs[:, None] - self.columns[:, 0]), 2))
            places = self.columns.copy()
            places[numbers] = heads
            if np.diff(places[:, 0]).min() < CLOSEST:  # a gap has been closed, so the empty places lie elsewhere
                return numbers, all_eight(numbers, heads, pitch), range(numbers[0], numbers[-1] + 1)
            return numbers, places, range(min(numbers[0], self.sure.start), max(numbers[-1] + 1, self.sure.stop))
        numbers = number_columns(heads, others)
        return numbers, all_eight(numbers, heads, pitch), range(numbers[0], numbers[-1] + 1)


def company_odds(places: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Return the log odds of a new free cell or foundation at each of the (n, 2) places.

    People put them in line with the others, but to be in line with a place far off may be chance.
    """
    steps = abs(places[:, None] - others)
    odds = np.interp(steps.max(2), (LANE, 2 * LANE), (IN_LINE, BY_ITSELF))
    return np.where((steps < SAME_SPOT).sum(2) == 1, odds, BY_ITSELF).max(1, initial=BY_ITSELF)


Choice = tuple[PlacedPile, float]  # a role that a pile may have, and its log odds


def likeliest(choices: Sequence[Sequence[Choice]]) -> Iterator[tuple[list[PlacedPile], float]]:
    """Yield the best ways to take one choice for each pile, with their log odds against the very best."""
    ways: list[tuple[list[PlacedPile], float]] = [([], 0.0)]
    for options in choices:
        best = max((odds for _, odds in options), default=0)
        ways = [([*piles, pile], total + odds - best) for piles, total in ways for pile, odds in options]
        ways = sorted((way for way in ways if way[1] > -FAR_BEHIND), key=lambda way: -way[1])[:MOST_READINGS]
    return iter(ways)


def _places_of(piles: Sequence[PlacedPile]) -> np.ndarray:
    return np.array([pile.at for pile in piles]).reshape(-1, 2)


def _in_lettering_order(cells: np.ndarray) -> np.ndarray:
    """Return the free cells from left to right and, within a file, from far to near."""
    cells = cells[np.argsort(cells[:, 0])]
    files = np.cumsum(np.diff(cells[:, 0], prepend=cells[0, 0]) > SAME_SPOT)
    return cells[np.lexsort((cells[:, 1], files))]
