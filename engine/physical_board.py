"""The cards as they physically lie, which need not be a legal position."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property

from .cards import DECK, Card
from .moves import HOME, PLACES, Move
from .position import Position
from .rules import Rules

Pile = tuple[Card, ...]
COLUMN_PILES, CELL_PILES, HOME_PILES = range(8), range(8, 12), range(12, 16)


@dataclass(frozen=True)
class PhysicalBoard:
    piles: tuple[Pile, ...]  # eight columns, four free cells, then the foundations by suit

    @classmethod
    def of(cls, position: Position) -> PhysicalBoard:
        cells = [(card,) if card else () for card in position.cells]
        homes = [DECK[suit : rank * 4 : 4] for suit, rank in enumerate(position.foundations)]
        return cls((*position.columns, *cells, *homes))

    def position(self, rules: Rules) -> Position | None:
        cells, homes = self.piles[8:12], self.piles[12:]
        if max(map(len, cells)) > 1 or sum(map(len, cells)) > rules.cells:
            return None
        if any(pile != DECK[suit::4][: len(pile)] for suit, pile in enumerate(homes)):
            return None
        return Position(
            self.piles[:8], tuple(pile[0] if pile else None for pile in cells), tuple(map(len, homes)), rules
        )

    @cached_property
    def key(self) -> Hashable:
        """Return what tidying leaves alone. Tidying may close gaps and shift cards between free cells."""
        return tuple(filter(None, self.piles[:8])), frozenset(filter(None, self.piles[8:12])), self.piles[12:]

    @cached_property
    def pile_of(self) -> dict[Card, int]:
        return {card: number for number, pile in enumerate(self.piles) for card in pile}

    @cached_property
    def supports(self) -> dict[Card, Card | str]:
        """Return what each card lies on, in the words of `Step.onto`."""
        supports: dict[Card, Card | str] = {}
        for number, pile in enumerate(self.piles):
            ground = "column" if number in COLUMN_PILES else "cell" if number in CELL_PILES else "home"
            for depth, card in enumerate(pile):
                supports[card] = pile[depth - 1] if depth and number not in HOME_PILES else ground
        return supports

    @cached_property
    def finished(self) -> list[Pile]:
        """Return the foundations that hold a whole suit."""
        return [home for suit, home in enumerate(self.piles[12:]) if home == DECK[suit::4]]

    @cached_property
    def showing(self) -> list[Card]:
        """Return the cards that a clear view must show. A finished foundation may lie face down."""
        tops = [pile[-1] for pile in self.piles[8:] if pile and pile not in self.finished]
        return [card for pile in self.piles[:8] for card in pile] + tops

    def renamed(self, names: Mapping[Card, Card]) -> PhysicalBoard:
        return PhysicalBoard(tuple(tuple(names.get(card, card) for card in pile) for pile in self.piles))

    def without(self, cards: Pile) -> PhysicalBoard:
        return PhysicalBoard(tuple(tuple(card for card in pile if card not in cards) for pile in self.piles))

    def tidied_like(self, other: PhysicalBoard) -> PhysicalBoard:
        """Return the same table, with its columns and cells in the places that they have in `other`."""
        piles = list(self.piles)
        for places in (COLUMN_PILES, CELL_PILES):
            bottoms = {other.piles[number][0]: number for number in places if other.piles[number]}
            old = [number for number in places if piles[number]]
            moved = {bottoms[piles[number][0]]: piles[number] for number in old if piles[number][0] in bottoms}
            if places is COLUMN_PILES and list(moved) != sorted(moved):
                continue
            # A pile that `other` lacks keeps its place or, if that is taken, gets the nearest that is empty there.
            for number in (number for number in old if piles[number][0] not in bottoms):
                free = (to for to in places if to not in moved)
                moved[min(free, key=lambda to: (to != number, bool(other.piles[to]), abs(to - number)))] = piles[number]
            piles[places.start : places.stop] = [moved.get(number, ()) for number in places]
        return PhysicalBoard(tuple(piles))

    def moved_since(self, before: PhysicalBoard) -> list[Card]:
        """Return the cards that lie on something else than they did on that board."""
        return [card for card, support in self.supports.items() if support != before.supports[card]]

    def one_move_to(self, other: PhysicalBoard) -> Move | None:
        """Return the single lift of cards, legal or not, that makes `other` of this."""
        changed = [number for number in range(16) if self.piles[number] != other.piles[number]]
        if len(changed) != 2:
            return None
        source, target = sorted(changed, key=lambda number: len(other.piles[number]) - len(self.piles[number]))
        depth = len(self.piles[target])
        cards = other.piles[target][depth:]
        left = tuple(card for card in self.piles[source] if card not in cards)
        if not cards or other.piles[target][:depth] != self.piles[target] or other.piles[source] != left:
            return None
        if cards != tuple(card for card in self.piles[source] if card in cards) and target not in HOME_PILES:
            return None
        return Move(cards, place_of(source), place_of(target))


def place_of(pile: int) -> str:
    return HOME if pile in HOME_PILES else PLACES[pile]
