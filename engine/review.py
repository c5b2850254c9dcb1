"""Looking back on a game: how long it was against the shortest known, and which moves cost most."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from .cards import counted
from .moves import Move
from .physical_board import PhysicalBoard
from .plans import PlanBook
from .position import Position
from .safe_moves import safe_moves
from .solver import BEAM_WIDTHS, Verdict, solutions
from .state import key_of

COSTLIEST = 3
QUICK, THOROUGH = BEAM_WIDTHS[:2], BEAM_WIDTHS[2:3]


class Turn(NamedTuple):
    number: int  # of the move in its game, from 1
    before: Position
    after: Position


@dataclass(frozen=True)
class Mistake:
    number: int
    before: Position
    after: Position
    move: Move | None  # None where the table changed by no legal move
    better: Move
    cost: int | None  # moves added to the shortest known win; None if it lost the win
    taken_back: bool = False

    @property
    def text(self) -> str:
        what = f"move {self.number}" + (f", {self.move.describe()}" if self.move else "")
        if self.cost is None:
            later = ", which you took back" if self.taken_back else ""
            return f"The win was lost at {what}{later}. {self.better.describe()} would have kept it."
        return f"M{what[1:]}, cost {counted(self.cost, 'move')}. Better was {self.better.describe()}."


@dataclass(frozen=True)
class Review:
    played: int  # moves that were not taken back
    left: int | None  # moves still needed after the last one; None if no win is known from there
    shortest: int | None  # known from the first position; None if no win is
    costliest: tuple[Mistake, ...]  # the worst first
    losing: tuple[Mistake, ...]  # in the order of play

    @property
    def text(self) -> str:
        played = f"You played {counted(self.played, 'move')}" + (f", with {self.left} to go" if self.left else "")
        if self.shortest is None:
            return f"{played}. I know of no win from the first position."
        return f"{played}. The shortest win that I know has {self.shortest}."

    def lost_the_win(self, before: Position, after: Position) -> bool:
        return any((key_of(one.before), key_of(one.after)) == (key_of(before), key_of(after)) for one in self.losing)


def review_game(history: Sequence[Position], taken_back: Iterable[Turn] = ()) -> Review:
    """It searches from most positions, which takes a second or two, and always gives the same answer."""
    turns = [Turn(number, *pair) for number, pair in enumerate(pairwise(history), 1)]
    moves = {turn: move_between(turn.before, turn.after) for turn in turns}
    analysis = _Analysis()
    analysis.search(history[-1], QUICK)
    for turn in reversed(turns):
        analysis.link(turn.before, moves[turn])
        if moves[turn] not in safe_moves(turn.before) or analysis.distance(turn.before) is None:
            analysis.search(turn.before, QUICK)
    analysis.search(history[0], THOROUGH)

    def costliest() -> list[Turn]:
        for turn in reversed(turns):
            analysis.link(turn.before, moves[turn])
        return sorted((turn for turn in turns if moves[turn] and analysis.cost(turn)), key=analysis.cost, reverse=True)

    # A move may only look costly because the quick search missed the best way on from it.
    while doubted := [turn for turn in costliest()[:COSTLIEST] if not analysis.has_searched(turn.after, THOROUGH)]:
        for turn in doubted:
            analysis.search(turn.after, THOROUGH)

    def mistake(turn: Turn, cost: int | None, undone: bool = False) -> Mistake:
        move = move_between(turn.before, turn.after)
        return Mistake(*turn, move, analysis.best_move(turn.before), cost, undone)

    worst = tuple(mistake(turn, analysis.cost(turn)) for turn in costliest()[:COSTLIEST])
    losing = [mistake(turn, None, True) for turn in taken_back if analysis.loses(turn)]
    losing += [mistake(turn, None) for turn in turns if analysis.loses(turn)]
    return Review(len(turns), analysis.distance(history[-1]), analysis.distance(history[0]), worst, tuple(losing))


def move_between(before: Position, after: Position) -> Move | None:
    """The legal move, in the places of `before`, whatever was tidied meanwhile."""
    lifted = PhysicalBoard.of(before).one_move_to(PhysicalBoard.of(after))
    legal = before.legal_moves()
    if lifted in legal:
        return lifted
    return next((move for move in legal if key_of(before.after(move)) == key_of(after)), None)


class _Analysis:
    def __init__(self) -> None:
        self._book = PlanBook()
        self._verdicts: dict[Hashable, Verdict] = {}
        self._searched: set[Hashable] = set()

    def has_searched(self, position: Position, widths: tuple[int, ...]) -> bool:
        return (key_of(position), widths) in self._searched

    def search(self, position: Position, widths: tuple[int, ...]) -> None:
        if self._verdicts.get(key_of(position), "winnable") == "winnable" and not self.has_searched(position, widths):
            *_, best = solutions(position, widths, lambda: False)
            self._verdicts[key_of(position)] = best.verdict
            if best.verdict == "winnable":
                self._book.learn(position, best.moves)
        self._searched.add((key_of(position), widths))

    def link(self, position: Position, move: Move | None) -> None:
        """What the player did is a known way too."""
        if move and self.distance(position.after(move)) is not None:
            self._book.learn(position, [move])

    def distance(self, position: Position) -> int | None:
        plan = self._book.plan(position)
        return None if plan is None else len(plan)

    def best_move(self, position: Position) -> Move:
        plan = self._book.plan(position)
        assert plan
        return plan[0].move(position)

    def cost(self, turn: Turn) -> int:
        before, after = self.distance(turn.before), self.distance(turn.after)
        if not before or after is None or key_of(turn.before.after(self.best_move(turn.before))) == key_of(turn.after):
            return 0
        return after + 1 - before

    def loses(self, turn: Turn) -> bool:
        for position in (turn.after, turn.before):
            if self.distance(position) is None:
                self.search(position, QUICK)
        return self._verdicts.get(key_of(turn.after)) == "lost" and bool(self.distance(turn.before))
