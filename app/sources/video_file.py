"""Frames from a video file, on its own clock."""

import time
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

import cv2

from ..errors import UserError, tell, unreadable
from ..pictures import refuse_sliver
from ..video_backend import video_backend
from .frames import Frame, rate_of


class VideoFile:
    trouble = ""

    def __init__(self, name: str, capture: cv2.VideoCapture | None = None) -> None:
        if capture is None:
            try:
                Path(name).open("rb").close()
            except OSError as error:
                raise unreadable(name, error) from None
            capture = cv2.VideoCapture(str(Path(name).resolve()), video_backend())
        self.name, self._capture = name, capture
        capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        self.rate = rate_of(capture)
        count = capture.get(cv2.CAP_PROP_FRAME_COUNT)
        self.length = int(count) if 0 < count < 1e9 else None  # in frames; only an estimate
        frames = self._decode()
        firsts = list(islice(frames, 2))
        self._frames = chain(iter(firsts), frames)  # an iterator lets go of them
        self._next = next(self._frames, None)
        self._began: float | None = None
        # FFmpeg takes a photo for a video of one frame, and a text file for a film of a terminal.
        text = capture.get(cv2.CAP_PROP_FOURCC) == cv2.VideoWriter.fourcc(*"ansi")
        if len(firsts) < 2 or text:
            capture.release()
            raise UserError(
                f"{name}: this is no video that I can play. Give a whole MP4 file, or use 'read' for a photo."
            )
        refuse_sliver(name, *firsts[0].pixels.shape[1::-1])

    @property
    def ended(self) -> bool:
        return self._next is None

    def __iter__(self) -> Iterator[Frame]:
        while frame := self._next:
            self._next = next(self._frames, None)
            if self.ended:
                tell(f"{self.name}: the video ends at {frame.time:.1f} s.")
            yield frame

    def newest(self, wait: float) -> Frame | None:
        """Return the next frame, no sooner than a camera would give it."""
        if not self._next:
            return None
        now = time.monotonic()
        # After a pause, or on a slow machine, the video goes on from where it is.
        if self._began is None or now - self._began - self._next.time > 0.2:
            self._began = now - self._next.time
        early = self._began + self._next.time - now
        time.sleep(max(0, min(early, wait)))
        return next(iter(self)) if early <= wait else None

    def close(self) -> None:
        self._capture.release()

    def _decode(self) -> Iterator[Frame]:
        last = -1.0
        while (read := self._capture.read())[0]:
            stamp = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            last = stamp if stamp > last and stamp >= 0 else max(0, last + 1 / self.rate)
            yield Frame(read[1], last)
