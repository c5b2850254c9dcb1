"""What one asking for a hint tells: the cards that go home together, and then the next real decision."""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, takewhile

from .cards import in_words
from .coach import Hint, capitalised
from .moves import HOME, Move
from .phrases import name_homeward, name_move
from .position import Position
from .reasons import reason_for

LONG_STRETCH = 2  # decisions in a row with no room; a single one passes too soon to be worth a word


@dataclass(frozen=True)
class Advice:
    homeward: tuple[Move, ...]  # in an order in which they can be played; any other legal order does as well
    position: Position  # after those, in which the decision is made
    plan: tuple[Move, ...]  # from the decision to the win; empty if the rest all goes home

    @property
    def decision(self) -> Move | None:
        return self.plan[0] if self.plan else None

    @cached_property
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

    @cached_property
    def reason(self) -> str:
        """Return a sentence that says why the decision is made, to follow `text`."""
        return capitalised(f"{reason_for(self.position, self.plan).clause}.") if self.plan else "That wins the game."

    @cached_property
    def tight_moves(self) -> int:
        """Return for how many moves the decision leaves no free cell and no empty column.

        It is 0 if there was no room before the decision either, or if room comes back at once.
        """
        positions = accumulate(self.plan, Position.after, initial=self.position)
        before = next(positions)
        stretch = self.plan[1 : 1 + len(list(takewhile(_has_no_room, positions)))]
        is_long = sum(move.target != HOME for move in stretch) >= LONG_STRETCH
        return len(stretch) if is_long and not _has_no_room(before) else 0

    @property
    def caution(self) -> str:
        """Return the sentence that tells of a tight stretch, or nothing."""
        moves = self.tight_moves
        return f"Take care: no free cell or empty column for {in_words(moves, 'move')}." if moves else ""


def advice_for(position: Position, hint: Hint) -> Advice:
    """Return what to tell of a hint that is no take-back. It starts no search."""
    homeward = tuple(takewhile(lambda move: move.target == HOME, hint.moves))
    for move in homeward:
        position = position.after(move)
    return Advice(homeward, position, hint.moves[len(homeward) :])


def _has_no_room(position: Position) -> bool:
    return not position.free_cells and not position.empty_columns
