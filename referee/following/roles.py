"""The roles that each pile may have in play: column, free cell, foundation, or the end of a column laid apart."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...engine.cards import DECK, Card
from ...engine.physical_board import CELL_PILES
from ...vision.observation import SAME_PLACE, coincide
from ...vision.plane import CARD_HEIGHT, distances
from ..reading.columns import CLOSEST, collide
from ..reading.layout import (
    ACE_GOES_HOME,
    BY_ITSELF,
    IN_ANOTHERS_PLACE,
    IN_LINE,
    MOVED,
    ROLES,
    SAME_SPOT,
    Choice,
    PlacedPile,
    Role,
    TableLayout,
    company_odds,
)
from ..reading.proposals import LANE, in_a_lane
from .belief import Belief, Seen
from .odds import SPLIT

NEARBY = 1.5 * CARD_HEIGHT  # Within so many card widths of a column's cards, a pile may belong to that column.


@dataclass(frozen=True)
class Grouping:
    """All the cards in piles, whose roles are yet to be chosen."""

    before: Belief
    piles: list[list[Card]]  # Each runs from far to near.
    where: np.ndarray  # This holds the (52, 2) centres of all the cards.
    stayed: set[Card]  # These lie where they did.
    seen: Seen

    def roles(self, pile: list[Card]) -> Iterator[Choice]:
        """Yield the roles that a pile may have, with their log odds."""
        old, layout, own = self.before.board, self.before.layout, self._own_cards(pile)
        if not own:
            if all(card in self.seen or self.before.is_covered[card] for card in pile):
                yield from self._as_the_end_of_a_column(pile, layout)
            yield from self._by_its_place(pile, [], layout)
        elif (head := self._heads.get(old.pile_of[own[0]], pile)) != pile:  # It is still the end of a split column.
            yield PlacedPile(Role.COLUMN, tuple(pile), self.where[head[0]]), 0
            yield from ((placed, min(odds, BY_ITSELF)) for placed, odds in self._by_its_place(pile, [], layout))
        elif old.pile_of[own[0]] in CELL_PILES and len(own) == 1 and self._is_by_itself(own[0]):
            yield from self._in_a_doubtful_cell(pile, own[0])
        elif len(own) == 1 < len(pile):  # Only a lone card leaves room for doubt, and only a new card gives cause.
            yield from self._by_its_place(pile, own, layout)
        else:
            yield self._placed(ROLES[old.pile_of[own[0]]], pile, own), 0

    def _own_cards(self, pile: list[Card]) -> list[Card]:
        """Return what is left in the pile of the one that lay there before, in its old order."""
        old = self.before.board
        olds = [old.piles[old.pile_of[card]] for card in pile if card in self.stayed]
        was = min(olds, key=lambda was: next(depth for depth, card in enumerate(was) if card in pile), default=())
        return [card for card in was if card in pile]

    @cached_property
    def _heads(self) -> dict[int, list[Card]]:
        """Return for each column's number the pile that it begins with, unless that has been carried off."""
        old, shifts = self.before.board, np.linalg.norm(self.where - self.before.where, axis=1)
        firsts = (((self._own_cards(pile) or pile)[0], pile) for pile in self.piles)
        return {
            old.pile_of[card]: pile
            for card, pile in firsts
            if old.supports[card] == "column" and shifts[card] < CARD_HEIGHT
        }

    @cached_property
    def _stacks(self) -> np.ndarray:
        """Return the (n, 2) centres of the piles that are not spread."""
        stacks = [self.where[pile[0]] for pile in self.piles if np.ptp(self.where[pile, 1]) < SAME_PLACE]
        return np.reshape(stacks, (-1, 2))

    def _is_by_itself(self, card: Card) -> bool:
        """Return whether the card lies in no row or file with a free cell or a foundation nearby."""
        return bool(company_odds(self.where[[card]], self.before.layout.stacks)[0] < IN_LINE)

    def _placed(self, role: Role, pile: list[Card], own: list[Card]) -> PlacedPile:
        """Return the pile in that role. In a stack its `own` cards, which lay there before, come first."""
        new = [card for card in pile if card not in own]
        if role == Role.HOME:
            cards = (*own, *sorted(new, key=lambda card: (card not in self.seen, card)))
            top = next((card for card in reversed(cards) if card in self.seen), cards[-1])
            return PlacedPile(role, cards, self.where[top])
        cards = tuple(pile) if role == Role.COLUMN else (*own, *new)
        return PlacedPile(role, cards, self.where[cards[0]])

    def _in_a_doubtful_cell(self, pile: list[Card], card: Card) -> Iterator[Choice]:
        """Yield the roles of a pile whose place may be a free cell only because this card was laid there."""
        layout, new = self.before.layout, [other for other in pile if other != card]
        if not new or new[0].goes_on(card):
            layout = replace(layout, cells=layout.cells[~collide(layout.cells, self.where[[card]])])
            yield from self._as_the_end_of_a_column(pile, layout)
        yield from self._by_its_place(pile, [card], layout) if new else [(self._placed(Role.CELL, pile, []), BY_ITSELF)]

    def _by_its_place(self, pile: list[Card], own: list[Card], layout: TableLayout) -> Iterator[Choice]:
        neighbours = self._stacks[~coincide(self._stacks, self.where[pile])]
        column, cell = (self._placed(role, pile, own) for role in (Role.COLUMN, Role.CELL))
        yield column, layout.odds(*column, neighbours)
        # Nobody begins a free cell just where a column is about to grow.
        ends = self.where[[head[-1] for head in self._heads.values() if head != pile]]
        is_in_the_way = in_a_lane(cell.at[None], ends, NEARBY)[0] and not collide(cell.at[None], layout.cells)[0]
        yield cell, layout.odds(*cell, neighbours) + MOVED * is_in_the_way
        home = self._placed(Role.HOME, pile, own)
        first, homes = home.cards[0], np.reshape([*layout.homes.values()], (-1, 2))
        # A card that cannot be home, far from the foundations, has only been set aside.
        if self.seen.keys().isdisjoint(DECK[first.suit : first : 4]) or (distances(homes, home.at[None]) < LANE).any():
            shown = tuple(card for card in home.cards if card in self.seen) or home.cards  # The rest may lie elsewhere.
            odds = layout.odds(Role.HOME, shown, self.where[first], neighbours)
            # A card that was home and lies in no other place has been slid there, which is as usual as any move.
            is_slid = self.before.is_home[home.cards[-1]] and odds > IN_ANOTHERS_PLACE + ACE_GOES_HOME
            # A two that is laid on its ace shows that this is a foundation, wherever it lies.
            yield home, max(odds, IN_LINE) if is_slid or home.cards == DECK[first.suit :: 4][:2] else odds

    def _as_the_end_of_a_column(self, pile: list[Card], layout: TableLayout) -> Iterator[Choice]:
        """Yield the columns that a pile in no known place may carry on: the one that it came from, and those beside it.

        The further from the column it lies, the less likely that is.
        """
        old, first = self.before.board, pile[0]
        at, places = self.where[first], np.vstack([layout.places[:8], layout.stacks])
        if distances(at[None], places).min() < SAME_SPOT or (len(pile) == 1 and not self._is_by_itself(first)):
            return
        needs_room = len(pile) > 1 or all(old.piles[8:12])  # No free cell could take it.
        for number, head in self._heads.items():
            gap, is_its_own = float(distances(at[None], self.where[head]).min()), number == old.pile_of[first]
            fits = is_its_own or first in self.stayed or first.goes_on(old.piles[number][-1])
            is_level = at[1] - self.where[head[0], 1] > -CLOSEST * CARD_HEIGHT
            if head != pile and fits and is_level and (gap < NEARBY or (is_its_own and needs_room)):
                yield PlacedPile(Role.COLUMN, tuple(pile), self.where[head[0]]), SPLIT - min(gap, LANE)
