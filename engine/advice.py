"""What one asking for a hint tells: the cards that go home together, and then the next real decision."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, takewhile

from .cards import in_words
from .coach import Hint, capitalised
from .moves import HOME, Move
from .phrases import name_homeward, name_move
from .position import Position
from .reasons import reason_for

LONG_STRETCH = 5  # decisions with little room; about one deal in four has so many in a row


@dataclass(frozen=True)
class Advice:
    homeward: tuple[Move, ...]  # in an order in which they can be played; any other legal order does as well
    position: Position  # after those, in which the decision is made
    plan: tuple[Move, ...]  # from the decision to the win; empty if the rest all goes home

    @property
    def decision(self) -> Move | None:
        return self.plan[0] if self.plan else None

    @property
    def headline(self) -> str:
        """Return what to do first, with no full stop. It starts with "Move", and names the card of `Hint.move`."""
        if self.homeward:
            return f"Move {name_homeward([move.cards[0] for move in self.homeward], self.position)}"
        return f"Move {name_move(self.position, self.plan[0])}"

    @property
    def sequel(self) -> str:
        """Return the sentence of a decision that comes after cards have gone home, or nothing."""
        return f"Then move {name_move(self.position, self.plan[0])}." if self.homeward and self.plan else ""

    @property
    def text(self) -> str:
        return f"{self.headline}. {self.sequel}".rstrip()

    @property
    def reason(self) -> str:
        """Return a sentence that says why the decision is made, to follow `text`."""
        return capitalised(f"{reason_for(self.position, self.plan).clause}.") if self.plan else "That wins the game."

    @property
    def tight_moves(self) -> int:
        """Return the length of the tight stretch that follows the decision, or 0 if the decision begins none."""
        return _tight_moves(self.position, self.plan)

    @property
    def caution(self) -> str:
        """Return the sentence that tells of a tight stretch, or nothing."""
        moves = self.tight_moves
        return f"Take care after that: room is tight for {in_words(moves, 'move')}." if moves else ""


def advice_for(position: Position, hint: Hint) -> Advice:
    """Return what to tell of a hint that is no take-back. It starts no search."""
    homeward = tuple(takewhile(lambda move: move.target == HOME, hint.moves))
    for move in homeward:
        position = position.after(move)
    return Advice(homeward, position, hint.moves[len(homeward) :])


def _tight_moves(position: Position, plan: Sequence[Move]) -> int:
    """A stretch is tight if many decisions in a row have little room, and one of them has none.

    A player who goes on alone from one of those loses several times as often as from any other.
    """
    if _has_little_room(position):
        return 0
    steps = enumerate(zip(plan, accumulate(plan, Position.after, initial=position), strict=False))
    decisions = ((number, before) for number, (move, before) in steps if number and move.target != HOME)
    stretch = dict(takewhile(lambda decision: _has_little_room(decision[1]), decisions))
    is_tight = len(stretch) >= LONG_STRETCH and any(not before.free_cells for before in stretch.values())
    return max(stretch) if is_tight else 0


def _has_little_room(position: Position) -> bool:
    return not position.empty_columns and position.free_cells <= 1
