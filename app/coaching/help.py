"""The help that the player has asked for in one game, and how far they have followed it."""

import math
from dataclasses import replace
from itertools import accumulate
from typing import Literal

from ...engine.advice import Advice, advice_for
from ...engine.coach import Coach, Hint, worded_hint
from ...engine.moves import Move, backwards
from ...engine.phrases import name_move, name_run
from ...engine.plans import Step, replay
from ...engine.position import Position
from ...engine.stages import Stage, stages
from ...engine.state import key_of
from ...engine.turns import move_between
from ...referee.announcements import Event
from ...referee.record.events import Helped, Moved
from ...referee.record.game import Game
from .card_by_card import CardByCard
from .fate import Fate

Request = Literal["hint", "nudge"]
ASKINGS_FOR_STEPS = 3  # for the hint of a run, after which it is given card by card


class Help:
    def __init__(self, coach: Coach, game: Game, fate: Fate) -> None:
        self.asked: Request | None = None
        self.askings = 0  # for that help, since the table last changed
        self.answers = 0  # that have been given in this game
        self.hint: Hint | None = None
        self.advice: Advice | None = None  # what is told of a hint that goes forwards by whole moves
        self.stages: tuple[Stage, ...] = ()  # of the hint's plan, when only a nudge was asked for
        # While the coach leads, each step is followed by the hint for the next, with no asking.
        self.leading: Literal["run", "way back"] | None = None
        self.run: CardByCard | None = None  # the hinted run, for as long as the table follows its steps
        self.run_ending: Literal["done", "left"] | None = None  # how the latest move has ended the leading of a run
        self.demonstration: CardByCard | None = None  # of a run that has been moved already, shown on the diagram
        self._coach, self._game, self._fate = coach, game, fate
        self._hinted = game.position  # the position whose places the hint names
        self._steps_back = math.inf  # that were left at the last step of the way back
        self._is_answer_due = False

    @property
    def can_teach_run(self) -> bool:
        return bool(self.run or self._run_just_moved())

    @property
    def told_moves(self) -> tuple[Move, ...]:
        """Return the moves that the hint names: any that go home together, and the one after them."""
        return self.hint.moves[: len(self.advice.homeward) + 1 if self.advice else 1] if self.hint else ()

    def ask(self, wanted: Request) -> None:
        self.askings = self.askings + 1 if wanted == self.asked else 1
        self.asked, self._is_answer_due, self.demonstration = wanted, True, None
        self._show(None)
        if wanted == "nudge":
            self.leading = None
        elif self.run and not self.leading and (self.run.number > 1 or self.askings >= ASKINGS_FOR_STEPS):
            self.leading, self.askings = "run", 1

    def teach_run(self) -> None:
        """Lead the player through the hinted run. With none, show the next step of the run that has just been moved."""
        if self.run:
            self.leading, self.asked, self.askings = "run", None, 0
            self.answers += 1
            self._find_hint()
        elif self.demonstration:
            advanced = self.demonstration.advanced()
            self.demonstration = None if advanced.is_done else advanced
        else:
            self.demonstration = self._run_just_moved()

    def table_changed(self, last: Event, is_new_position: bool, may_tell_of_loss: bool) -> None:
        """A foul and its remedy leave the game's position as it was."""
        self.askings, self.demonstration, self.run_ending = int(self._is_answer_due), None, None
        if is_new_position:
            self._follow_run()
            if last.kind == "undo" and self._fate.verdict == "lost" and may_tell_of_loss:
                self.leading, self._steps_back = "way back", math.inf
        if is_new_position and (rest := self._rest_of_hint()):
            self._show_advice(rest)
        else:
            self._show(None)

    def consult(self, time: float, may_answer: bool) -> list[Event]:
        """Return the event that answers a request, which waits until the coach knows and `may_answer`."""
        if self.hint and self._hinted != self._game.position:  # Tidying has changed the places, and gave no event.
            self._find_hint()
        if self._is_answer_due and may_answer:
            return self._answer(time)
        if self.leading and not (self.hint or self._game.warning):
            self._lead_on()
        return []

    def _answer(self, time: float) -> list[Event]:
        was_searching = self._fate.is_searching  # The search may end at any moment, so this is asked first.
        self._find_hint()
        self._is_answer_due = not self.hint and was_searching
        if not self.hint:
            return []
        self.answers += 1
        if self.stages:
            self._game.apply(Helped("nudge"))
            return [Event("nudge", time, text=self.stages[0].text)]
        self._game.apply(Helped("hint", self.told_moves))
        return [Event("hint", time, move=self.hint.move, text=self.hint.text)]

    def _find_hint(self) -> None:
        position, warning = self._game.position, self._game.warning
        if warning and warning.move and warning.foul:
            text = f"{warning.foul.reason} {warning.remedy}"
            self._show(Hint((backwards(warning.move),), text, True, warning.remedy))
        elif self.run and self.leading == "run":
            step = self.run.next_step(position)
            count = f"step {self.run.number} of {self.run.earlier + len(self.run.steps)}"
            detail = f"{count}, to move {name_run(self.run.run.cards)} card by card."
            self._show(worded_hint((step,), f"Move {name_move(position, step)}", detail))
        elif not (hint := self._coach.hint(position, self._game.history[:-1])):
            self._show(None)
        elif hint.take_back:
            self._show(hint)
            self.leading, self._steps_back = "way back", len(hint.moves)
        elif self.asked == "nudge":
            self._show(hint)
            self.stages = stages(position, hint.moves)
        else:
            self._show_advice(hint)

    def _show(self, hint: Hint | None) -> None:
        self.hint, self.advice, self.stages, self._hinted = hint, None, (), self._game.position

    def _show_advice(self, hint: Hint) -> None:
        self._show(hint)
        self.advice, self.run = advice_for(self._hinted, hint), CardByCard.of(self._hinted, hint.move)

    def _rest_of_hint(self) -> Hint | None:
        """Return what is left of the hint, if the player has done nothing but send some of its cards home."""
        now, plan, homeward = self._game.position, self.hint, self.advice.homeward if self.advice else ()
        if not (plan and homeward) or self._game.warning:
            return None
        steps = list(map(Step.of, accumulate(plan.moves, Position.after, initial=self._hinted), plan.moves))
        _, reached = replay(self._hinted, (step for step in steps[: len(homeward)] if step.is_done(now)))
        moves, _ = replay(now, (step for step in steps if not (step.onto == "home" and step.is_done(now))))
        return replace(plan, moves=moves) if moves and key_of(reached) == key_of(now) else None

    def _follow_run(self) -> None:
        self.run = self.run and self.run.followed_to(self._game.position)
        if not self.run or self.run.is_done:
            if self.leading == "run":
                self.leading, self.run_ending = None, "done" if self.run else "left"
            self.run = None

    def _lead_on(self) -> None:
        """Give the next step, unless the way back has been walked to its end or the player has gone further astray."""
        if self.leading == "way back":
            if not self._fate.is_settled:
                return
            if not self._fate.way_back or len(self._fate.way_back.moves) > self._steps_back:
                self.leading = None
                return
        self._find_hint()

    def _run_just_moved(self) -> CardByCard | None:
        entries = (entry for entry in reversed(self._game.entries) if entry.before != entry.after or entry.fouled)
        latest = next(entries, None)
        if not (latest and isinstance(latest.event, Moved) and len(latest.event.move.cards) > 1):
            return None
        run = move_between(latest.before, latest.after)
        return CardByCard.of(latest.before, run) if run else None
