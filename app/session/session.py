"""One sitting at the table: the referee, the coach and the saved game, kept in step."""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import replace
from time import monotonic

import numpy as np

from ...engine.coach import Coach
from ...referee.events import Event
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

NOTICE_SECONDS = 6.0
LONGEST_TICK = 2.0  # seconds; a longer gap between frames is an outage, and no playing time
REMEMBERED = 30.0  # seconds of observations that a snapshot holds
LOGGED = ("position", "move", "undo", "hint", "won", "stuck")


class Session:
    """`commands.obey` changes it, and `presenter.present` shows it. Only `eye.observe` may run on another thread."""

    def __init__(
        self,
        referee: Referee,
        coach: Coach,
        archive: Archive | None = None,
        hint_times: Iterable[float] = (),
        settings: Settings | None = None,
    ) -> None:
        self.referee, self.coaching, self.eye = referee, Coaching(coach), Eye()
        self.settings = settings or Settings()
        self.listeners: list[Callable[[Event], None]] = []
        self.source: FrameSource | None = None
        self.illustrate: Callable[[np.ndarray, View], np.ndarray] | None = None  # draws a snapshot's overlay
        self.frame: Frame | None = None  # the latest
        self.outage: Banner | None = None  # why no frames come
        self.observations: deque[Observation] = deque()
        self.time = 0.0
        self.paused, self.speak = False, self.settings.speak
        self.corrections = 0  # that can be undone
        self.latest: Event | None = None  # what last happened on the table
        self.cue = Cue()
        self._archive = archive
        self._hint_times = sorted(hint_times)
        self._notice = ("", 0.0)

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
        game = self.referee.game
        if game and self.latest and not game.over and 0 < elapsed < LONGEST_TICK:
            game.seconds += elapsed
        self.take(self.referee.update(observation))
        while self._hint_times and self._hint_times[0] <= self.time:
            del self._hint_times[0]
            self.ask_for_hint()
        self.consult()

    def take(self, events: list[Event]) -> None:
        """What the referee has announced."""
        if not events:
            return
        self.coaching.table_changed(events[-1])
        for event in events:
            self.latest = event
            self._emit(event)
        self._save()
        self.consult()

    def ask_for_hint(self) -> None:
        self.coaching.ask_for_hint()
        self.consult()

    def consult(self) -> None:
        """Hear the coach, which may have finished thinking while no frame came."""
        if (game := self.referee.game) and self.latest:
            for event in self.coaching.consult(game, self.referee.warning, self.time):
                self._emit(event)

    def finish(self) -> None:
        game = self.referee.game if self.latest else None
        played_on = bool(game and game.played_on)
        self._emit(Event("end", self.time, game.position if game else None, extra={"played_on": played_on}))
        if game:
            self._save()

    def _emit(self, event: Event) -> None:
        if (game := self.referee.game) and event.kind in LOGGED:
            game.log.append(replace(event, time=game.seconds))
        threw_win = event.kind == "outlook" and self.coaching.threw_win and self.settings.outlook
        self._sound("lost" if threw_win else sound_of(event), speech_of(event))
        for listener in self.listeners:
            listener(event)

    def _sound(self, sound: Sound, speech: str) -> None:
        speech = speech if self.speak else ""
        if (sound or speech) and not self.settings.muted:
            self.cue = Cue(self.cue.number + 1, sound, speech)

    def _save(self) -> None:
        if self._archive and self.referee.game and (warning := self._archive.save(self.referee.game)):
            tell(warning)
            self.notify(warning)
