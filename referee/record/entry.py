"""An event of a game together with the boards around it."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from ...engine.fouls import Foul, judge, swap_reason
from ...engine.moves import HOME, PLACES, Move
from ...engine.physical_board import HOME_PILES, PhysicalBoard
from ...engine.position import Position
from ...engine.remedies import SWAP_BACK, remedy_for
from .events import Fouled, GameEvent, Moved


@dataclass(frozen=True)
class Entry:
    event: GameEvent
    before: Position
    after: Position
    number: int = 0  # of a move that the game went on from, counted from 1; of a take-back, the moves that stayed
    fouled: Fouled | None = None  # the illegal move that this is, or that this has let stand

    @property
    def move(self) -> Move | None:
        return self.event.move if isinstance(self.event, Moved) else self.fouled.move if self.fouled else None

    @cached_property
    def foul(self) -> Foul | None:
        """Return the rule that the move broke, with its reason."""
        if not (fouled := self.fouled):
            return None
        if fouled.swapped_with is not None:
            return Foul(fouled.rule, swap_reason([fouled.move.cards[0], fouled.swapped_with]))
        with suppress(ValueError):  # A later correction of the cards' names may have made nonsense of the move.
            if foul := judge(self.before, fouled.move, fouled.foundation):
                return foul
        return Foul(fouled.rule, "As I read the cards then, that was no legal move.")

    @property
    def remedy(self) -> str:
        """Return the sentence that tells how to take the illegal move back."""
        assert self.fouled and self.foul
        is_swap = self.fouled.swapped_with is not None
        return SWAP_BACK if is_swap else remedy_for(self.before, self.fouled.move, self.foul)


def table_left_by(position: Position, fouled: Fouled) -> PhysicalBoard:
    """Return how the cards lie after an illegal move."""
    card, other = fouled.move.cards[0], fouled.swapped_with
    if other is not None:
        return PhysicalBoard.of(position).renamed({card: other, other: card})
    return table_after(position, fouled.move, fouled.foundation)


def table_after(position: Position, move: Move, foundation: int | None = None) -> PhysicalBoard:
    """Return how the cards lie after a move, be it legal or not. A card goes to its own `foundation` by default."""
    piles = list(PhysicalBoard.of(position).without(move.cards).piles)
    suit = move.cards[0].suit if foundation is None else foundation
    piles[HOME_PILES[suit] if move.target == HOME else PLACES.index(move.target)] += move.cards
    return PhysicalBoard(tuple(piles))
