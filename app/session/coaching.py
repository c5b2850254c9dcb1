"""What the coach has said of the present position, and what the player has asked of it."""

from collections.abc import Callable, Hashable
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from ...engine.coach import Coach, Hint, Outlook, worded_hint
from ...engine.difficulty import Difficulty, difficulty
from ...engine.moves import Move, backwards
from ...engine.position import Position
from ...engine.review import Review, move_between, review_game
from ...engine.runs import card_by_card
from ...engine.stages import Stage, stages
from ...engine.state import key_of
from ...referee.record.events import Event
from ...referee.record.game import Game
from .background_coach import BackgroundCoach

Finding = TypeVar("Finding")


@dataclass(frozen=True)
class Lesson:
    """How a run goes a card at a time."""

    run: Move
    start: Position
    steps: tuple[Move, ...]
    shown: int = 0  # the index of the step


class Coaching:
    def __init__(self, coach: Coach) -> None:
        self.coach = coach
        self.outlook: Outlook = "thinking"
        self.threw_win = False  # the latest move turned a winnable game into a lost one
        self.losing: set[Hashable] = set()  # the keys of the positions that a losing move led to
        self.asked: Literal["hint", "nudge"] | None = None
        self.presses = 0  # of that key, since the table last changed
        self.hint: Hint | None = None
        self.stages: tuple[Stage, ...] = ()  # of the hint's plan, when only a nudge was asked for
        self.lesson: Lesson | None = None
        self._hinted: Position | None = None  # the position whose places the hint names
        self._owed = self._counted = False  # a press has had no answer yet; the help has been counted
        self._walking_back = self._blame_owed = False
        self._was_winnable = self._moved = False
        self._studies: dict[str, tuple[object, Future[Any]]] = {}  # by topic: the latest subject, and its finding

    @property
    def thinking(self) -> bool:
        return self.outlook == "thinking" or (isinstance(self.coach, BackgroundCoach) and self.coach.searching)

    def ask(self, help: Literal["hint", "nudge"]) -> None:
        self.presses = self.presses + 1 if help == self.asked else 1
        self.asked, self._owed, self.hint, self.lesson = help, True, None, None

    def teachable_run(self, game: Game, latest: Event) -> Lesson | None:
        """The hinted run, or else the run that the player has just moved."""
        if self.hint and not self.stages:
            start, run = game.position, None if self.hint.take_back else self.hint.move
        elif latest.move and not latest.foul and len(latest.move.cards) > 1 and len(game.history) > 1:
            start, run = game.history[-2], move_between(*game.history[-2:])
        else:
            return None
        steps = card_by_card(start, run) if run and len(run.cards) > 1 else ()
        return Lesson(run, start, steps) if run and steps else None

    def next_step(self, game: Game, latest: Event) -> None:
        """Begins the lesson, goes on with it, or ends it after its last step."""
        if lesson := self.lesson:
            more = lesson.shown + 1 < len(lesson.steps)
            self.lesson = Lesson(lesson.run, lesson.start, lesson.steps, lesson.shown + 1) if more else None
        elif not (lesson := self.teachable_run(game, latest)):
            raise ValueError("That shows how a run goes card by card, once you have moved one or a hint names one.")
        else:
            self.lesson = lesson

    def difficulty(self, deal: Position) -> Difficulty | None:
        """None while it is being worked out."""
        return self._study("difficulty", deal, lambda: difficulty(deal))

    def review(self, game: Game) -> Review | None:
        """Of a game that is over; None while it is being worked out."""
        return self._study("review", game.name, lambda: review_game(game.history, game.taken_back()))

    def table_changed(self, last: Event) -> None:
        self._walking_back = bool(self.hint and self.hint.take_back and self.outlook == "lost" and not last.foul)
        self.hint, self.stages, self.lesson = None, (), None
        self.presses, self.threw_win, self._counted = 0, False, False
        self._moved = last.kind in ("move", "stuck")
        if not last.foul:
            self.outlook = "thinking"

    def consult(self, game: Game, warning: Event | None, time: float) -> list[Event]:
        """Whatever the coach now knows that has not been announced. It costs nothing when there is nothing."""
        events = self._hear_verdict(game, time) if self.outlook == "thinking" else []
        if self._blame_owed and self.outlook != "thinking":
            self._find_losing_move(game)
        if self.hint and self._hinted != game.position:  # tidying has changed the places, and gave no event
            self.lesson = None
            self._find_hint(game, warning)
        if self._walking_back and self.outlook != "thinking":
            self._walking_back = False
            if self.outlook == "lost":
                self._find_hint(game, warning)
        if self._owed:
            events += self._answer(game, warning, time)
        return events

    def _hear_verdict(self, game: Game, time: float) -> list[Event]:
        self.outlook = self.coach.outlook(game.position, game.history[:-1])
        if self.outlook == "thinking":
            return []
        self.threw_win = self.outlook == "lost" and self._moved and self._was_winnable
        self._blame_owed |= self.threw_win or not self.losing  # a resumed game may have been lost before
        self._was_winnable = self.outlook == "winnable"
        return [Event("outlook", time, extra={"verdict": self.outlook})]

    def _find_losing_move(self, game: Game) -> None:
        """Of several moves behind one hand, it need not be the last."""
        thinking = self.thinking
        way_back = self.coach.hint(game.position, game.history[:-1]) if self.outlook == "lost" else None
        if way_back:
            self.losing.add(key_of(game.history[-len(way_back.moves)]))
        self._blame_owed = self.outlook == "lost" and not way_back and thinking

    def _answer(self, game: Game, warning: Event | None, time: float) -> list[Event]:
        thinking = self.thinking  # asked first, as the search may end at any moment
        self._find_hint(game, warning)
        self._owed = not self.hint and thinking
        if not self.hint:
            return []
        if not self._counted:
            game.hints, self._counted = game.hints + 1, True
        if self.stages:
            return [Event("nudge", time, extra={"text": self.stages[0].text})]
        return [Event("hint", time, move=self.hint.move, extra={"text": self.hint.text})]

    def _find_hint(self, game: Game, warning: Event | None) -> None:
        self._hinted = game.position
        if warning and warning.move:
            back = backwards(warning.move)
            self.hint = worded_hint((back,), "First put it back", f"{back.describe()}.", take_back=True)
        else:
            self.hint = self.coach.hint(game.position, game.history[:-1])
        hint = self.hint if self.asked == "nudge" else None
        self.stages = stages(game.position, hint.moves) if hint and not hint.take_back else ()

    def _study(self, topic: str, subject: object, job: Callable[[], Finding]) -> Finding | None:
        """Begun when it is first wanted, so that a run with nothing to show never pays for it."""
        if topic not in self._studies or self._studies[topic][0] != subject:
            future: Future[Finding] = Future()
            if isinstance(self.coach, BackgroundCoach):
                future = self.coach.submit(job)
            else:
                future.set_result(job())
            self._studies[topic] = subject, future
        future = self._studies[topic][1]
        return future.result() if future.done() else None
