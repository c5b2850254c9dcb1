"""The one game that all screens share, and the one camera that feeds it.

This file runs on the event loop, which only passes things on. Frames are decoded and read on other threads, and
the sessions are kept on one of their own, so a slow frame or a long search holds up no screen.
"""

import asyncio
import secrets
from collections.abc import Awaitable, Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from time import monotonic
from typing import Any, Literal, TypeVar

import msgspec
from aiohttp import web

from ...engine.rules import Rules
from ...referee.announcements import Event
from ...vision.observation import Observation
from ...vision.reader.memory import DeckMemory
from ..coaching.background_coach import BackgroundCoach
from ..session.commands import Command, Press, asks_for_a_game
from ..session.session import Session
from ..sources.frames import Frame, FrameSource
from ..sources.video_file import VideoFile
from ..store import files
from ..store.settings import Settings
from .pacing import Pace
from .pictures import Picture, decode_frame
from .remote_camera import RemoteCamera
from .screens import Screens
from .sessions import Sessions, Status
from .speakers import Ability, Speakers
from .state import Feed, Network, PageState

Result = TypeVar("Result")
# All in seconds.
AUDIENCE_PATIENCE = 20.0  # for which a video waits for the first page to open
SOLVER_PATIENCE = 4.0  # before the wait is mentioned, since a solver that was compiled earlier loads sooner
SOLVER_NOTICE = "The solver is still being prepared, so the first hint may take a moment."


