"""Whether a game can still be won, and how that has changed."""

from collections.abc import Hashable

from ...engine.coach import Coach, Hint, Outlook
from ...engine.state import key_of
from ...referee.announcements import Event
from ...referee.record.game import Game
from .background_coach import BackgroundCoach


class Fate:
    def __init__(self, coach: Coach, game: Game) -> None:
        self.outlook: Outlook = "thinking"
        self.verdict: Outlook = "thinking"  # the last outlook that was known
        self.losses = 0  # how often the game has been found lost
        self.threw_win = False  # the latest move turned a winnable game into a lost one
        self.regained_win = False  # the latest take-back did the reverse
        self.way_back: Hint | None = None  # from a lost position to the last winnable one
        self.losing: set[Hashable] = set()  # the keys of the positions that a losing move led to
        self._coach, self._game = coach, game
        self._is_way_back_due = self._has_moved = False

    @property
    def is_searching(self) -> bool:
        return self.outlook == "thinking" or (isinstance(self._coach, BackgroundCoach) and self._coach.searching)

    @property
    def is_settled(self) -> bool:
        """Return whether the outlook is known and, in a lost game, whether there is a way back."""
        return self.outlook != "thinking" and not self._is_way_back_due

    @property
    def is_lost(self) -> bool:
        return self.outlook == "lost" and self.is_settled

    def table_changed(self, last: Event, is_new_position: bool) -> None:
        self.threw_win, self.regained_win, self._has_moved = False, False, last.kind in ("move", "stuck")
        if is_new_position or not last.foul:
            self.outlook = "thinking"

    def consult(self, time: float) -> list[Event]:
        """Return the `outlook` event, if the verdict has just become known."""
        events = self._hear_verdict(time) if self.outlook == "thinking" else []
        if self._is_way_back_due and self.outlook != "thinking":
            self._find_way_back()
        return events

    def _hear_verdict(self, time: float) -> list[Event]:
        self.outlook = self._coach.outlook(self._game.position, self._game.history[:-1])
        if self.outlook == "thinking":
            return []
        before, self.verdict, self.way_back = self.verdict, self.outlook, None
        self._is_way_back_due = self.outlook == "lost"
        self.threw_win = self.outlook == "lost" and before == "winnable" and self._has_moved
        self.regained_win = self.outlook == "winnable" and before == "lost"
        if self.outlook == "lost" and before != "lost":
            self.losses += 1
        return [Event("outlook", time, verdict=self.outlook)]

    def _find_way_back(self) -> None:
        """Find the move that lost the win too. If several were made behind one hand, it need not be the last."""
        was_searching, history = self.is_searching, self._game.history
        self.way_back = self._coach.hint(history[-1], history[:-1])
        if self.way_back:
            self.losing.add(key_of(history[-len(self.way_back.moves)]))
        self._is_way_back_due = not self.way_back and was_searching
