"""Opening the source that the player names, or the best camera."""

import re
import sys
import time
from pathlib import Path

import cv2

from ..errors import UserError
from ..store.settings import Settings
from .cameras import best_camera, named_camera
from .live_source import RETRY, STREAM_TIMEOUT, LiveSource
from .video_file import VideoFile

PERMISSION_TRIES = 15 if sys.platform == "darwin" else 1  # macOS refuses while its permission prompt shows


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
