"""What the player can do about a foul or a lost game, in the same words for the banner and the voice."""

from ...engine.fouls import is_swap
from ...engine.moves import CELLS, HOME
from ...engine.phrases import name_run
from ...engine.position import Position
from ...engine.state import is_fresh_deal
from ...referee.record.events import Event
from ...referee.record.game import Game

MOVED_ON = "The cards are not as I last saw them.", "Take your hands away, and let every corner show."


def remedy_for(position: Position, warning: Event) -> str:
    """Return a sentence such as `Put it back on the 6♦.` `position` is the one before the foul."""
    move, foul = warning.move, warning.foul
    if not move or not foul:
        return "Put the cards back as they lay."
    if is_swap(foul):
        return "Swap them back."
    first, last, pile = move.cards[0], move.cards[-1], position.pile(move.source)
    is_just_named = len(move.cards) == 1 and foul.reason.startswith(first.name)
    cards = "it" if is_just_named else name_run(move.cards)
    if len(move.cards) > 2:  # they need not be a run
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


def no_hint(game: Game, is_lost: bool) -> tuple[str, str]:
    """Return why there is no hint, and what the player can do."""
    if is_lost and is_untouched_deal(game):
        return "This deal can't be won.", "Shuffle and deal again."
    why = "No win is left." if is_lost else "I can't find a win from here."
    return why, "You can play on, start this deal again or deal anew."


def is_untouched_deal(game: Game) -> bool:
    return len(game.history) == 1 and is_fresh_deal(game.position)
