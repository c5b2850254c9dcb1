"""The camera's session, and that of a video which plays in front of it.

Nothing here is safe for two threads. `SharedSession` makes every call on one thread, away from the event loop.
"""

import traceback
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from dataclasses import dataclass

from ...engine.rules import STANDARD, Rules
from ...referee.announcements import Event
from ...vision.observation import Need, Observation
from ..coaching.background_coach import BackgroundCoach
from ..drawing.overlay import illustrate
from ..errors import UserError, tell
from ..session.actions import same_deal
from ..session.commands import Command, LayOut, Press, SetRules, obey
from ..session.loops import LiveLoop, tell_if_no_table
from ..session.presenter import present
from ..session.session import Session
from ..sources.frames import Frame, FrameSource
from ..sources.video_file import VideoFile
from ..store.games import Archive
from ..store.settings import Settings
from ..view.view import Banner, View

CRASH_NOTICE = "freecell-cam has met a fault of its own. The game is kept. If it stands still, read the table anew."


@dataclass(frozen=True)
class Status:
    """All that other threads may know of the session that is shown."""

    view: View
    rules: Rules  # the player's own, which the demo does not follow
    need: Need
    is_video: bool
    would_give_up: bool  # A new game would end the camera's game, in which moves have been made.


class Sessions:
    def __init__(
        self, coach: BackgroundCoach, settings: Settings, rules: Rules | None, report: Callable[[Event], None]
    ) -> None:
        """With no `rules`, the saved ones hold, and an unfinished game goes on under its own."""
        self._coach, self._settings, self._report = coach, settings, report
        self.report_error: Exception | None = None  # why the events cannot be written
        # A camera's game is saved, and waits while a video plays in a session of its own.
        self._live = self._shown = self._new_session(rules, Archive(), reported=True)
        self.memory, self._loop = self._live.eye.memory, LiveLoop()
        self._is_demo = self._video_ended = self._end_told = self._camera_used = False
        self._faults_told: set[str] = set()

    def status(self, outage: Banner | None = None) -> Status:
        """Hear the coach, and return how things stand. `outage` says why a browser's camera sends nothing."""
        session = self._shown
        if not session.state.feed.source:
            session.state.feed.outage = outage
        session.poll()
        rules = (self._live if self._is_demo else session).state.rules
        playing = self._live.state.playing
        would_give_up = bool(playing and playing.game.move_count and not playing.game.is_decided)
        return Status(present(session), rules, session.need, session is not self._live, would_give_up)

    def obey(self, command: Command) -> None:
        """Carry out a command. Settings reach the camera's game too, while it waits behind a video."""
        sets_rules = isinstance(command, SetRules)
        if self._shown is not self._live and (sets_rules or command == Press("forget-deck")):
            obey(self._live, command)
        if not (sets_rules and self._is_demo):
            obey(self._shown, command)

    def leave_video_for(self, command: Command) -> None:
        """Go back to the camera's session, and ask it for a game. "The same deal" is the video's."""
        if command == Press("deal-again") and (deal := same_deal(self._shown.state)):
            command = LayOut(str(deal.position), self._live.state.rules, deal.number)
        self.show_live()
        obey(self._live, command)

    def session_of(self, game_name: str) -> Session:
        """Return the video's session if that is its game, and else the camera's."""
        game = self._shown.state.game
        return self._shown if game and game.name == game_name else self._live

    def step(self, time: float) -> Frame | None:
        """Take a turn with this computer's source. The camera's session outlasts its cameras, so it goes by `time`."""
        self._camera_used |= self._shown is self._live
        return self._loop.step(self._shown, time if self._shown is self._live else None)

    def offer(self, frame: Frame) -> Future[Observation]:
        """Begin to read a frame that a page has sent."""
        self._camera_used = True
        return self._loop.offer(self._shown, frame)

    def collect(self) -> None:
        self._loop.collect(self._shown, wait=True)

    def show_live(self, source: FrameSource | None = None) -> None:
        """Go back to the camera's game, whose table is read anew from whichever camera comes next."""
        self._shown, self._is_demo, self._video_ended = self._live, False, False
        self._live.change_camera(source)

    def show_source(self, source: FrameSource, is_demo: bool, reported: bool, hint_times: Iterable[float]) -> None:
        is_video = isinstance(source, VideoFile)
        self.show_live(None if is_video else source)
        if is_video:
            self._shown = self._new_session(STANDARD if is_demo else self._live.state.rules, None, reported, hint_times)
            self._shown.change_camera(source)
            self._is_demo = is_demo

    def end_video(self, video: VideoFile) -> None:
        self._video_ended = True
        tell_if_no_table(video, self._shown)
        self._finish(self._shown)

    def close(self) -> None:
        """Give the `end` event of each session that is owed one."""
        self._loop.close()
        if self._shown is not self._live and not self._video_ended:
            self._finish(self._shown)
        if self._camera_used or not self._end_told:
            self._finish(self._live)

    def tell_of(self, error: Exception) -> None:
        """Show an error on the page, and print it once. One bad frame must not end the evening's game."""
        is_users = isinstance(error, UserError)
        self._shown.narrator.show_reply(str(error) if is_users else CRASH_NOTICE)
        place = "".join(traceback.format_tb(error.__traceback__)[-1:])
        if place not in self._faults_told:
            self._faults_told.add(place)
            if is_users:
                tell(error)
            else:
                traceback.print_exception(error)

    def _new_session(
        self, rules: Rules | None, archive: Archive | None, reported: bool, hint_times: Iterable[float] = ()
    ) -> Session:
        session = Session(self._coach, rules, self._settings, archive, hint_times=hint_times)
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
