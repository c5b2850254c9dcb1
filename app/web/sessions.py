"""The camera's session, and that of a video which plays in front of it.

Nothing here is safe for two threads. `SharedSession` makes every call on one thread, away from the event loop.
"""

import traceback
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TypeVar

from ...engine.rules import STANDARD, Rules
from ...referee.record.events import Event
from ...referee.referee import Referee
from ...vision.observation import Need, Observation
from ..coaching.background_coach import BackgroundCoach
from ..drawing.overlay import illustrate
from ..errors import UserError, tell
from ..session.commands import Command, Press, SetRules, obey
from ..session.loops import note_outage, tell_if_no_table
from ..session.presenter import present
from ..session.session import Session
from ..session.watching import Eye
from ..sources.frames import Frame, FrameSource
from ..sources.video_file import VideoFile
from ..store.games import Archive
from ..store.settings import Settings
from ..view.view import Banner, View

Result = TypeVar("Result")
CRASH_NOTICE = "freecell-cam has met a fault of its own. The game is kept. If it stands still, read the table anew."


@dataclass(frozen=True)
class Status:
    """All that other threads may know of the session that is shown."""

    view: View
    rules: Rules  # the player's own, which the demo does not follow
    eye: Eye
    need: Need
    paused: bool


class Sessions:
    def __init__(
        self, coach: BackgroundCoach, settings: Settings, rules: Rules | None, report: Callable[[Event], None]
    ) -> None:
        """With no `rules`, the saved ones hold, and an unfinished game goes on under its own."""
        self._coach, self._settings, self._report = coach, settings, report
        self.report_error: Exception | None = None  # why the events cannot be written
        # A camera's game is saved, and waits while a video plays in a session of its own.
        self._live = self._shown = self._new_session(rules, Archive(), reported=True)
        self.memory = self._live.eye.memory
        self._is_demo = self._video_ended = self._end_told = self._camera_used = False
        self._faults_told: set[str] = set()

    def status(self, outage: Banner | None = None) -> Status:
        """Hear the coach, and return how things stand. `outage` says why a browser's camera sends nothing."""
        session = self._shown
        if session.source:
            note_outage(session.source, session)
        else:
            session.note_outage(outage)
        session.consult()
        return Status(present(session), self._rules, session.eye, session.referee.need, session.paused)

    def obey(self, command: Command) -> None:
        """Carry out a command. Settings reach the camera's game too, while it waits behind a video."""
        sets_rules = isinstance(command, SetRules)
        if self._shown is not self._live and (sets_rules or command == Press("forget-deck")):
            obey(self._live, command)
        if not (sets_rules and self._is_demo):
            obey(self._shown, command)

    def with_shown(self, job: Callable[[Session], Result]) -> Result:
        return job(self._shown)

    def see(self, frame: Frame, observation: Observation) -> None:
        self._camera_used |= self._shown is self._live
        self._shown.show(frame)
        self._shown.update(observation)

    def show_live(self) -> None:
        """Go back to the camera's game, whose table is read anew from whichever camera comes next."""
        self._shown, self._is_demo, self._video_ended = self._live, False, False
        if self._live.frame:
            self._live.change_camera()
        self._live.use_source(None)
        self._live.note_outage(None)

    def show_source(self, source: FrameSource, is_demo: bool, reported: bool, hint_times: Iterable[float]) -> None:
        rules = STANDARD if is_demo else self._live.rules
        self.show_live()
        if isinstance(source, VideoFile):
            self._shown, self._is_demo = self._new_session(rules, None, reported, hint_times), is_demo
        self._shown.use_source(source)

    def end_video(self, video: VideoFile) -> None:
        self._video_ended = True
        tell_if_no_table(video, self._shown)
        self._finish(self._shown)

    def close(self) -> None:
        """Give the `end` event of each session that is owed one."""
        if self._shown is not self._live and not self._video_ended:
            self._finish(self._shown)
        if self._camera_used or not self._end_told:
            self._finish(self._live)

    def tell_of(self, error: Exception) -> None:
        """Show an error on the page, and print it once. One bad frame must not end the evening's game."""
        is_users = isinstance(error, UserError)
        self._shown.notify(str(error) if is_users else CRASH_NOTICE)
        place = "".join(traceback.format_tb(error.__traceback__)[-1:])
        if place not in self._faults_told:
            self._faults_told.add(place)
            if is_users:
                tell(error)
            else:
                traceback.print_exception(error)

    @property
    def _rules(self) -> Rules:
        return self._live.rules if self._is_demo else self._shown.rules

    def _new_session(
        self, rules: Rules | None, archive: Archive | None, reported: bool, hint_times: Iterable[float] = ()
    ) -> Session:
        game, rules = archive.unfinished(rules) if archive else None, rules or self._settings.rules
        referee = Referee(game.position.rules if game else rules, game)
        session = Session(referee, self._coach, archive, hint_times, self._settings, rules)
        session.illustrate = illustrate
        if reported:
            session.listeners.append(self._write)
        return session

    def _write(self, event: Event) -> None:
        try:
            self._report(event)
        except (UserError, OSError) as error:
            self.report_error = error

    def _finish(self, session: Session) -> None:
        self._end_told |= bool(session.listeners)
        session.finish()
        session.listeners.clear()  # a hint may still be asked for, but nothing is reported after the end
