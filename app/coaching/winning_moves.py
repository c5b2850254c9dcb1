"""A diagram with each legal move marked by its verdict, and the switch that shows it during play."""

from dataclasses import dataclass, replace

from ...engine.analysis import Analysis, MoveVerdict, analyse, best_first
from ...engine.coach import Coach, known_length
from ...engine.phrases import name_move
from ...engine.position import Position
from ...engine.solver import Verdict
from ...referee.record.game import Game
from ..view.view import Diagram
from .background_coach import BackgroundCoach
from .worker import Task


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
    """The switch that marks the moves that still win. Each position that it marks counts as a hint."""

    def __init__(self, coach: Coach) -> None:
        self.on = False
        self._coach = coach
        self._position: Position | None = None
        self._task: Task[Analysis] | None = None

    def toggle(self) -> None:
        self.on = not self.on
        self._forget()

    def consult(self, game: Game) -> bool:
        """Keep the marks in step with the game, and return whether a hint has just been counted."""
        if not self.on or game.warning or game.won:
            return False
        if (position := game.position) != self._position:
            self._forget()
            self._position = position
            if isinstance(self._coach, BackgroundCoach):
                self._task = self._coach.study(lambda checkpoint: analyse(position, checkpoint))
            else:
                self._task = Task(lambda checkpoint: analyse(position, checkpoint))
                self._task.run()
        return bool(self._analysis(game)) and game.count_hint()

    def marked(self, diagram: Diagram, game: Game) -> Diagram:
        """Return the diagram of the game's position with its marks, once they are known."""
        if not (analysis := self._analysis(game)):
            return diagram
        moves = best_first(self._with_coachs_win(game.position, one) for one in analysis.moves)
        return MarkedDiagram(**vars(diagram), choices=choices_of(game.position, replace(analysis, moves=moves)))

    def _with_coachs_win(self, position: Position, one: MoveVerdict) -> MoveVerdict:
        """The coach searches harder, and a mark must not give a longer win than the hint beside it."""
        left = known_length(self._coach, position.after(one.move))
        return one if left is None else MoveVerdict(one.move, "winnable", min(left + 1, one.length or left + 1))

    def _analysis(self, game: Game) -> Analysis | None:
        if not self._task or game.warning or game.position != self._position:
            return None
        future = self._task.future
        return future.result() if future.done() and not future.exception() else None

    def _forget(self) -> None:
        if self._task:
            self._task.abandon()
        self._position = self._task = None
