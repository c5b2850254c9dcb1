"""Frames from a camera or a stream, which may come and go."""

import math
import threading
import time
from collections.abc import Callable

import cv2
import numpy as np

from .cameras import Camera, find_cameras, is_direct_show
from .frames import Frame, FrameSlot, rate_of

STREAM_TIMEOUT = 5000  # milliseconds
LOST_AFTER = 3.0  # seconds without a new picture before a source counts as lost
RETRY = 1.0  # seconds between attempts to get it back
DIRECT_SHOW_TIMEOUT = 0.9  # seconds; DirectShow gives up on a frame after one, and then claims to have read it


class LiveSource:
    """A thread reads the capture and keeps only the newest frame, since a capture's own buffer lags by seconds."""

    ended = False

    def __init__(
        self,
        name: str,
        reopen: Callable[[], cv2.VideoCapture | None],
        capture: cv2.VideoCapture,
        camera: Camera | None = None,
    ) -> None:
        self.name, self.camera, self.rate = name, camera, rate_of(capture)
        self._reopen = reopen
        self._last_picture_at = self._last_attempt_at = time.monotonic()
        self._slot = FrameSlot()
        self._reader = threading.Thread()  # any other thread that is reading gives up
        self._start(capture)

    @property
    def trouble(self) -> str:
        if time.monotonic() - self._last_picture_at > LOST_AFTER:
            return f"No picture from {self.name}: it is unplugged, frozen or busy. Reconnecting…"
        return ""

    def newest(self, wait: float) -> Frame | None:
        timeout = LOST_AFTER if self.camera else LOST_AFTER + STREAM_TIMEOUT / 1000
        # A read that blocks for ever cannot be broken off, so its thread is left behind.
        if time.monotonic() - max(self._last_picture_at, self._last_attempt_at) > timeout:
            self._start(None)
        return self._slot.take(wait)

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
        self._last_attempt_at = time.monotonic()
        self._reader = threading.Thread(target=self._read, args=(capture, self._reader), daemon=True, name="capture")
        self._reader.start()

    def _read(self, capture: cv2.VideoCapture | None, previous_reader: threading.Thread) -> None:
        # A device must be released before it is opened again. With DirectShow, whose reads always end, a late
        # release would even stop the new capture.
        if previous_reader.is_alive():
            self._last_attempt_at = math.inf
            previous_reader.join(None if is_direct_show() else RETRY)
        while self._reader is threading.current_thread():
            self._last_attempt_at = math.inf  # opening may take long, and ends by itself
            capture = capture or self._reopen()
            self._last_attempt_at = time.monotonic()
            if capture:
                self._read_until_lost(capture)
                capture.release()
                capture = None
            if self._reader is threading.current_thread():
                time.sleep(RETRY)
        if capture:
            capture.release()

    def _read_until_lost(self, capture: cv2.VideoCapture) -> None:
        last_sample: np.ndarray = np.empty(0)
        while self._reader is threading.current_thread():
            asked = time.monotonic()
            try:
                arrived, pixels = capture.read()
            except cv2.error:
                return
            now = time.monotonic()
            if not arrived or self._reader is not threading.current_thread():
                return
            sample = pixels[::8, ::8].copy()
            # A real sensor's noise is never even, and never repeats. A stream's may: its encoder skips what is still.
            timed_out = is_direct_show() and now - asked > DIRECT_SHOW_TIMEOUT
            is_blank = self.camera and (sample.min() == sample.max() or timed_out)
            if not is_blank and not (self.camera and np.array_equal(sample, last_sample)):
                self._last_picture_at = now
            elif now - max(self._last_picture_at, self._last_attempt_at) > LOST_AFTER - RETRY / 2:
                return
            if not is_blank:
                last_sample = sample
                self._slot.put(pixels)
