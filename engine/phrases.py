"""Moves as a person at the table would name them: by their cards, and not by counting columns."""

from collections.abc import Sequence

from .cards import SUIT_NAMES, Card, names
from .moves import CELLS, COLUMNS, HOME, Move
from .position import Position
from .safe_moves import home_moves

ORDINALS = ("second", "third", "fourth")
MOST_LISTED = 4  # cards that a listener can hold in mind beside the move that follows them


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


def name_homeward(cards: Sequence[Card], after: Position) -> str:
    """Return the words that follow "Move" for cards that go home in this order, and lead to `after`.

    The words always name the first card, and leave no doubt which the others are.
    """
    first, last = cards[0], cards[-1]
    if len(cards) >= MOST_LISTED and all(card.suit == first.suit for card in cards):
        return f"the {SUIT_NAMES[first.suit]} home, from the {first.name} up to the {last.name}"
    if len(cards) <= MOST_LISTED:
        return f"the {names(tuple(cards))} home"
    if after.won:
        return f"all the cards home, starting with the {first.name}"
    kept = [move.cards[0] for move in home_moves(after)]
    but = f", but leave the {names(kept)}" if kept else ""
    return f"all you can home, starting with the {first.name}{but}"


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
