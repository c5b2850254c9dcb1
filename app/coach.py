"""Hints that follow one plan to a win, and the way back from a lost position."""

import threading
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Literal

from .engine.cards import counted
from .engine.moves import Move
from .engine.plans import Step
from .engine.position import Position
from .engine.purpose import purpose
from .engine.solver import BEAM_WIDTHS, Verdict, compile_elsewhere, solutions, workspace
from .referee.tabletop import Tabletop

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

    searching = False  # only ever true in the background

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
        for step in self._plans.get(position.key, ()):
            moves.append(step.move(now))
            now = now.after(moves[-1])
        if not moves:
            return None
        left = f"{counted(len(moves), 'move')} to win"
        return Hint(tuple(moves), f"Move {moves[0].describe()}: {purpose(position, moves)}. {left}.")

    def _consider(self, history: Sequence[Position]) -> None:
        self._think(history, QUICK_WIDTHS, lambda: False)

    def _known(self, position: Position) -> Outlook:
        return "winnable" if position.key in self._plans else self._hopeless.get(position.key, "thinking")

    def _think(self, history: Sequence[Position], widths: tuple[int, ...], stop: Callable[[], bool]) -> None:
        """Settle the present position and, while the verdict is `lost`, those before it."""
        for position in reversed(history):
            if self._known(position) == "thinking":
                for solution in solutions(position, widths, stop):
                    if solution.verdict == "winnable":
                        self._learn(position, solution.moves)
                    elif solution.verdict == "lost" or not stop():
                        self._hopeless[position.key] = solution.verdict
            if self._known(position) != "lost":
                return

    def _learn(self, position: Position, moves: Sequence[Move]) -> None:
        """A plan is only ever replaced by a shorter one, so each hint leaves fewer moves: there are no circles."""
        positions = [position]
        for move in moves:
            positions.append(positions[-1].after(move))
        plan = self._plans.setdefault(positions[-1].key, ())
        for before, move in zip(positions[-2::-1], moves[::-1], strict=True):
            plan = (Step.of(before, move), *plan)
            plan = self._plans[before.key] = min(self._plans.get(before.key, plan), plan, key=len)

    def _way_back(self, path: Sequence[Position]) -> Hint | None:
        moves, table = [], Tabletop.of(path[-1])
        for position in path[-2::-1]:
            before = Tabletop.of(position).tidied_like(table)
            if not (move := table.one_move_to(before)):
                return None
            moves.append(move)
            table = before
            if self._known(position) == "winnable":
                text = f"No win is left. Take back {counted(len(moves), 'move')}: {moves[0].describe()}."
                return Hint(tuple(moves), text, take_back=True)
        return None


class BackgroundCoach(Coach):
    """Searches on a thread of its own, so no call waits: the outlook is `thinking` until it is known."""

    def __init__(self) -> None:
        super().__init__()
        self._history: Sequence[Position] = ()
        self._news = threading.Event()
        self._closed = False
        threading.Thread(target=self._work, daemon=True, name="coach").start()

    def _consider(self, history: Sequence[Position]) -> None:
        if not self._history or history[-1].key != self._history[-1].key or len(history) > len(self._history):
            self._history, self.searching = tuple(history), True
            self._news.set()

    def close(self) -> None:
        self._closed = True
        self._news.set()

    def _work(self) -> None:
        compile_elsewhere()  # while the player deals
        workspace()
        while self._news.wait() and not self._closed:
            self._news.clear()
            self._think(self._history, BEAM_WIDTHS, self._news.is_set)
            self.searching = self._news.is_set()


def _without_loops(history: Sequence[Position]) -> list[Position]:
    path: dict[Hashable, Position] = {}
    for position in history:
        while position.key in path:
            path.popitem()
        path[position.key] = position
    return list(path.values())
