"""The two ways to feed a session: through a video as fast as possible, or live."""

from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from time import monotonic, sleep

from tqdm import tqdm

from ...vision.observation import Observation
from ..errors import tell
from ..sources.frames import Frame, FrameSource
from ..sources.video_file import VideoFile
from ..view.view import Banner
from .session import Session

PATIENCE = 0.05  # seconds to wait for a frame before the front end has its turn anyway
LINGERING = 5.0  # seconds for which the last picture of a video stays in the window


def run_offline(video: VideoFile, session: Session, each: Callable[[Frame], None] | None = None) -> None:
    """`each` is called after every frame."""
    for frame in tqdm(video, total=video.length, unit="frame", leave=False, disable=None):
        session.see(frame)
        if each:
            each(frame)


def run_live(source: FrameSource, session: Session) -> Generator[Frame | None, None, None]:
    """Yield each new frame, and None while there is none. They are read on a thread, so the picture never waits."""
    session.use_source(source)
    reading: Future[Observation] | None = None
    with ThreadPoolExecutor(1, "reader") as reader:
        while not source.ended:
            frame = next_frame(source, session.paused)
            if reading and not session.frame:  # the camera has been changed, and this is the old one's picture
                reading.result()
                reading = None
            if reading and reading.done():
                session.update(reading.result())
                reading = None
                frame = next_frame(source, session.paused, 0) or frame  # the update may have outlasted this frame
            if frame:
                session.show(frame)
                reading = reading or reader.submit(session.eye.observe, frame, session.referee.need)
            note_outage(source, session)
            session.consult()
            yield frame
        if reading:
            session.update(reading.result())


def linger_after_video(session: Session) -> Iterator[None]:
    """Yield for a few seconds, in which the last verdict can be read and heard."""
    session.end_source()
    session.notify("The video has ended. This window closes in a moment.")
    deadline = monotonic() + LINGERING
    while monotonic() < deadline:
        sleep(PATIENCE)
        session.consult()
        yield None


def next_frame(source: FrameSource, paused: bool, wait: float = PATIENCE) -> Frame | None:
    """Return the newest frame, if one comes in time. A paused video stands still, but a camera does not."""
    if paused and isinstance(source, VideoFile):
        sleep(wait)
        return None
    return source.newest(wait)


def note_outage(source: FrameSource, session: Session) -> None:
    trouble = source.trouble
    if trouble and not session.outage:
        tell(trouble)
    session.note_outage(Banner("unsure", trouble, "The game is kept.") if trouble else None)


def tell_if_no_table(video: VideoFile, session: Session) -> None:
    """Say why, if a video has ended and no table was read in it."""
    if not session.game:
        problem = session.referee.report().problem
        cause = problem.text if problem else "Film all eight columns, in good light."
        tell(f"{video.name}: no whole FreeCell table was read in this video. {cause}")