class SharedSession:
    def __init__(
        self, coach: BackgroundCoach, settings: Settings, rules: Rules | None, report: Callable[[Event], None]
    ) -> None:
        self.coach, self.screens, self.feed, self.network = coach, Screens(), Feed(), Network()
        self.source_name, self.quitting = "", False
        self._speakers = Speakers()
        self._sessions = Sessions(coach, settings, rules, report)
        self._status = self._sessions.status()
        self._solver_loaded = coach.submit(lambda: None)  # the coach takes no job until it has loaded the solver
        self._began, self._run = monotonic(), secrets.token_hex(4)
        self._camera: RemoteCamera | None = None
        self._referee = ThreadPoolExecutor(1, "referee")
        self._reading: asyncio.Task[Any] | None = None
        self._playing: asyncio.Task[None] | None = None
        self._turn = 0  # counts the changes of feed
        self._has_run = False
        self._publish(self.feed)

    @property
    def rules(self) -> Rules:
        """The player's own rules, which the demo does not follow."""
        return self._status.rules

    @property
    def memory(self) -> DeckMemory:
        return self._sessions.memory

    async def tick(self) -> None:
        """Keep up with the coach and the clock while no frame comes. Raise if the events cannot be written."""
        self._has_run = True
        await self._ask()
        if self._sessions.report_error:
            raise self._sessions.report_error

    async def obey(self, command: Command) -> None:
        """A new game is played with the player's own cards, so asking for one leaves a video."""
        is_refused = isinstance(command, Press) and command.action not in self._status.view.offered
        leaves_video = self._status.is_video and asks_for_a_game(command) and not is_refused
        if leaves_video:
            self._change_feed(Feed())
        await self._ask(partial(self._sessions.leave_video_for if leaves_video else self._sessions.obey, command))

    async def note_ability(self, screen: str, ability: Ability) -> None:
        """Note what a screen can give the ear."""
        self._speakers.note(screen, ability)
        await self._ask()

    async def with_session(self, game_name: str, job: Callable[[Session], Result]) -> Result:
        """Return what a job makes of the session that has this game, if any has. It runs on the sessions' thread."""
        return await self._on_thread(lambda: job(self._sessions.session_of(game_name)))

    async def take_camera(self, camera: RemoteCamera, resumes: str) -> None:
        """Take frames from a page. One that was reloaded `resumes` its old name, and the table is not read anew."""
        goes_on = self._camera and self._camera.screen == resumes
        if not goes_on:
            self._change_feed(Feed())
        self._camera = camera
        await self._ask(None if goes_on else self._sessions.show_live)

    def camera_of(self, screen: str) -> RemoteCamera:
        if not self._camera or self._camera.screen != screen:
            raise web.HTTPConflict(text="Another camera has taken over.")
        return self._camera

    async def stop(self) -> None:
        self._change_feed(Feed())
        await self._ask(self._sessions.show_live)

    async def drop_phones(self, device: str | None = None) -> None:
        """End every phone's stream of states, and the filming of that device or, with none named, of any phone."""
        self.screens.drop_phones()
        if self._camera and self._camera.is_phone and device in (None, self._camera.device):
            await self.stop()

    async def play(
        self,
        source: FrameSource,
        kind: Literal["source", "demo"],
        reported: bool = True,
        hint_times: Iterable[float] = (),
    ) -> None:
        """Take frames from a source of this computer's. It is closed when it ends or another takes its place."""
        self._change_feed(Feed(kind))
        shown = self._ask(partial(self._sessions.show_source, source, kind == "demo", reported, hint_times))
        self._playing = asyncio.create_task(self._pump(source, self._turn, self._playing))
        await shown

    async def receive(self, screen: str, jpeg: bytes, quality: float) -> Pace:
        """Return the next frame's pace once this one has been judged. The page waits for that, so none ever queues."""
        camera = self.camera_of(screen)
        if self._is_reading:
            raise web.HTTPTooManyRequests(text="The last frame is still being read.")
        camera.note_frame()
        self._reading = asyncio.create_task(self._read(jpeg, monotonic() - self._began, self._turn))
        # It raises only to refuse the frame, which is of no interest if the page has gone.
        self._reading.add_done_callback(lambda done: done.cancelled() or done.exception())
        observation = await asyncio.shield(self._reading)  # A page that goes away must not leave a reading behind.
        return camera.pacer.after(observation, self._status.need, quality, len(jpeg))

    async def close(self) -> None:
        self._turn += 1
        self.screens.someone_came.set()
        await asyncio.gather(*filter(None, (self._playing, self._reading)), return_exceptions=True)
        self._referee.shutdown()
        self._speakers.close()
        if self._has_run:  # otherwise the server could not start, and there is no end to report
            self._sessions.close()

    def _on_thread(self, job: Callable[[], Result]) -> Awaitable[Result]:
        return asyncio.wrap_future(self._referee.submit(job))

    def _ask(self, job: Callable[[], None] | None = None) -> Awaitable[object]:
        """Queue a job for the sessions' thread, and publish the state that it leaves. Cancelling does not stop it."""
        outage = None
        if camera := self._camera:
            if self._is_reading:
                camera.keep_alive()
            outage = camera.outage(self.screens.is_listening(camera.screen))
            self.feed = Feed("phone" if camera.is_phone else "browser", camera.screen, bool(outage))
        feed = self.feed  # it may change again before the job is done, and must be shown with its own view

        def work() -> Status | None:
            try:
                if job:
                    job()
                return self._sessions.status(outage)
            except Exception as error:
                self._sessions.tell_of(error)
                return None

        def publish(done: asyncio.Future[Status | None]) -> None:
            if not done.cancelled() and (status := done.result()):
                self._status = status
                self._publish(feed)

        future = asyncio.get_running_loop().run_in_executor(self._referee, work)
        future.add_done_callback(publish)
        return asyncio.shield(future)

    def _publish(self, feed: Feed) -> None:
        is_compiling = not self._solver_loaded.done() and monotonic() - self._began > SOLVER_PATIENCE
        view = self._status.view
        if is_compiling and view.phase == "playing" and not view.notice:
            view = replace(view, notice=SOLVER_NOTICE)
        # This is done with no screen open too, since the computer then gives the sounds itself.
        state = PageState(
            view=view,
            feed=feed,
            source=self.source_name,
            rules=self.rules,
            would_give_up=self._status.would_give_up,
            network=self.network,
            sound=self._speakers.choose(view, self.screens.is_listening, feed.screen),
            file_notices=files.notices(),
            solver_notice=SOLVER_NOTICE if is_compiling else "",
            run=self._run,
            quitting=self.quitting,
        )
        self.screens.publish(msgspec.json.encode(state))

    def _change_feed(self, feed: Feed) -> None:
        self._turn += 1
        self.feed, self._camera = feed, None
        self.screens.show(None)

    async def _pump(self, source: FrameSource, turn: int, before: asyncio.Task[None] | None) -> None:
        """Pass a source's frames on, until it ends or the feed changes."""
        try:
            with closing(source):
                if before:
                    await asyncio.wait([before])
                await self._ask()  # from here on, the status is that of this source's session
                await self._pass_frames_on(source, turn)
        except Exception as error:
            await self._ask(partial(self._sessions.tell_of, error))
        if turn == self._turn:
            await self._ask(self._sessions.collect)
        if turn == self._turn:
            self.feed = Feed(self.feed.kind, ended=True)
            await self._ask(partial(self._sessions.end_video, source) if isinstance(source, VideoFile) else None)

    async def _pass_frames_on(self, source: FrameSource, turn: int) -> None:
        if isinstance(source, VideoFile):
            with suppress(TimeoutError):
                await asyncio.wait_for(self.screens.someone_came.wait(), AUDIENCE_PATIENCE)
        while turn == self._turn and not source.ended:
            await self._ask(partial(self._step, turn, asyncio.get_running_loop()))

    def _step(self, turn: int, loop: asyncio.AbstractEventLoop) -> None:
        """This runs on the sessions' thread."""
        if frame := self._sessions.step(monotonic() - self._began):
            loop.call_soon_threadsafe(lambda: self.screens.show(frame.pixels) if turn == self._turn else None)

    @property
    def _is_reading(self) -> bool:
        return bool(self._reading and not self._reading.done())

    async def _read(self, jpeg: bytes, time: float, turn: int) -> Observation:
        frame, observation = Frame(await asyncio.to_thread(decode_frame, jpeg), time), Observation(time)
        if turn == self._turn:
            reading = await self._on_thread(partial(self._sessions.offer, frame))
            with suppress(Exception):  # Collecting the reading tells of its error.
                observation = await asyncio.wrap_future(reading)
            if turn == self._turn:
                self.screens.show(frame.pixels, Picture(jpeg, frame.pixels.shape[1]))
            await self._ask(self._sessions.collect)
        return observation
