"""The one game that all screens share, and the one camera that feeds it.

All of this runs on the event loop. Only decoding and reading a frame go to another thread.
"""

import asyncio
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass
from time import monotonic
from typing import Literal

import msgspec
import numpy as np
from aiohttp import web

from ...engine.rules import STANDARD, Rules
from ...referee.record.events import Event
from ...referee.referee import Referee
from ...vision.observation import Need, Observation
from ...vision.reader.memory import DeckMemory
from ..drawing.overlay import illustrate
from ..errors import UserError
from ..session.background_coach import BackgroundCoach
from ..session.commands import Command, Press, SetRules, obey
from ..session.cues import TUNES
from ..session.loops import next_frame, note_outage, tell_if_no_table
from ..session.presenter import present
from ..session.session import Session
from ..session.view import View
from ..sources.frames import Frame, FrameSource
from ..sources.video_file import VideoFile
from ..store.games import Archive
from ..store.settings import Settings
from .pictures import Picture, decode_frame
from .remote_camera import RemoteCamera
from .screens import Screens

# All in seconds.
TICK = 0.25  # between looks at the coach and the clock while no frame comes
AUDIENCE_PATIENCE = 20.0  # for which a video waits for the first page to open


@dataclass(frozen=True)
class Feed:
    """Where the pictures come from."""

    kind: Literal["none", "browser", "phone", "source", "demo"] = "none"
    screen: str = ""  # of a browser or a phone
    lost: bool = False
    ended: bool = False  # of a video


@dataclass(frozen=True)
class State:
    """What each screen is sent."""

    view: View
    feed: Feed
    source: str  # the name of the camera, video or stream that the command named, if any
    rules: Rules
    phones_welcome: bool
    speaker: str  # the one screen that gives sounds and speech; all do if it is empty
    tunes: dict[str, list[tuple[int, float, float]]]


