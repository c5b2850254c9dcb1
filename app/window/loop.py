"""The two ways to drive a session: through a video as fast as possible, or live."""

from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import replace
from time import sleep

import numpy as np
from tqdm import tqdm

from ...vision.observation import Observation
from ...vision.video.watcher import Watcher
from ..awake import screen_awake
from ..drawing import recorder as recording
from ..drawing.overlay import draw_view
from ..errors import tell
from ..session.presenter import present
from ..session.session import Session
from ..session.view import Banner
from ..sources.frames import Frame
from ..sources.opening import Source
from ..sources.video_file import VideoFile
from ..store.settings import Settings
from .controls import Controls
from .sound import Sound
from .window import Window

PATIENCE = 0.05  # seconds to wait for a frame before the window is served anyway
NO_PICTURE = (1080, 1920)


def run_offline(video: VideoFile, session: Session, recorder: recording.Recorder | None = None) -> None:
    watcher = Watcher()
    for frame in tqdm(video, total=video.length, unit="frame", leave=False, disable=None):
        session.update(watcher.observe(frame.pixels, frame.time, session.referee.need))
        if recorder:
            _record(recorder, session, frame)


def run_live(
    source: Source,
    session: Session,
    recorder: recording.Recorder | None,
    settings: Settings | None,
    speak: bool,
) -> None:
    """With a window unless `settings` is None. Frames are read on a thread, so the picture never waits for it."""
    watcher = Watcher()
    reading: Future[Observation] | None = None
    shown: Frame | None = None
    trouble = ""
    with ExitStack() as stack:
        reader = stack.enter_context(ThreadPoolExecutor(1, "reader"))
        display = _Display(stack, session, source, settings, speak) if settings else None
        while not source.ended and not (display and display.done):
            frame = None
            if session.paused and isinstance(source, VideoFile):
                sleep(PATIENCE)
            else:
                frame = source.newest(PATIENCE)
            if reading and reading.done():
                session.update(reading.result())
                reading = None
            if frame:
                shown = frame
                reading = reading or reader.submit(watcher.observe, frame.pixels, frame.time, session.referee.need)
                if recorder:
                    _record(recorder, session, frame)
            if source.trouble != trouble and (trouble := source.trouble):
                tell(trouble)
            if display:
                display.serve(shown.pixels if shown else None, trouble)
        if reading:
            session.update(reading.result())


def _record(recorder: recording.Recorder, session: Session, frame: Frame) -> None:
    recorder.write(draw_view(frame.pixels, present(session, frame.pixels.shape), recording.SIZE).pixels, frame.time)


class _Display:
    def __init__(self, stack: ExitStack, session: Session, source: Source, settings: Settings, speak: bool) -> None:
        stack.enter_context(screen_awake())
        self._window = stack.enter_context(closing(Window()))
        self._controls = Controls(session, source, self._window, stack.enter_context(closing(Sound())), settings, speak)
        self._session, self._settings = session, settings
        session.listeners.append(self._controls.announce)

    @property
    def done(self) -> bool:
        return self._controls.quit or self._window.closed

    def serve(self, pixels: np.ndarray | None, trouble: str) -> None:
        view = present(self._session, NO_PICTURE if pixels is None else pixels.shape, self._settings.outlook)
        if trouble:
            view = replace(view, banner=Banner("unsure", trouble, "The game is kept."))
        screen = draw_view(pixels, self._controls.dress(view), self._window.size)
        key = self._window.show(screen.pixels)
        while self._window.clicks:
            click = np.array(self._window.clicks.pop(0), float)
            if screen.plane:
                self._controls.click(screen.plane.from_pixels(click))
        if key:
            self._controls.press(key, pixels, screen)
