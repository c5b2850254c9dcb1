"""The whole state of a session, and what follows from it."""

from dataclasses import dataclass, field, fields, replace

from ...engine.rules import Rules
from ...referee.record.entry import Entry
from ...referee.record.game import Game
from ...referee.referee import RefereeState
from ..preferences import Level, Preferences, Switches, includes
from ..store.settings import Settings
from ..store.wishes import Wish
from .camera_guide import CameraGuide
from .feed import Feed
from .phases import Dealing, Gathering, Phase, Playing
from .table import Table


@dataclass
class State:
    settings: Settings
    rules: Rules  # of the next deal
    wish: Wish
    table: Table
    phase: Phase = field(default_factory=Dealing)
    feed: Feed = field(default_factory=Feed)
    time: float = 0.0  # of the latest observation
    changes: int = 0  # of the table, so far; what was said of one table may be said again of the next
    shows_winning_moves: bool = False

    @property
    def playing(self) -> Playing | None:
        return self.phase if isinstance(self.phase, Playing) else None

    @property
    def game(self) -> Game | None:
        """Return the game that is being played or, between games, the last one."""
        if isinstance(self.phase, Playing):
            return self.phase.game
        return self.phase.last.game if self.phase.last else None

    @property
    def warning(self) -> Entry | None:
        return self.table.referee.warning if self.playing else None

    @property
    def is_paused(self) -> bool:
        return bool(self.playing and self.playing.is_paused)

    @property
    def is_steady(self) -> bool:
        """Return whether the referee sees the whole table, as it believes it to be."""
        return self.table.referee.state == RefereeState.STEADY and not (self.is_paused or self.feed.outage)

    @property
    def has_moved_on(self) -> bool:
        """Return whether the table has plainly left the game's position, in a way that no warning explains."""
        is_watched = bool(self.playing) and not (self.is_paused or self.feed.has_ended)
        return is_watched and not self.warning and (self.table.referee.has_moved_on or self.table.report.cleared)

    @property
    def camera_guide(self) -> CameraGuide | None:
        """Return the guide, while the camera may still be moved."""
        return None if self.feed.has_ended or isinstance(self.phase, Gathering) else self.feed.guide

    @property
    def level(self) -> Level:
        return "coach" if self.wish.first_game else self.settings.level

    @property
    def switches(self) -> Switches:
        kept = {each.name: getattr(self.settings, each.name) for each in fields(Preferences)}
        return replace(
            Switches(**kept), level=self.level, paused=self.is_paused, winning_moves=self.shows_winning_moves
        )

    def gives(self, level: Level) -> bool:
        """Return whether the player wants the help of that level."""
        return includes(self.level, level)
