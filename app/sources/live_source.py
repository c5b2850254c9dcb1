"""Frames from a camera or a stream, which may come and go."""

import math
import threading
import time
from collections.abc import Callable

import cv2
import numpy as np

from .cameras import Camera, find_cameras
from .frames import Frame, rate_of

STREAM_TIMEOUT = 5000  # milliseconds
SILENCE = 3.0  # seconds without a new picture before a source counts as lost
RETRY = 1.0  # seconds between attempts to get it back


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
        self.name, self.camera, self.rate = name, camera, rate_of(capture)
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
