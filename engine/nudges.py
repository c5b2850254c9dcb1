"""A stage of a plan, told as a nudge: its goal and what to prepare first, but not the move."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import accumulate, pairwise, takewhile
from typing import Literal

from .analysis import distinct_moves
from .cards import Card, counted
from .moves import CELLS, COLUMNS, HOME, Move
from .plans import Step, replay
from .position import Position
from .state import key_of

Goal = Literal["dig", "empty", "finish"]
RANKS_IN_WORDS = {1: "an ace", 8: "an 8", 11: "a jack", 12: "a queen", 13: "a king"}


class Preparation(Enum):
    """What must be done before the goal's own column is touched, each with its words."""

    HOME = "first see what can go home"
    PLACE = "first make a place for the {card}"
    ROOM = "first make more room"
    ELSEWHERE = "first work on another column"


@dataclass(frozen=True)
class Stage:
    """The moves that `dig` a card out and send it home, `empty` a column, or `finish` the game."""

    goal: Goal
    moves: tuple[Move, ...]  # to the goal, and then those of the cards that follow home
    moves_to_goal: int
    card: Card | None = None  # the card to dig out, or the deepest card of the column to empty
    place: str | None = None  # the column to point at, which has a move that keeps the win
    preparation: Preparation | None = None
    blocker: Card | None = None  # the card that needs a place
    is_veiled: bool = False  # to name the card would give the move away

    @property
    def headline(self) -> str:
        if not self.card:
            return "The win is in sight"
        if self.goal == "empty":
            aim = "empty a column" if self.is_veiled else f"empty the column that starts with the {self.card.name}"
        else:
            rank = RANKS_IN_WORDS.get(self.card.rank, f"a {self.card.rank}")
            aim = f"dig for {rank if self.is_veiled else f'the {self.card.name}'}"
        return f"Prepare to {aim}" if self.preparation else aim[0].upper() + aim[1:]

    @property
    def detail(self) -> str:
        return f"{self._advice[0].upper()}{self._advice[1:]}."

    @property
    def text(self) -> str:
        """Return a sentence such as `Prepare to dig for the A♦: first make a place for the 9♣.`"""
        return f"{self.headline}: {self._advice}."

    @property
    def _advice(self) -> str:
        moves = counted(self.moves_to_goal, "move")
        if self.preparation:
            return self.preparation.value.format(card=self.blocker and self.blocker.name)
        if self.goal == "dig":
            return f"{'one' if self.is_veiled else 'it'} can be home in {moves}"
        if self.goal == "empty":
            return f"it can be done in {moves}"
        return f"after {moves}, all can go straight home" if self.moves_to_goal else "all can go straight home"


def stage_towards(goal: Goal, position: Position, moves: Sequence[Move], moves_to_goal: int) -> Stage:
    """Return the stage whose `moves` start in `position` and, after so many, dig a card out or empty a column."""
    last = moves[moves_to_goal - 1]
    place = position.place_of(last.cards[0]) if goal == "dig" else last.source
    pile = position.pile(place)
    card = last.cards[0] if goal == "dig" or not pile else pile[0]
    steps = list(map(Step.of, accumulate(moves, Position.after, initial=position), moves[:moves_to_goal]))
    first = _first_to_matter(position, moves, steps)
    is_veiled = card not in pile or card in moves[0].cards or card in first.cards
    preparation, blocker = None, None
    if first.source == place:
        is_veiled |= sum(move.source == place for move in distinct_moves(position)) == 1
    else:
        preparation, blocker = _preparation(position, steps, pile, first)
    pointed = place if place in COLUMNS and not (preparation or is_veiled) else None
    return Stage(goal, tuple(moves), moves_to_goal, card, pointed, preparation, blocker, is_veiled)


def _first_to_matter(position: Position, moves: Sequence[Move], steps: Sequence[Step]) -> Move:
    """Return the first move that sends no card home, if those before it could as well wait. Otherwise, the first."""
    homeward = list(takewhile(lambda step: step.onto == "home", steps))
    if 0 < len(homeward) < len(steps):
        reordered, reached = replay(position, [steps[len(homeward)], *homeward])
        if key_of(reached) == key_of(replay(position, steps[: len(homeward) + 1])[1]):
            return reordered[0]
    return moves[0]


def _preparation(
    position: Position, steps: Sequence[Step], pile: Sequence[Card], first: Move
) -> tuple[Preparation, Card | None]:
    """Return what would stop a player who made only the moves of the goal's own column, which holds `pile`."""
    own_steps = [step for step in steps if step.card in pile]
    made, reached = replay(position, own_steps)
    for stopped in own_steps[len(made) :][:1]:
        if isinstance(stopped.onto, Card) and (stopped.onto,) not in (column[-1:] for column in reached.columns):
            return Preparation.PLACE, stopped.card
        positions = accumulate(replay(position, steps)[0], Position.after, initial=position)
        room = [then.free_cells + then.empty_columns for then in positions]
        if stopped.onto != "home" and any(after > before for before, after in pairwise(room)):
            return Preparation.ROOM, None
    if first.target == HOME:
        return Preparation.HOME, None
    return Preparation.ROOM if first.source in CELLS and position.pile(first.target) else Preparation.ELSEWHERE, None
