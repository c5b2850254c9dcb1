"""The two ways to feed a session: through a video as fast as possible, or live."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from time import sleep

from tqdm import tqdm

from ...vision.observation import Observation
from ..errors import tell
from ..sources.frames import Frame, FrameSource
from ..sources.video_file import VideoFile
from ..state.feed import Feed
from ..view.view import Banner
from .session import Session

FRAME_WAIT = 0.05  # seconds to wait for a frame before the front end has its turn anyway


def run_offline(video: VideoFile, session: Session, each: Callable[[Frame], None] | None = None) -> None:
    """`each` is called after every frame."""
    for frame in tqdm(video, total=video.length, unit="frame", leave=False, disable=None):
        session.see(frame)
        if each:
            each(frame)


class LiveLoop:
    """The window and the page both feed their sessions through this.

    Frames are read on a thread, one at a time. Those that come meanwhile are only shown, so the picture never waits.
    """

    def __init__(self) -> None:
        self._reader = ThreadPoolExecutor(1, "reader")
        self._reading: tuple[Feed, Future[Observation]] | None = None

    def step(self, session: Session, time: float | None = None) -> Frame | None:
        """Take one turn with the session's source, and return the new frame if one has come.

        `time` takes the place of the frame's own, for a session that outlasts its cameras.
        """
        source = session.state.feed.source
        assert source
        frame = _next_frame(session, source, FRAME_WAIT)
        if self.collect(session, wait=source.ended):
            frame = _next_frame(session, source, 0) or frame  # The update may have outlasted the frame.
        if frame:
            self.offer(session, frame if time is None else replace(frame, time=time))
        if source.trouble and not session.state.feed.outage:
            tell(source.trouble)
        session.state.feed.outage = Banner("unsure", source.trouble, "The game is kept.") if source.trouble else None
        session.poll()
        return frame

    def offer(self, session: Session, frame: Frame) -> Future[Observation]:
        """Show the frame, and read it unless another is being read. Return the reading that is under way."""
        session.state.feed.frame = frame
        if not self._reading:
            self._reading = session.state.feed, self._reader.submit(session.eye.observe, frame, session.need)
        return self._reading[1]

    def collect(self, session: Session, wait: bool = False) -> bool:
        """Give the session the reading if it is done, and return whether it was. One of an earlier feed is dropped."""
        if not self._reading or not (wait or self._reading[1].done()):
            return False
        (feed, reading), self._reading = self._reading, None
        observation = reading.result()
        if feed is session.state.feed:
            session.update(observation)
        return True

    def close(self) -> None:
        self._reader.shutdown()


def _next_frame(session: Session, source: FrameSource, wait: float) -> Frame | None:
    """Return the newest frame, if one comes in time. A paused video stands still, but a camera does not."""
    if source.ended or (session.state.is_paused and isinstance(source, VideoFile)):
        sleep(wait)
        return None
    return source.newest(wait)


def tell_if_no_table(video: VideoFile, session: Session) -> None:
    """Say why, if a video has ended and no table was read in it."""
    if not session.state.game:
        problem = session.state.table.referee.report().problem
        cause = problem.text if problem else "Film all eight columns, in good light."
        tell(f"{video.name}: no whole FreeCell table was read in this video. {cause}")
