"""Hints that follow one plan to a win, and the way back from a lost position."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Literal

from .cards import counted
from .moves import Move
from .physical_board import PhysicalBoard
from .plans import Step
from .position import Position
from .purpose import purpose
from .solver import BEAM_WIDTHS, Verdict, solutions
from .state import key_of

Outlook = Verdict | Literal["thinking"]
QUICK_WIDTHS = BEAM_WIDTHS[:2]  # a few hundredths of a second, and within a move or two of the best


@dataclass(frozen=True)
class Hint:
    moves: tuple[Move, ...]  # all the way to the win or, for a take-back, to the last winnable position
    text: str
    take_back: bool = False

    @property
    def move(self) -> Move:
        return self.moves[0]


class Coach:
    """Searches when asked, limited by memory and not by time, so it always gives the same answers."""

    def __init__(self) -> None:
        self._plans: dict[Hashable, tuple[Step, ...]] = {}
        self._hopeless: dict[Hashable, Verdict] = {}

    def outlook(self, position: Position, earlier: Sequence[Position] = ()) -> Outlook:
        """`winnable`, `lost` (proved) or `unknown`."""
        self._consider(_without_loops([*earlier, position]))
        return self._known(position)

    def hint(self, position: Position, earlier: Sequence[Position] = ()) -> Hint | None:
        """The next move of a win; if there is none, a take-back towards the last winnable of `earlier`."""
        path = _without_loops([*earlier, position])
        self._consider(path)
        if self._known(position) == "lost":
            return self._way_back(path)
        moves, now = [], position
        for step in self._plans.get(key_of(position), ()):
            moves.append(step.move(now))
            now = now.after(moves[-1])
        if not moves:
            return None
        left = f"{counted(len(moves), 'move')} to win"
        return Hint(tuple(moves), f"Move {moves[0].describe()}: {purpose(position, moves)}. {left}.")

    def _consider(self, history: Sequence[Position]) -> None:
        self._think(history, QUICK_WIDTHS, lambda: False)

    def _known(self, position: Position) -> Outlook:
        return "winnable" if key_of(position) in self._plans else self._hopeless.get(key_of(position), "thinking")

    def _think(self, history: Sequence[Position], widths: tuple[int, ...], stop: Callable[[], bool]) -> None:
        """Settle the present position and, while the verdict is `lost`, those before it."""
        for position in reversed(history):
            if self._known(position) == "thinking":
                for solution in solutions(position, widths, stop):
                    if solution.verdict == "winnable":
                        self._learn(position, solution.moves)
                    elif solution.verdict == "lost" or not stop():
                        self._hopeless[key_of(position)] = solution.verdict
            if self._known(position) != "lost":
                return

    def _learn(self, position: Position, moves: Sequence[Move]) -> None:
        """A plan is only ever replaced by a shorter one, so each hint leaves fewer moves: there are no circles."""
        positions = [position]
        for move in moves:
            positions.append(positions[-1].after(move))
        plan = self._plans.setdefault(key_of(positions[-1]), ())
        for before, move in zip(positions[-2::-1], moves[::-1], strict=True):
            plan = (Step.of(before, move), *plan)
            plan = self._plans[key_of(before)] = min(self._plans.get(key_of(before), plan), plan, key=len)

    def _way_back(self, path: Sequence[Position]) -> Hint | None:
        moves, table = [], PhysicalBoard.of(path[-1])
        for position in path[-2::-1]:
            before = PhysicalBoard.of(position).tidied_like(table)
            if not (move := table.one_move_to(before)):
                return None
            moves.append(move)
            table = before
            if self._known(position) == "winnable":
                text = f"No win is left. Take back {counted(len(moves), 'move')}: {moves[0].describe()}."
                return Hint(tuple(moves), text, take_back=True)
        return None


def _without_loops(history: Sequence[Position]) -> list[Position]:
    path: dict[Hashable, Position] = {}
    for position in history:
        while key_of(position) in path:
            path.popitem()
        path[key_of(position)] = position
    return list(path.values())
