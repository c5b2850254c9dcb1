"""All that the narrator's words depend on."""

from dataclasses import dataclass

from ...referee.record.events import Event
from ...referee.record.game import Game
from ...referee.reporting.report import Report
from ...vision.observation import Observation
from ..coaching.coaching import Coaching
from ..store.settings import Settings
from ..view.view import Banner
from .camera_guide import CameraGuide


@dataclass(frozen=True)
class Circumstances:
    game: Game | None  # the one in play, if any
    is_gathering: bool  # the last game's cards still lie there
    is_laying_out: bool  # the player is being guided to lay out a given position
    is_paused: bool
    is_first_deal: bool  # no game has been followed yet in this sitting
    is_resumed: bool  # the game was saved in an earlier sitting, and has just been read again
    table_changes: int  # so far in this sitting; what was said of one table may be said again of the next
    idle_seconds: float  # since the table last changed, or anything was asked or said
    coaching: Coaching
    warning: Event | None
    report: Report
    observation: Observation
    has_looked: bool  # the referee has had a picture
    has_moved_on: bool  # the table is plainly not the game's position, and no warning explains that
    is_steady: bool  # the referee sees the whole table, as it believes it to be
    camera_guide: CameraGuide | None  # until the first move
    outage: Banner | None
    settings: Settings

    @property
    def cards_in_view(self) -> int:
        return int(self.observation.tracks.cards.confidence.round().sum())

    @property
    def asking(self) -> str:
        """The verb with which the player is told to ask for help."""
        return "wave" if self.settings.waves else "ask"
