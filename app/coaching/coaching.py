"""What the coach has said of the present position, and what the player has asked of it."""

import math
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from typing import Any, Literal, TypeVar

from ...engine.coach import Coach, Hint, Outlook, worded_hint
from ...engine.difficulty import Difficulty, difficulty
from ...engine.moves import backwards
from ...engine.phrases import name_move, name_run
from ...engine.position import Position
from ...engine.review import Review
from ...engine.stages import Stage, stages
from ...engine.state import key_of
from ...engine.turns import move_between
from ...referee.record.events import Event
from ...referee.record.game import Game
from ..session.remedies import remedy_for
from ..study.replay import review_of
from .background_coach import BackgroundCoach
from .card_by_card import CardByCard

Result = TypeVar("Result")
Help = Literal["hint", "nudge"]
ASKINGS_FOR_STEPS = 3  # for the hint of a run, after which it is given card by card


class Coaching:
    def __init__(self, coach: Coach) -> None:
        self.coach = coach
        self.outlook: Outlook = "thinking"
        self.losses = 0  # how often the game has been found lost
        self.threw_win = False  # the latest move turned a winnable game into a lost one
        self.regained_win = False  # the latest take-back did the reverse
        self.way_back: Hint | None = None  # from a lost position to the last winnable one
        self.losing: set[Hashable] = set()  # the keys of the positions that a losing move led to
        self.asked: Help | None = None
        self.askings = 0  # for that help, since the table last changed
        self.hint: Hint | None = None
        self.stages: tuple[Stage, ...] = ()  # of the hint's plan, when only a nudge was asked for
        # While the coach leads, each step is followed by the hint for the next, with no asking.
        self.leading: Literal["run", "way back"] | None = None
        self.run: CardByCard | None = None  # the hinted run, for as long as the table follows its steps
        self.step_requests = 0  # for a run's steps, each of which is answered aloud
        self.run_ending: Literal["done", "left"] | None = None  # how the latest move has ended the leading of a run
        self.demonstration: CardByCard | None = None  # of a run that has been moved already, shown on the diagram
        self._hinted: Position | None = None  # the position whose places the hint names
        self._table: Hashable = None  # the key of the last legal position
        self._verdict: Outlook = "thinking"  # the last that was known
        self._steps_back = math.inf  # that were left at the last step of the way back
        self._is_answer_due = self._is_way_back_due = self._has_moved = False
        self._studies: dict[str, tuple[object, Future[Any]]] = {}  # by topic: the latest subject, and its result

    @property
    def thinking(self) -> bool:
        return self.outlook == "thinking" or (isinstance(self.coach, BackgroundCoach) and self.coach.searching)

    @property
    def is_lost(self) -> bool:
        """Whether the game is known to be lost, and it is also known whether there is a way back."""
        return self.outlook == "lost" and not self._is_way_back_due

    def ask(self, wanted: Help) -> None:
        self.askings = self.askings + 1 if wanted == self.asked else 1
        self.asked, self._is_answer_due, self.hint, self.demonstration = wanted, True, None, None
        if wanted == "nudge":
            self.leading = None
        elif self.run and not self.leading and (self.run.number > 1 or self.askings >= ASKINGS_FOR_STEPS):
            self.leading, self.askings = "run", 1

    def can_teach_run(self, game: Game, latest: Event) -> bool:
        return bool(self.run or _run_just_moved(game, latest))

    def teach_run(self, game: Game, latest: Event) -> None:
        """Lead the player through the hinted run. With none, show the next step of the run that has just been moved."""
        if self.run:
            self.leading, self.asked, self.askings = "run", None, 0
            self.step_requests += 1
            self._find_hint(game, None)
        elif self.demonstration:
            advanced = self.demonstration.advanced()
            self.demonstration = None if advanced.is_done else advanced
        elif moved := _run_just_moved(game, latest):
            self.demonstration = moved
        else:
            raise ValueError("That shows how a run goes card by card, once you have moved one or a hint names one.")

    def difficulty(self, deal: Position) -> Difficulty | None:
        """Return the rating of a deal, or None while it is being worked out."""
        return self._study("difficulty", deal, lambda: difficulty(deal))

    def review(self, game: Game) -> Review | None:
        """Return the review of a game that is over, or None while it is being worked out."""
        return self._study("review", game.name, lambda: review_of(game))

    def table_changed(self, last: Event, position: Position, may_tell_of_loss: bool) -> None:
        """`position` is the game's, which a foul and its remedy leave as it was."""
        is_new_position, self._table = key_of(position) != self._table, key_of(position)
        self.hint, self.stages, self.demonstration, self.run_ending = None, (), None, None
        self.askings, self.threw_win, self.regained_win = int(self._is_answer_due), False, False
        self._has_moved = last.kind in ("move", "stuck")
        if is_new_position or not last.foul:
            self.outlook = "thinking"
        if is_new_position:
            self._follow_run(position)
            if last.kind == "undo" and self._verdict == "lost" and may_tell_of_loss:
                self.leading, self._steps_back = "way back", math.inf

    def consult(self, game: Game, warning: Event | None, time: float, may_answer: bool) -> list[Event]:
        """Return whatever the coach now knows that has not been announced. A request waits until it `may_answer`."""
        events = self._hear_verdict(game, time) if self.outlook == "thinking" else []
        if self._is_way_back_due and self.outlook != "thinking":
            self._find_way_back(game)
        if self.hint and self._hinted != game.position:  # tidying has changed the places, and gave no event
            self._find_hint(game, warning)
        if self._is_answer_due and may_answer:
            events += self._answer(game, warning, time)
        elif self.leading and not (self.hint or warning):
            self._lead_on(game)
        return events

    def _follow_run(self, position: Position) -> None:
        self.run = self.run and self.run.followed_to(position)
        if not self.run or self.run.is_done:
            if self.leading == "run":
                self.leading, self.run_ending = None, "done" if self.run else "left"
            self.run = None

    def _lead_on(self, game: Game) -> None:
        """Give the next step, unless the way back has been walked to its end or the player has gone further astray."""
        if self.leading == "way back":
            if self.outlook == "thinking" or self._is_way_back_due:
                return
            if not self.way_back or len(self.way_back.moves) > self._steps_back:
                self.leading = None
                return
        self._find_hint(game, None)

    def _hear_verdict(self, game: Game, time: float) -> list[Event]:
        self.outlook = self.coach.outlook(game.position, game.history[:-1])
        if self.outlook == "thinking":
            return []
        before, self._verdict, self.way_back = self._verdict, self.outlook, None
        self._is_way_back_due = self.outlook == "lost"
        self.threw_win = self.outlook == "lost" and before == "winnable" and self._has_moved
        self.regained_win = self.outlook == "winnable" and before == "lost"
        if self.outlook == "lost" and before != "lost":
            self.losses += 1
        return [Event("outlook", time, extra={"verdict": self.outlook})]

    def _find_way_back(self, game: Game) -> None:
        """Find the way back, and the move that lost the win. Behind one hand, that need not be the last."""
        thinking = self.thinking
        self.way_back = self.coach.hint(game.position, game.history[:-1])
        if self.way_back:
            self.losing.add(key_of(game.history[-len(self.way_back.moves)]))
        self._is_way_back_due = not self.way_back and thinking

    def _answer(self, game: Game, warning: Event | None, time: float) -> list[Event]:
        thinking = self.thinking  # asked first, as the search may end at any moment
        self._find_hint(game, warning)
        self._is_answer_due = not self.hint and thinking
        if not self.hint:
            return []
        if self.stages:
            return [Event("nudge", time, extra={"text": self.stages[0].text})]
        return [Event("hint", time, move=self.hint.move, extra={"text": self.hint.text})]

    def _find_hint(self, game: Game, warning: Event | None) -> None:
        position = self._hinted = game.position
        self.stages = ()
        if warning and warning.move and warning.foul:
            remedy = remedy_for(position, warning)
            self.hint = Hint((backwards(warning.move),), f"{warning.foul.reason} {remedy}", True, remedy)
        elif self.run and self.leading == "run":
            step = self.run.next_step(position)
            count = f"step {self.run.number} of {self.run.earlier + len(self.run.steps)}"
            detail = f"{count}, to move {name_run(self.run.run.cards)} card by card."
            self.hint = worded_hint((step,), f"Move {name_move(position, step)}", detail)
        elif hint := self.coach.hint(position, game.history[:-1]):
            self.hint = hint
            if hint.take_back:
                self.leading, self._steps_back = "way back", len(hint.moves)
            elif self.asked == "nudge":
                self.stages = stages(position, hint.moves)
            else:
                self.run = CardByCard.of(position, hint.move)
        else:
            self.hint = None

    def _study(self, topic: str, subject: object, job: Callable[[], Result]) -> Result | None:
        """The job is begun when it is first wanted, so that a run with nothing to show never pays for it."""
        if topic not in self._studies or self._studies[topic][0] != subject:
            future: Future[Result] = Future()
            if isinstance(self.coach, BackgroundCoach):
                future = self.coach.submit(job)
            else:
                future.set_result(job())
            self._studies[topic] = subject, future
        future = self._studies[topic][1]
        return future.result() if future.done() else None


def _run_just_moved(game: Game, latest: Event) -> CardByCard | None:
    if not latest.move or latest.foul or len(latest.move.cards) == 1 or len(game.history) == 1:
        return None
    run = move_between(*game.history[-2:])
    return CardByCard.of(game.history[-2], run) if run else None
