"""One sitting at the table: the referee, the coach and the saved game, kept in step."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from ...engine.coach import Coach, Hint, Outlook
from ...engine.moves import backwards
from ...referee.events import Event
from ...referee.referee import Referee
from ...vision.observation import Observation
from ..errors import tell
from ..store.games import Archive
from .background_coach import BackgroundCoach

NOTICE_SECONDS = 6.0
LONGEST_TICK = 2.0  # seconds; a longer gap between frames is an outage, and no playing time
LOGGED = ("position", "move", "undo", "hint", "won", "stuck")


class Session:
    def __init__(
        self, referee: Referee, coach: Coach, archive: Archive | None = None, hint_times: Iterable[float] = ()
    ) -> None:
        self.referee, self.coach, self._archive = referee, coach, archive
        self.listeners: list[Callable[[Event], None]] = []
        self.observation: Observation | None = None
        self.time = 0.0
        self.paused = False
        self.latest: Event | None = None  # what last happened on the table
        self.outlook: Outlook = "thinking"
        self.threw_win = False  # the latest move turned a winnable game into a lost one
        self.hint: Hint | None = None
        self.hint_presses = 0  # since the table last changed
        self._hint_times = sorted(hint_times)
        self._hint_owed = self._was_winnable = False
        self._notice = ("", 0.0)

    @property
    def notice(self) -> str:
        text, since = self._notice
        return text if self.time - since < NOTICE_SECONDS else ""

    @property
    def thinking(self) -> bool:
        return self.outlook == "thinking" or (isinstance(self.coach, BackgroundCoach) and self.coach.searching)

    def notify(self, text: str) -> None:
        self._notice = text, self.time

    def update(self, observation: Observation) -> None:
        elapsed, self.time = observation.time - self.time, observation.time
        self.observation = observation
        if self.paused:
            return
        game = self.referee.game
        if game and self.referee.belief and not game.position.won and elapsed < LONGEST_TICK:
            game.seconds += elapsed
        self.take(self.referee.update(observation))
        while self._hint_times and self._hint_times[0] <= self.time:
            del self._hint_times[0]
            self.ask_for_hint()
        self._consult()

    def take(self, events: list[Event]) -> None:
        """What the referee has announced."""
        if not events:
            return
        walking_back = self.hint is not None and self.hint.take_back and self.outlook == "lost"
        self.hint, self.hint_presses, self.threw_win = None, 0, False
        if not events[-1].foul:
            self.outlook = "thinking"
        for event in events:
            self.latest = event
            self._emit(event)
        self._save()
        self._consult()
        if walking_back and self.outlook == "lost" and not self.referee.warning:
            self._show_hint()

    def ask_for_hint(self) -> None:
        self.hint_presses += 1
        self._hint_owed = True
        self._consult()

    def finish(self) -> None:
        game = self.referee.game if self.latest else None
        self._emit(
            Event("end", self.time, game.position if game else None, extra={"played_on": bool(game and game.played_on)})
        )
        if game:
            self._save()

    def _consult(self) -> None:
        game = self.referee.game
        if not game or not self.latest:
            return
        if self.outlook == "thinking":
            self.outlook = self.coach.outlook(game.position, game.history[:-1])
            if self.outlook != "thinking":
                self.threw_win = self.outlook == "lost" and self.latest.kind in ("move", "stuck") and self._was_winnable
                self._was_winnable = self.outlook == "winnable"
                self._emit(Event("outlook", self.time, extra={"verdict": self.outlook}))
        if self._hint_owed and self._show_hint():
            assert self.hint
            self._hint_owed = False
            game.hints += self.hint_presses <= 1
            self._emit(Event("hint", self.time, move=self.hint.move, extra={"text": self.hint.text}))
        elif self._hint_owed and not self.thinking:
            self._hint_owed = False

    def _show_hint(self) -> bool:
        game, warning = self.referee.game, self.referee.warning
        assert game
        if warning and warning.move:
            back = backwards(warning.move)
            self.hint = Hint((back,), f"First put it back: {back.describe()}.", take_back=True)
        else:
            self.hint = self.hint or self.coach.hint(game.position, game.history[:-1])
        return self.hint is not None

    def _emit(self, event: Event) -> None:
        if (game := self.referee.game) and event.kind in LOGGED:
            game.log.append(replace(event, time=game.seconds))
        for listener in self.listeners:
            listener(event)

    def _save(self) -> None:
        if self._archive and self.referee.game and (warning := self._archive.save(self.referee.game)):
            tell(warning)
            self.notify(warning)
