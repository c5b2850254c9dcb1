"""Every legal move of a position, with its verdict."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass

from .cards import counted
from .moves import Move
from .position import Position
from .solver import Checkpoint, Verdict, carry_on, effort_limit, solutions, verdict_of
from .state import key_of

WIDTHS = (60,)  # of the beams that shorten each win
EFFORT = 120  # slices of search for each move, which is about half a second at worst


@dataclass(frozen=True)
class MoveVerdict:
    move: Move
    verdict: Verdict  # of the position after the move
    length: int | None  # of the shortest win found that starts with the move

    @property
    def outcome(self) -> str:
        if self.length:
            return f"wins in {counted(self.length, 'move')}"
        return "loses" if self.verdict == "lost" else "too hard to tell"


@dataclass(frozen=True)
class Analysis:
    verdict: Verdict
    moves: tuple[MoveVerdict, ...]  # the shortest win first, and the moves that lose last


def analyse(position: Position, checkpoint: Checkpoint = carry_on) -> Analysis:
    moves = best_first(judge_move(position, move, checkpoint) for move in distinct_moves(position))
    return Analysis("winnable" if position.won else moves[0].verdict if moves else "lost", moves)


def best_first(moves: Iterable[MoveVerdict]) -> tuple[MoveVerdict, ...]:
    return tuple(sorted(moves, key=lambda one: (one.verdict == "lost", one.verdict == "unknown", one.length)))


def judge_move(position: Position, move: Move, checkpoint: Checkpoint = carry_on) -> MoveVerdict:
    *_, best = solutions(position.after(move), WIDTHS, effort_limit(EFFORT, checkpoint))
    return MoveVerdict(move, best.verdict, len(best.moves) + 1 if best.verdict == "winnable" else None)


def distinct_moves(position: Position) -> list[Move]:
    """Return one legal move for each different table that can come next. Any empty cell or column is like another."""
    by_table: dict[Hashable, Move] = {}
    for move in position.legal_moves():
        by_table.setdefault(key_of(position.after(move)), move)
    by_table.pop(key_of(position), None)
    return list(by_table.values())


def only_winning_move(position: Position, checkpoint: Checkpoint = carry_on) -> Move | None:
    """Return the move that keeps the win, if there is a choice of moves and all the others are proved to lose."""
    moves, winning = distinct_moves(position), None
    for move in moves if len(moves) > 1 else ():
        verdict = verdict_of(position.after(move), effort_limit(EFFORT, checkpoint))
        if verdict == "unknown" or (verdict == "winnable" and winning):
            return None
        if verdict == "winnable":
            winning = move
    return winning
