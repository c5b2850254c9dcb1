"""A diagram with each legal move marked by its verdict."""

from dataclasses import dataclass, replace
from functools import partial

from ...engine.analysis import Analysis, MoveVerdict, analyse, best_first
from ...engine.coach import Coach, known_length
from ...engine.phrases import name_move
from ...engine.position import Position
from ...engine.solver import Verdict
from ...referee.record.events import Helped
from ...referee.record.game import Game
from ..view.view import Diagram
from .study import Study


@dataclass(frozen=True)
class Choice:
    """A legal move, as the diagram marks it."""

    card: str  # the deepest of those that move
    target: str
    verdict: Verdict
    text: str


@dataclass(frozen=True)
class MarkedDiagram(Diagram):
    choices: tuple[Choice, ...] = ()  # the best first


def choices_of(position: Position, analysis: Analysis) -> tuple[Choice, ...]:
    def choice(one: MoveVerdict) -> Choice:
        words = name_move(position, one.move).removeprefix("the ").replace(" and the ", " and ")
        text = f"{words[0].upper()}{words[1:]}: {one.outcome}"
        return Choice(str(one.move.cards[0]), one.move.target, one.verdict, text)

    return tuple(map(choice, analysis.moves))


class WinningMoves:
    """The marks on the moves that still win, in one game. Each position that it marks counts as a hint."""

    def __init__(self, coach: Coach, game: Game) -> None:
        self._coach, self._game = coach, game
        self._position: Position | None = None
        self._study: Study[Analysis] | None = None

    def consult(self, is_on: bool) -> None:
        """Keep the marks in step with the game, and record the help once they show."""
        position = self._game.position if is_on and not (self._game.warning or self._game.is_decided) else None
        if position != self._position:
            if self._study:
                self._study.abandon()
            self._position = position
            self._study = Study(self._coach, partial(analyse, position)) if position else None
        if self._analysis():
            self._game.apply(Helped("winning-moves"))

    def marked(self, diagram: Diagram) -> Diagram:
        """Return the diagram of the game's position with its marks, once they are known."""
        if not (analysis := self._analysis()):
            return diagram
        moves = best_first(map(self._with_coachs_win, analysis.moves))
        return MarkedDiagram(**vars(diagram), choices=choices_of(self._game.position, replace(analysis, moves=moves)))

    def _with_coachs_win(self, one: MoveVerdict) -> MoveVerdict:
        """The coach searches harder, and a mark must not give a longer win than the hint beside it."""
        left = known_length(self._coach, self._game.position.after(one.move))
        return one if left is None else MoveVerdict(one.move, "winnable", min(left + 1, one.length or left + 1))

    def _analysis(self) -> Analysis | None:
        return self._study.result() if self._study and self._game.position == self._position else None