class SharedSession:
    def __init__(
        self, coach: BackgroundCoach, settings: Settings, rules: Rules, report: Callable[[Event], None]
    ) -> None:
        self.coach, self.screens, self.feed = coach, Screens(), Feed()
        self.source_name, self.phones_welcome = "", False
        self.last_used = ""  # the screen. It has been tapped, so its browser lets it sound
        self._settings, self._report = settings, report
        archive = Archive()
        # A camera's game is saved, and waits while a video plays in a session of its own.
        self._live = self.session = self._new_session(rules, archive, reported=True)
        self._began = monotonic()
        self._camera: RemoteCamera | None = None
        self._open = self._end_told = self._camera_used = False
        self._reader = ThreadPoolExecutor(1, "reader")
        self._reading: asyncio.Task[None] | None = None
        self._playing: asyncio.Task[None] | None = None
        self._fault: Exception | None = None
        self._turn = 0  # counts the changes of feed

    @property
    def rules(self) -> Rules:
        """The player's own, which the demo does not follow."""
        return self._live.rules if self.feed.kind == "demo" else self.session.rules

    @property
    def memory(self) -> DeckMemory:
        return self._live.eye.memory

    def obey(self, command: Command) -> None:
        """Settings reach the camera's game too, while it waits behind a video."""
        sets_rules = isinstance(command, SetRules)
        if self.session is not self._live and (sets_rules or command == Press("forget-deck")):
            obey(self._live, command)
        if not (sets_rules and self.feed.kind == "demo"):
            obey(self.session, command)
        self.publish()

    def state(self) -> bytes:
        view, speaker = present(self.session), self.last_used if self.last_used in self.screens else ""
        state = State(view, self.feed, self.source_name, self.rules, self.phones_welcome, speaker, TUNES)
        return msgspec.json.encode(state)

    def publish(self) -> None:
        if len(self.screens):
            self.screens.publish(self.state())

    async def run(self, stop_if_asked: Callable[[], None]) -> None:
        """Until that raises, or the events cannot be written."""
        self._open = True
        while True:
            stop_if_asked()
            if self._fault:
                raise self._fault
            self._check_on_camera()
            self.session.consult()
            self.publish()
            await asyncio.sleep(TICK)

    def take_camera(self, screen: str, is_phone: bool, resumes: str) -> None:
        """A reloaded page `resumes` under a new name, and the table need not be read anew for it."""
        if not (self._camera and self._camera.screen == resumes):
            self._switch(self._live)
        self._camera = RemoteCamera(screen, is_phone)
        self._check_on_camera()
        self.publish()

    def camera_of(self, screen: str) -> RemoteCamera:
        if not self._camera or self._camera.screen != screen:
            raise web.HTTPConflict(text="Another camera has taken over.")
        return self._camera

    def stop(self) -> None:
        self._switch(self._live)
        self.publish()

    def shut_phones_out(self) -> None:
        self.phones_welcome = False
        self.screens.drop_phones()
        if self.feed.kind == "phone":
            self.stop()

    def play(
        self,
        source: FrameSource,
        kind: Literal["source", "demo"],
        reported: bool = True,
        hint_times: Iterable[float] = (),
    ) -> None:
        """The source is closed when it ends or another takes its place."""
        session = self._live
        if isinstance(source, VideoFile):
            session = self._new_session(STANDARD if kind == "demo" else session.rules, None, reported, hint_times)
        self._switch(session)
        self.feed, session.source = Feed(kind), source
        self._playing = asyncio.create_task(self._pump(source, session, self._turn, self._playing))
        self.publish()

    async def receive(self, screen: str, jpeg: bytes) -> None:
        """Returns when the frame has been judged. The page sends the next one then, so none ever queues."""
        camera = self.camera_of(screen)
        if self._is_reading:
            raise web.HTTPTooManyRequests(text="The last frame is still being read.")
        camera.note_frame()
        self._reading = asyncio.create_task(self._read(self._live, jpeg, monotonic() - self._began))
        await asyncio.shield(self._reading)  # a page that goes away must not leave the session half updated

    async def close(self) -> None:
        self._turn += 1
        self.screens.someone_came.set()
        await asyncio.gather(*filter(None, (self._playing, self._reading)), return_exceptions=True)
        self._reader.shutdown()
        if not self._open:  # the server could not start, so there is no end to report
            return
        if self.session is not self._live and not self.feed.ended:
            self._finish(self.session)
        if self._camera_used or not self._end_told:
            self._finish(self._live)

    def _new_session(
        self, rules: Rules, archive: Archive | None, reported: bool, hint_times: Iterable[float] = ()
    ) -> Session:
        referee = Referee(rules, archive.unfinished(rules) if archive else None)
        session = Session(referee, self.coach, archive, hint_times, self._settings, rules)
        session.illustrate = illustrate
        if reported:
            session.listeners.append(self._tell)
        return session

    def _tell(self, event: Event) -> None:
        try:
            self._report(event)
        except (UserError, OSError) as fault:
            self._fault = fault

    def _switch(self, session: Session) -> None:
        self._turn += 1
        self.feed, self.session, self._camera = Feed(), session, None
        self.screens.show(None)
        if self._live.frame:
            self._live.change_camera()
        self._live.source = self._live.outage = None

    def _finish(self, session: Session) -> None:
        self._end_told |= bool(session.listeners)
        session.finish()
        session.listeners.clear()  # a hint may still be asked for, but nothing is reported after the end

    @property
    def _is_reading(self) -> bool:
        return bool(self._reading and not self._reading.done())

    def _check_on_camera(self) -> None:
        if camera := self._camera:
            if self._is_reading:
                camera.keep_alive()
            self._live.outage = camera.outage(camera.screen in self.screens)
            self.feed = Feed("phone" if camera.is_phone else "browser", camera.screen, bool(self._live.outage))

    async def _pump(self, source: FrameSource, session: Session, turn: int, before: asyncio.Task[None] | None) -> None:
        with closing(source):
            if before:
                await asyncio.wait([before])
            if isinstance(source, VideoFile):
                with suppress(TimeoutError):
                    await asyncio.wait_for(self.screens.someone_came.wait(), AUDIENCE_PATIENCE)
            while turn == self._turn and not source.ended:
                frame = await asyncio.to_thread(next_frame, source, session.paused)
                if turn != self._turn:
                    return
                note_outage(source, session)
                if frame:
                    self._take_in(session, frame)
            if self._reading:
                await asyncio.wait([self._reading])
            if turn == self._turn and isinstance(source, VideoFile):
                self.feed = Feed(self.feed.kind, ended=True)
                tell_if_no_table(source, session)
                self._finish(session)

    def _take_in(self, session: Session, frame: Frame) -> None:
        self.screens.show(frame.pixels)
        if not self._is_reading:
            # The live session outlasts its cameras, so it keeps one clock of its own.
            time = monotonic() - self._began if session is self._live else frame.time
            self._reading = asyncio.create_task(self._read(session, frame.pixels, time))

    async def _read(self, session: Session, picture: bytes | np.ndarray, time: float) -> None:
        def observe(need: Need) -> tuple[Frame, Observation]:
            frame = Frame(decode_frame(picture) if isinstance(picture, bytes) else picture, time)
            return frame, session.eye.observe(frame, need)

        turn, loop = self._turn, asyncio.get_running_loop()
        frame, observation = await loop.run_in_executor(self._reader, observe, session.referee.need)
        if turn != self._turn:
            return
        if isinstance(picture, bytes):
            self.screens.show(frame.pixels, Picture(picture, frame.pixels.shape[1]))
            self._check_on_camera()
        self._camera_used |= session is self._live
        session.frame = frame
        session.update(observation)
        self.publish()
