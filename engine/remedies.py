"""How to take an illegal move back, in words that leave no doubt where the cards go."""

from .fouls import Foul
from .moves import CELLS, HOME, Move
from .phrases import name_run
from .position import Position

SWAP_BACK = "Swap them back."


def remedy_for(position: Position, move: Move, foul: Foul) -> str:
    """Return a sentence such as `Put it back on the 6♦.`, to follow the reason. `position` is that before the foul."""
    first, last, pile = move.cards[0], move.cards[-1], position.pile(move.source)
    is_just_named = len(move.cards) == 1 and foul.reason.startswith(first.name)
    cards = "it" if is_just_named else name_run(move.cards)
    if len(move.cards) > 2:  # They need not be a run.
        cards = f"the cards from the {first.name} to the {last.name}"
    if move.source == HOME:
        return f"Put {cards} back on its foundation."
    if move.source in CELLS:
        return f"Put {cards} back in the free cell it came from."
    if last in pile[:-1]:
        return f"Put {cards} back under the {pile[pile.index(last) + 1].name}."
    if first in pile[1:]:
        return f"Put {cards} back on the {pile[pile.index(first) - 1].name}."
    return f"Put {cards} back in the column {'it' if len(move.cards) == 1 else 'they'} came from, which is now empty."
