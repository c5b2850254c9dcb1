"""What the coach has said of the present position, and what the player has asked of it."""

from ...engine.coach import Coach, Hint, Outlook, worded_hint
from ...engine.moves import backwards
from ...engine.position import Position
from ...referee.events import Event
from ...referee.game import Game
from .background_coach import BackgroundCoach


class Coaching:
    def __init__(self, coach: Coach) -> None:
        self.coach = coach
        self.outlook: Outlook = "thinking"
        self.threw_win = False  # the latest move turned a winnable game into a lost one
        self.hint: Hint | None = None
        self.presses = 0  # of the hint key, since the table last changed
        self._hinted: Position | None = None  # the position whose places the hint names
        self._owed = False  # a press has had no answer yet
        self._walking_back = False
        self._was_winnable = self._moved = False

    @property
    def thinking(self) -> bool:
        return self.outlook == "thinking" or (isinstance(self.coach, BackgroundCoach) and self.coach.searching)

    def ask_for_hint(self) -> None:
        self.presses += 1
        self._owed = True

    def table_changed(self, last: Event) -> None:
        self._walking_back = bool(self.hint and self.hint.take_back and self.outlook == "lost" and not last.foul)
        self.hint, self.presses, self.threw_win = None, 0, False
        self._moved = last.kind in ("move", "stuck")
        if not last.foul:
            self.outlook = "thinking"

    def consult(self, game: Game, warning: Event | None, time: float) -> list[Event]:
        """Whatever the coach now knows that has not been announced. It costs nothing when there is nothing."""
        events = []
        if self.outlook == "thinking":
            self.outlook = self.coach.outlook(game.position, game.history[:-1])
            if self.outlook != "thinking":
                self.threw_win = self.outlook == "lost" and self._moved and self._was_winnable
                self._was_winnable = self.outlook == "winnable"
                events.append(Event("outlook", time, extra={"verdict": self.outlook}))
        if self.hint and self._hinted != game.position:  # tidying has changed the places, and gave no event
            self._find_hint(game, warning)
        if self._walking_back and self.outlook != "thinking":
            self._walking_back = False
            if self.outlook == "lost":
                self._find_hint(game, warning)
        if self._owed:
            if not self.hint:
                self._find_hint(game, warning)
            self._owed = not self.hint and self.thinking
            if self.hint:
                game.hints += self.presses <= 1
                events.append(Event("hint", time, move=self.hint.move, extra={"text": self.hint.text}))
        return events

    def _find_hint(self, game: Game, warning: Event | None) -> None:
        self._hinted = game.position
        if warning and warning.move:
            back = backwards(warning.move)
            self.hint = worded_hint((back,), "First put it back", f"{back.describe()}.", take_back=True)
        else:
            self.hint = self.coach.hint(game.position, game.history[:-1])
