"""Hints that follow one plan to a win, and the way back from a lost position."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, takewhile
from typing import Literal

from .cards import checked, counted
from .moves import Move
from .natural_moves import natural_plan
from .phrases import name_move, name_run
from .physical_board import PhysicalBoard
from .plans import Plan, PlanBook, replay, still_needed
from .position import Position
from .reasons import reason_for
from .solver import BEAM_WIDTHS, Verdict, solutions
from .stages import goal_by_goal
from .state import key_of

Outlook = Verdict | Literal["thinking"]
QUICK_WIDTHS = BEAM_WIDTHS[:2]  # a few hundredths of a second, and within a move or two of the best
WORTH_SWITCHING = 4  # moves that a new plan must save before the player is taken off the one they know


@dataclass(frozen=True)
class Hint:
    moves: tuple[Move, ...]  # all the way to the win or, for a take-back, to the last winnable position
    text: str
    take_back: bool = False
    headline: str = ""  # the two halves of `text`, for a banner: what to do, and why or how
    detail: str = ""

    @property
    def move(self) -> Move:
        return self.moves[0]

    def __str__(self) -> str:
        return self.text


def worded_hint(moves: Sequence[Move], headline: str, detail: str, take_back: bool = False) -> Hint:
    return Hint(tuple(moves), f"{headline}: {detail}", take_back, headline, capitalised(detail))


def name_take_back(position: Position, move: Move) -> str:
    """Return the words that follow "Move" for a move that undoes another, such as `the Q♠ back onto the 4♥`."""
    cards = name_run(move.cards)
    return f"{cards} back{name_move(position, move).removeprefix(cards)}"


@dataclass(frozen=True)
class _Announcement:
    """A plan as one asking tells it. It is kept to while its first cards go home, since its decision has been named."""

    homeward: Plan
    rest: Plan  # from the decision on
    table: Hashable  # the key of the position in which the decision is made

    @classmethod
    def of(cls, position: Position, plan: Plan) -> "_Announcement":
        homeward = tuple(takewhile(lambda step: step.onto == "home", plan))
        return cls(homeward, plan[len(homeward) :], key_of(replay(position, homeward)[1]))

    def left_at(self, position: Position) -> Plan | None:
        """Return what is left of the plan, if some of those cards have gone home and nothing else has changed."""
        left = tuple(step for step in self.homeward if not step.is_done(position))
        is_under_way = left != self.homeward and key_of(replay(position, left)[1]) == self.table
        return left + self.rest if is_under_way else None


class Coach:
    """It searches when asked, limited by memory and not by time, so it always gives the same answers."""

    def __init__(self) -> None:
        self._book = PlanBook()
        self._hopeless: dict[Hashable, Verdict] = {}
        self._told: dict[Hashable, Plan] = {}  # from each position on the way that the last hint showed
        self._announced: _Announcement | None = None

    def outlook(self, position: Position, earlier: Sequence[Position] = ()) -> Outlook:
        """Return `winnable`, `lost` (proved) or `unknown`."""
        self._consider(_path_to(position, earlier))
        return self._known(position)

    def hint(self, position: Position, earlier: Sequence[Position] = ()) -> Hint | None:
        """Return the next move of a win or, if there is none, a take-back towards the last winnable of `earlier`."""
        path = _path_to(position, earlier)
        self._consider(path)
        if self._known(position) == "lost":
            return self._way_back(path)
        if not (shortest := self._book.plan(position)):
            return None
        moves = self._way_to_tell(position, shortest)
        detail = f"{reason_for(position, moves).clause}. {counted(len(moves), 'move')} to win."
        return worded_hint(moves, f"Move {name_move(position, moves[0])}", detail)

    def _way_to_tell(self, position: Position, shortest: Plan) -> tuple[Move, ...]:
        """Return the plan that the player is following, unless another is much shorter.

        It is only ever left for a shorter one, so each hint leaves fewer moves: there are no circles.
        """
        told = self._told.get(key_of(position))
        if not (plan := self._announced and self._announced.left_at(position)):
            plan = told or self._resumed(position)
            if not plan or len(plan) - len(shortest) >= WORTH_SWITCHING:
                plan = natural_plan(position, goal_by_goal(position, shortest))
            self._announced = _Announcement.of(position, plan)
        moves, _ = replay(position, plan)
        if plan != told:
            positions = accumulate(moves[:-1], Position.after, initial=position)
            self._told = {key_of(before): plan[made:] for made, before in enumerate(positions)}
            self._book.learn(position, moves)
        return moves

    def _resumed(self, position: Position) -> Plan | None:
        """Return what is left of the last plan, if the player has made its moves in another order, or one more."""
        rest = self._announced and still_needed(position, self._announced.homeward + self._announced.rest)
        return natural_plan(position, rest) if rest else None

    def _consider(self, history: Sequence[Position]) -> None:
        self._think(history, QUICK_WIDTHS, lambda: False)

    def _known(self, position: Position) -> Outlook:
        if self._book.plan(position) is not None:
            return "winnable"
        return self._hopeless.get(key_of(position), "thinking")

    def _think(self, history: Sequence[Position], widths: tuple[int, ...], stop: Callable[[], bool]) -> None:
        """Settle the present position and, while the verdict is `lost`, those before it."""
        for position in reversed(history):
            if self._known(position) == "thinking":
                for solution in solutions(position, widths, stop):
                    if solution.verdict == "winnable":
                        self._book.learn(position, solution.moves)
                    elif solution.verdict == "lost" or not stop():
                        self._hopeless[key_of(position)] = solution.verdict
            if self._known(position) != "lost":
                return

    def _way_back(self, path: Sequence[Position]) -> Hint | None:
        moves, table = [], PhysicalBoard.of(path[-1])
        for position in path[-2::-1]:
            before = PhysicalBoard.of(position).tidied_like(table)
            if not (move := table.one_move_to(before)):
                return None
            moves.append(move)
            table = before
            if self._known(position) == "winnable":
                headline = f"No win is left. Take back {counted(len(moves), 'move')}"
                return worded_hint(moves, headline, f"move {name_take_back(path[-1], moves[0])}.", take_back=True)
        return None


def known_length(coach: Coach, position: Position) -> int | None:
    """Return the number of moves in the shortest win that the coach has found so far. It starts no search."""
    plan = coach._book.plan(position)
    return None if plan is None else len(plan)


def capitalised(text: str) -> str:
    return text[0].upper() + text[1:]


def _path_to(last: Position, earlier: Sequence[Position]) -> list[Position]:
    """Return the game's positions, without its loops."""
    if not isinstance(earlier, Iterable):
        raise ValueError(f"`earlier` must be a sequence of positions, not {earlier!r}.")
    path: dict[Hashable, Position] = {}
    for position in (*earlier, last):
        checked(position, Position, "A position")
        while key_of(position) in path:
            path.popitem()
        path[key_of(position)] = position
    return list(path.values())
