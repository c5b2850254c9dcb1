"""Where frames come from: a video file on its own clock, or a camera or stream that may come and go."""

import math
import re
import sys
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

import cv2
import numpy as np

from ..errors import UserError, tell, unreadable
from ..store.settings import Settings
from .cameras import Camera, best_camera, find_cameras, named_camera

USUAL_RATE = 30.0
STREAM_TIMEOUT = 5000  # milliseconds
SILENCE = 3.0  # seconds without a new picture before a source counts as lost
RETRY = 1.0  # seconds between attempts to get it back
PERMISSION_TRIES = 15 if sys.platform == "darwin" else 1  # macOS refuses while its permission prompt shows


@dataclass(frozen=True)
class Frame:
    pixels: np.ndarray
    time: float  # seconds into the source


class VideoFile:
    trouble = ""

    def __init__(self, name: str, capture: cv2.VideoCapture | None = None) -> None:
        if capture is None:
            try:
                Path(name).open("rb").close()
            except OSError as error:
                raise unreadable(name, error) from None
            capture = cv2.VideoCapture(str(Path(name).resolve()), cv2.CAP_FFMPEG)
        self.name, self._capture = name, capture
        capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        self.rate = _rate(capture)
        count = capture.get(cv2.CAP_PROP_FRAME_COUNT)
        self.length = int(count) if 0 < count < 1e9 else None
        frames = self._decode()
        firsts = list(islice(frames, 2))
        self._frames = chain(firsts, frames)
        self._next = next(self._frames, None)
        self._began: float | None = None
        # FFmpeg takes a photo for a video of one frame, and a text file for a film of a terminal.
        text = capture.get(cv2.CAP_PROP_FOURCC) == cv2.VideoWriter.fourcc(*"ansi")
        if len(firsts) < 2 or text:
            capture.release()
            raise UserError(
                f"{name}: this is no video that I can play. Give a whole MP4 file, or use 'read' for a photo."
            )

    @property
    def ended(self) -> bool:
        return self._next is None

    def __iter__(self) -> Iterator[Frame]:
        while frame := self._next:
            self._next = next(self._frames, None)
            yield frame

    def newest(self, wait: float) -> Frame | None:
        """The next frame, no sooner than a camera would give it."""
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
        count, last = 0, -1.0
        while (read := self._capture.read())[0]:
            stamp = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            last = stamp if stamp > last and stamp >= 0 else max(0, last + 1 / self.rate)
            count += 1
            yield Frame(read[1], last)
        if count and self.length and (last + 1) * self.rate < self.length * 0.9:
            tell(f"{self.name}: the video is cut short at {last:.1f} s. I followed it that far.")


class LiveSource:
    """Reads on a thread and keeps only the newest frame, since a capture's own buffer lags by seconds."""

    ended = False

    def __init__(
        self,
        name: str,
        reopen: Callable[[], cv2.VideoCapture | None],
        capture: cv2.VideoCapture,
        camera: Camera | None = None,
    ) -> None:
        self.name, self.camera, self.rate = name, camera, _rate(capture)
        self._reopen = reopen
        self._began = self._heard = self._tried = time.monotonic()
        self._frame: Frame | None = None
        self._arrived = threading.Event()
        self._reader = threading.Thread()  # any other thread that is reading gives up
        self._start(capture)

    @property
    def trouble(self) -> str:
        silent = time.monotonic() - self._heard > SILENCE
        return f"No picture from {self.name}: it is unplugged, frozen or busy. Reconnecting…" * silent

    def newest(self, wait: float) -> Frame | None:
        now = time.monotonic()
        # A read that blocks for ever cannot be broken off, so its thread is left behind.
        if now - max(self._heard, self._tried) > SILENCE + STREAM_TIMEOUT / 1000 * (not self.camera):
            self._start(None)
        if not self._arrived.wait(wait):
            return None
        self._arrived.clear()
        return self._frame

    def next_camera(self) -> Camera | None:
        cameras = find_cameras()
        if not self.camera or not set(cameras) - {self.camera}:
            return None
        self.camera = next((camera for camera in cameras if camera.number > self.camera.number), cameras[0])
        self.name, self._reopen = self.camera.name, self.camera.open
        self._start(None)
        return self.camera

    def close(self) -> None:
        reader, self._reader = self._reader, threading.Thread()
        if reader.is_alive():
            reader.join(RETRY + 1)

    def _start(self, capture: cv2.VideoCapture | None) -> None:
        self._tried = time.monotonic()
        self._reader = threading.Thread(target=self._read, args=(capture,), daemon=True, name="capture")
        self._reader.start()

    def _read(self, capture: cv2.VideoCapture | None) -> None:
        while self._reader is threading.current_thread():
            self._tried = math.inf  # opening may take long, and ends by itself
            capture = capture or self._reopen()
            self._tried = time.monotonic()
            if capture:
                self._read_until_lost(capture)
                capture.release()
                capture = None
            if self._reader is threading.current_thread():
                time.sleep(RETRY)
        if capture:
            capture.release()

    def _read_until_lost(self, capture: cv2.VideoCapture) -> None:
        while self._reader is threading.current_thread():
            try:
                arrived, pixels = capture.read()
            except cv2.error:
                return
            now = time.monotonic()
            if not arrived:
                return
            # A real sensor's noise never repeats. A stream's may: its encoder skips what is still.
            if self.camera and self._frame and np.array_equal(pixels[::8, ::8], self._frame.pixels[::8, ::8]):
                if now - max(self._heard, self._tried) > SILENCE - RETRY / 2:
                    return
            else:
                self._heard = now
            self._frame = Frame(pixels, now - self._began)
            self._arrived.set()


Source = VideoFile | LiveSource


def open_source(name: str | None, settings: Settings) -> Source:
    if name and "://" in name:
        return _open_stream(name)
    if name and Path(name).exists() and not Path(name).is_char_device():
        return VideoFile(name)
    camera = named_camera(name.removeprefix("/dev/video")) if name else best_camera(settings.camera)
    if not camera:
        raise UserError(f"{name}: there is no such file or camera. Check the name; 'freecell-cam cameras' lists them.")
    for attempt in range(PERMISSION_TRIES):
        time.sleep(RETRY * bool(attempt))
        if capture := camera.open():
            return LiveSource(camera.name, camera.open, capture, camera)
    raise UserError(f"I can't open {camera.name}. Close programs that use it, or pick one from 'freecell-cam cameras'.")


def _open_stream(url: str) -> Source:
    # Only the host is ever shown: the rest may hold a password.
    address = url.partition("://")[2]
    name = "the stream" if "@" in address else f"the stream at {re.split('[/?#]', address)[0]}"

    def reopen() -> cv2.VideoCapture | None:
        timeouts = [
            cv2.CAP_PROP_OPEN_TIMEOUT_MSEC,
            STREAM_TIMEOUT,
            cv2.CAP_PROP_READ_TIMEOUT_MSEC,
            STREAM_TIMEOUT,
        ]
        capture = cv2.VideoCapture(url, cv2.CAP_FFMPEG, timeouts)
        return capture if capture.isOpened() else None

    if not (capture := reopen()):
        raise UserError(f"I can't open {name}. Check the address, the password and that it is running.")
    if 1 < capture.get(cv2.CAP_PROP_FRAME_COUNT) < 1e9:
        return VideoFile(name, capture)
    return LiveSource(name, reopen, capture)


def _rate(capture: cv2.VideoCapture) -> float:
    rate = capture.get(cv2.CAP_PROP_FPS)  # may be 0, -1 or NaN
    return rate if 1 <= rate <= 240 else USUAL_RATE
