"""Moves as a person at the table would name them: by their cards, and not by counting columns."""

from collections.abc import Sequence

from .cards import Card
from .moves import CELLS, COLUMNS, HOME, Move
from .position import Position

ORDINALS = ("second", "third", "fourth")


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


def locate_move(position: Position, move: Move) -> str:
    """Return a sentence that says where a move's cards lie and, if they go on another card, where that one lies."""
    subject, verb = ("It is", "goes") if len(move.cards) == 1 else ("They are", "go")
    if move.source == HOME:
        source = "on its foundation"
    else:
        source = "in a free cell" if move.source in CELLS else f"in {_name_column(position, move.source)}"
    if move.target in COLUMNS and position.pile(move.target):
        return f"{subject} {source}, and {verb} to {_name_column(position, move.target)}."
    return f"{subject} {source}."


def _name_column(position: Position, column: str) -> str:
    """Columns are counted from the nearer edge. An empty one is not counted, since the eye passes over it."""
    filled = [each for each in COLUMNS if position.pile(each)]
    from_left = filled.index(column)
    number, side = min((from_left, "left"), (len(filled) - 1 - from_left, "right"))
    return f"the {ORDINALS[number - 1]} column from the {side}" if number else f"the column on the far {side}"
