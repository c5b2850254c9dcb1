"""One sitting at the table: the referee, the coach and the saved game, kept in step."""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import replace
from time import monotonic
from typing import Literal

import numpy as np

from ...engine.coach import Coach
from ...engine.position import Position
from ...engine.rules import STANDARD, Rules
from ...referee.record.events import Event
from ...referee.record.game import Game
from ...referee.referee import Referee
from ...vision.observation import Observation
from ..errors import tell
from ..sources.frames import Frame, FrameSource
from ..store.games import Archive
from ..store.settings import Settings
from .coaching import Coaching
from .cues import sound_of, speech_of
from .eye import Eye
from .view import Banner, Cue, Sound, View

# All in seconds.
NOTICE_SECONDS = 6.0
LONGEST_TICK = 2.0  # a longer gap between frames is an outage, and no playing time
REMEMBERED = 30.0  # of observations, for a snapshot
CLEARING_CHECK = 0.4  # between looks at whether the cards are gone; a report for each frame would slow a video down
LOGGED = ("position", "move", "undo", "hint", "won", "stuck")

# `gathering`: the game is over but its cards still lie there. Whatever the referee makes of them goes unheard.
Phase = Literal["dealing", "playing", "gathering"]


class Session:
    """`commands.obey` changes it, and `presenter.present` shows it. Only `eye.observe` may run on another thread."""

    def __init__(
        self,
        referee: Referee,
        coach: Coach,
        archive: Archive | None = None,
        hint_times: Iterable[float] = (),
        settings: Settings | None = None,
        rules: Rules = STANDARD,
        deal_number: int | None = None,
    ) -> None:
        """`rules` and `deal_number` are those that the referee was given."""
        self.referee, self.coaching, self.eye = referee, Coaching(coach), Eye(remembers=bool(archive))
        self.archive, self.settings = archive, settings or Settings()
        self.rules, self.deal_number = rules, deal_number
        self.listeners: list[Callable[[Event], None]] = []
        self.source: FrameSource | None = None
        self.illustrate: Callable[[np.ndarray, View], np.ndarray] | None = None  # draws a snapshot's overlay
        self.frame: Frame | None = None  # the latest
        self.outage: Banner | None = None  # why no frames come
        self.observations: deque[Observation] = deque()
        self.time = 0.0
        self.phase: Phase = "dealing"
        self.game: Game | None = None  # the one being played or, between games, the last one
        self.latest: Event | None = None  # what last happened on the table
        self.resumed = False  # that was the reading of a saved game's table
        self.summing_up = False  # the last game's summary is wanted
        self.paused, self.speak = False, self.settings.speak
        self.corrections = 0  # that can be undone
        self.cue = Cue()
        self._saved_game = referee.game
        self._abandoned: Game | None = None  # the referee's own record of the game that is being gathered up
        self._hint_times = sorted(hint_times)
        self._notice = ("", 0.0)
        self._cleared, self._checked_at = False, 0.0

    @property
    def notice(self) -> str:
        text, since = self._notice
        return text if monotonic() - since < NOTICE_SECONDS else ""

    def notify(self, text: str) -> None:
        self._notice = text, monotonic()

    def see(self, frame: Frame) -> None:
        self.frame = frame
        self.update(self.eye.observe(frame, self.referee.need))

    def update(self, observation: Observation) -> None:
        elapsed, self.time = observation.time - self.time, observation.time
        self.observations.append(observation)
        while self.observations[0].time < self.time - REMEMBERED:
            self.observations.popleft()
        if self.paused:
            return
        if self.game and self.phase == "playing" and not self._cleared and 0 < elapsed < LONGEST_TICK:
            self.game.seconds += elapsed
        self.take(self.referee.update(observation))
        while self._hint_times and self._hint_times[0] <= self.time:
            del self._hint_times[0]
            self.coaching.ask("hint")
            self.consult()
        self.consult()
        if self.phase != "dealing" and self.time - self._checked_at >= CLEARING_CHECK:
            self._check_for_clearing()

    def take(self, events: list[Event]) -> None:
        """What the referee has announced."""
        game = self.referee.game
        if not events or not game or game is self._abandoned:
            return
        if self.game and self.phase == "dealing" and game.position.won:  # the last game's kings still lie there
            self.phase, self._abandoned = "gathering", game
            return
        self.resumed = game is self._saved_game and self.phase == "dealing"
        if game is not self.game:
            self._take_up(game)
        self.coaching.table_changed(events[-1])
        for event in events:
            self.latest = event
            self._emit(event)
        self._save()
        self.consult()
        if game.position.won:
            self.end_game()

    def consult(self) -> None:
        """Hear the coach, which may have finished thinking while no frame came."""
        if self.game and self.phase == "playing":
            for event in self.coaching.consult(self.game, self.referee.warning, self.time):
                self._emit(event)

    def end_game(self) -> None:
        """As a win if it is decided, and else as given up."""
        game = self.game
        if not game or self.phase != "playing":
            return
        if not game.won:
            game.given_up = True
        elif not game.position.won:
            game.cleared, game.warning = True, None
            self._emit(Event("won", self.time))
        self._save()
        self.game = replace(game, history=list(game.history), log=list(game.log))
        self.phase, self._abandoned, self.summing_up = "gathering", game, True

    def await_deal(self, deal: Position | None = None, number: int | None = None) -> None:
        """Forget the table. With `deal`, the player is guided to lay that out."""
        self.referee, self.deal_number = Referee(self.rules, None, deal), number
        self.coaching = Coaching(self.coaching.coach)
        self.phase, self.latest, self.corrections, self._cleared = "dealing", None, 0, False

    def change_camera(self) -> None:
        """The table is read anew, and the game goes on if it still fits."""
        self.referee.start_over()
        self.frame = None

    def finish(self) -> None:
        game = self.game
        played_on = bool(game and game.played_on)
        self._emit(Event("end", self.time, game.position if game else None, extra={"played_on": played_on}))
        self._save()

    def _take_up(self, game: Game) -> None:
        if self.phase != "dealing":  # the referee has found another game on the table
            self.coaching = Coaching(self.coaching.coach)
        if self.resumed:
            self.notify(f"Your game is resumed at move {len(game.history) - 1}.")
        elif self.deal_number:
            game.deal = self.deal_number
        self.game, self.phase, self.deal_number, self.summing_up = game, "playing", None, False

    def _check_for_clearing(self) -> None:
        report, self._checked_at = self.referee.report(), self.time
        # Once all cards are home, the referee has no column left to miss.
        all_home = bool(self._abandoned and self.phase == "gathering" and self._abandoned.position.won)
        kings = any(mark.card and mark.card.rank == 13 and mark.state != "unseen" for mark in report.marks)
        self._cleared = report.cleared or (all_home and not kings)
        if self._cleared and self.game and (self.phase == "gathering" or self.game.won):
            self.end_game()
            self.await_deal()

    def _emit(self, event: Event) -> None:
        is_told_again = self.resumed and event.foul
        if self.game and event.kind in LOGGED and not is_told_again:
            self.game.log.append(replace(event, time=self.game.seconds))
        threw_win = event.kind == "outlook" and self.coaching.threw_win and self.settings.outlook
        self._sound("lost" if threw_win else sound_of(event), speech_of(event, threw_win))
        for listener in self.listeners:
            listener(event)

    def _sound(self, sound: Sound, speech: str) -> None:
        speech = speech if self.speak else ""
        if (sound or speech) and not self.settings.muted:
            self.cue = Cue(self.cue.number + 1, sound, speech)

    def _save(self) -> None:
        if self.archive and self.game and self.phase == "playing" and (warning := self.archive.save(self.game)):
            tell(warning)
            self.notify(warning)
