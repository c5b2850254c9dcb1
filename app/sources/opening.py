"""Opening the source that the player names, or the best camera."""

import os
import sys
import time
from pathlib import Path

from ..errors import UserError
from ..store.settings import Settings
from .cameras import best_camera, named_camera
from .live_source import RETRY, LiveSource
from .streams import lacks_its_scheme, open_stream
from .video_file import VideoFile

PERMISSION_TRIES = 15 if sys.platform == "darwin" else 1  # macOS refuses while its permission prompt shows


Source = VideoFile | LiveSource


def open_source(name: str | None, settings: Settings) -> Source:
    if name and "://" in name:
        return open_stream(name)
    if name and os.path.exists(name) and not Path(name).is_char_device():
        return VideoFile(name)
    camera = named_camera(name.removeprefix("/dev/video")) if name else best_camera(settings.camera)
    if not camera and name and lacks_its_scheme(name):
        raise UserError("That looks like a stream's address without its start. Put http:// or rtsp:// before it.")
    if not camera:
        raise UserError(f"{name}: there is no such file or camera. See 'freecell-cam cameras' or '--help'.")
    for attempt in range(PERMISSION_TRIES):
        time.sleep(RETRY if attempt else 0)
        if capture := camera.open():
            return LiveSource(camera.name, camera.open, capture, camera)
    raise UserError(f"I can't open {camera.name}. Close programs that use it, or pick one from 'freecell-cam cameras'.")
