"""What every source gives, be it a file, a camera or a browser."""

import threading
import time
from dataclasses import dataclass
from typing import Protocol

import cv2
import numpy as np

USUAL_RATE = 30.0


@dataclass(frozen=True)
class Frame:
    pixels: np.ndarray  # (height, width, 3) bytes: blue, green, red
    time: float  # seconds into the source: a file's own clock, or else when the frame entered the process


class FrameSource(Protocol):
    @property
    def name(self) -> str:
        """Return a name for messages, which never holds a password."""

    @property
    def rate(self) -> float:
        """Return the frames per second, as far as they are known."""

    @property
    def ended(self) -> bool:
        """Return whether the last frame has been given."""

    @property
    def trouble(self) -> str:
        """Return why no frames come just now, or an empty string if all is well."""

    def newest(self, wait: float) -> Frame | None:
        """Return a frame that was not given before, or None if there is none within `wait` seconds."""

    def close(self) -> None: ...


class FrameSlot:
    """A slot hands live frames from one thread to another. It stamps their time, and keeps only the newest."""

    def __init__(self) -> None:
        self._began = time.monotonic()
        self._frame: Frame | None = None
        self._filled = threading.Condition()

    def now(self) -> float:
        return time.monotonic() - self._began

    def put(self, pixels: np.ndarray, arrived: float | None = None) -> None:
        """`arrived` is `now()` of when the frame came in, if time has gone into decoding it since."""
        with self._filled:
            self._frame = Frame(pixels, self.now() if arrived is None else arrived)
            self._filled.notify()

    def take(self, wait: float) -> Frame | None:
        with self._filled:
            self._filled.wait_for(lambda: self._frame, wait)
            frame, self._frame = self._frame, None
        return frame


def rate_of(capture: cv2.VideoCapture) -> float:
    rate = capture.get(cv2.CAP_PROP_FPS)  # may be 0, -1 or NaN
    return rate if 1 <= rate <= 240 else USUAL_RATE
