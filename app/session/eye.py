"""The watcher, made safe to run on another thread than the session's."""

from collections.abc import Callable
from queue import SimpleQueue

from ...vision.observation import Need, Observation
from ...vision.video.watcher import Watcher
from ..sources.frames import Frame


class Eye:
    def __init__(self) -> None:
        self._watcher = Watcher()
        self._errands: SimpleQueue[Callable[[], None]] = SimpleQueue()  # done before the next frame is read

    def observe(self, frame: Frame, need: Need) -> Observation:
        while not self._errands.empty():
            self._errands.get()()
        return self._watcher.observe(frame.pixels, frame.time, need)

    def forget_deck(self) -> None:
        self.start_afresh()

    def start_afresh(self) -> None:
        self._errands.put(self._replace_watcher)

    def _replace_watcher(self) -> None:
        self._watcher = Watcher()
