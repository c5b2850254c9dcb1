"""Moves as a person at the table would name them: by their cards, and not by counting columns."""

from collections.abc import Sequence

from .cards import Card
from .moves import CELLS, HOME, Move
from .position import Position


def name_run(cards: Sequence[Card]) -> str:
    """Return `the 7♥`, `the 7♥ and the 6♠`, or `the run from the 7♥ to the 5♦`."""
    if len(cards) <= 2:
        return " and ".join(f"the {card.name}" for card in cards)
    return f"the run from the {cards[0].name} to the {cards[-1].name}"


def name_move(position: Position, move: Move) -> str:
    """Return the words that follow "Move", such as `the Q♠ onto the K♥`. `position` is the one before the move."""
    if move.target == HOME:
        return f"{name_run(move.cards)} home"
    if move.target in CELLS:
        return f"{name_run(move.cards)} to a free cell"
    pile = position.pile(move.target)
    return f"{name_run(move.cards)} {f'onto the {pile[-1].name}' if pile else 'to an empty column'}"
