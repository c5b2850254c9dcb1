"""The moves of a game that was played, worked out from its positions."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from .cards import Card
from .moves import CELLS, COLUMNS, HOME, Move
from .physical_board import PhysicalBoard
from .plans import Step, replay
from .position import Position
from .state import key_of


@dataclass(frozen=True)
class Turn:
    """One change of the table. If it was no move, it has the number of the move before it."""

    number: int  # counted from 1
    before: Position
    after: Position
    was_hinted: bool = False
    was_shown: bool = False  # the player had seen which moves win


def turns_of(history: Sequence[Position], after_fouls: Collection[Position] = ()) -> list[Turn]:
    """Return the turns between positions. Legal moves are counted, and so are those that led to `after_fouls`."""
    turns, number = [], 0
    for before, after in pairwise(history):
        number += bool(after in after_fouls or move_between(before, after))
        turns.append(Turn(number, before, after))
    return turns


def move_between(before: Position, after: Position) -> Move | None:
    """Return the legal move from one to the other, in the places of `before`, whatever was tidied meanwhile."""
    lifted = PhysicalBoard.of(before).one_move_to(PhysicalBoard.of(after))
    if lifted and not (lifted.source in CELLS and lifted.target in CELLS) and not before.check(lifted):
        return lifted
    return next((move for move in before.legal_moves() if key_of(before.after(move)) == key_of(after)), None)


def with_whole_runs(turns: Sequence[Turn]) -> list[Turn]:
    """Return the turns with each run that went card by card as one turn, which has the number of its first step."""
    moves = [move_between(turn.before, turn.after) for turn in turns]
    joined, start = [], 0
    while start < len(turns):
        first, end = turns[start], _end_of_run(turns, moves, start)
        joined.append(replace(first, after=turns[end].after))
        start = end + 1
    return joined


def _end_of_run(turns: Sequence[Turn], moves: Sequence[Move | None], start: int) -> int:
    """Return the index of the turn that completes the longest run whose first step is at `start`, or else `start`."""
    before, first = turns[start].before, moves[start]
    if not first or first.source not in COLUMNS:
        return start
    column, end, longest = before.pile(first.source), start, len(first.cards)
    moved: set[Card] = set()
    passed = {key_of(before)}
    for index in range(start, len(turns)):
        move, after = moves[index], turns[index].after
        if not move or move.target == HOME or key_of(after) in passed:  # cards that go in circles carry no run
            break
        passed.add(key_of(after))
        moved.update(move.cards)
        run = column[-len(moved) :]
        if moved != set(run) or not all(upper.goes_on(lower) for lower, upper in pairwise(run)):
            break
        if len(run) > longest:
            whole, reached = replay(before, [Step(run[0], PhysicalBoard.of(after).supports[run[0]])])
            if whole and key_of(reached) == key_of(after):
                end, longest = index, len(run)
    return end
