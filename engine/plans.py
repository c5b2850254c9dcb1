"""Moves named by their cards, so that a plan holds whichever free cell or gap the player chooses."""

from typing import NamedTuple

from .cards import Card
from .moves import CELLS, COLUMNS, HOME, Move
from .position import Position


class Step(NamedTuple):
    card: Card  # the most buried of the cards that move
    onto: Card | str  # a card, or "column" (an empty one), "cell" or "home"

    @classmethod
    def of(cls, position: Position, move: Move) -> "Step":
        if move.target not in COLUMNS:
            return cls(move.cards[0], "home" if move.target == HOME else "cell")
        pile = position.pile(move.target)
        return cls(move.cards[0], pile[-1] if pile else "column")

    def move(self, position: Position) -> Move:
        source = position.place_of(self.card)
        pile = position.pile(source)
        if isinstance(self.onto, Card):
            target = position.place_of(self.onto)
        elif self.onto == "home":
            target = HOME
        else:
            target = next(place for place in (CELLS if self.onto == "cell" else COLUMNS) if not position.pile(place))
        return Move((self.card,) if source == HOME else pile[pile.index(self.card) :], source, target)
