"""Finding and opening cameras."""

import re
import sys
from dataclasses import dataclass

import cv2
from cv2_enumerate_cameras import enumerate_cameras

from ...vision.reader.reading import read_picture
from ..errors import UserError

BACKEND = {"win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION}.get(sys.platform, cv2.CAP_V4L2)
# A webcam opens at 640 × 480 unless told otherwise, and gives these sizes at full rate only as MJPG.
SIZES = ((1920, 1080), (2560, 1440), (1280, 720))
MJPG = cv2.VideoWriter.fourcc(*"MJPG")
WARM_UP_FRAMES = 8  # the first ones are dark
ENOUGH_INDICES = 8  # for a camera to count as seeing cards

# Linux lists these as cameras, but they are codecs, image processors and raw sensor ports (the Raspberry Pi's,
# and Intel's IPU). Each can take tens of seconds to give no picture.
NO_CAMERAS = re.compile(r"bcm2835-(isp|codec)|pispbe|rpivid|rpi-hevc|unicam|rp1-cfe|Intel IPU\d ISYS|ipu3-")


def is_direct_show() -> bool:
    return BACKEND == cv2.CAP_DSHOW


@dataclass(frozen=True)
class Camera:
    number: int
    name: str

    def open(self) -> cv2.VideoCapture | None:
        """Open it at the best size that it really gives. Return None if it is gone, is busy or gives no pictures."""
        # Plugging a camera in again may give it a new number.
        same_name = [camera.number for camera in find_cameras() if camera.name == self.name]
        number = self.number if self.number in same_name or not same_name else same_name[0]
        if is_direct_show() and (capture := _open_with_settings(number)):
            return capture
        capture = cv2.VideoCapture(number, BACKEND)
        if capture.isOpened():
            heights = {}
            for size in SIZES:
                heights[size] = _request_size(capture, size)
                if heights[size] >= size[1]:
                    return capture
            if _request_size(capture, max(heights, key=heights.__getitem__)):
                return capture
        capture.release()
        return None


def _open_with_settings(number: int) -> cv2.VideoCapture | None:
    """DirectShow restarts the device for each `set()`, but only once for settings that are given on opening."""
    width, height = SIZES[0]
    settings = [cv2.CAP_PROP_FRAME_WIDTH, width, cv2.CAP_PROP_FRAME_HEIGHT, height, cv2.CAP_PROP_FOURCC, MJPG]
    capture = cv2.VideoCapture(number, BACKEND, settings)
    if capture.isOpened() and _height_of_frames(capture) >= height:
        return capture
    capture.release()
    return None


def _request_size(capture: cv2.VideoCapture, size: tuple[int, int]) -> int:
    # Some drivers want the format before the size and some after.
    capture.set(cv2.CAP_PROP_FOURCC, MJPG)
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, size[0])
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, size[1])
    capture.set(cv2.CAP_PROP_FOURCC, MJPG)
    return _height_of_frames(capture)


def _height_of_frames(capture: cv2.VideoCapture) -> int:
    """Return the height of a frame that really arrives, or 0. What `get()` says is not to be trusted."""
    arrived, frame = capture.read()
    return len(frame) if arrived else 0


def find_cameras() -> list[Camera]:
    try:
        listed = [Camera(found.index, found.name or f"camera {found.index}") for found in enumerate_cameras(BACKEND)]
    except OSError:
        return []
    return sorted((camera for camera in listed if not NO_CAMERAS.match(camera.name)), key=lambda camera: camera.number)


def named_camera(name: str) -> Camera | None:
    cameras = find_cameras()
    if name.isdecimal() and len(name) < 5:
        return next((camera for camera in cameras if camera.number == int(name)), Camera(int(name), f"camera {name}"))
    return next((camera for camera in cameras if name.casefold() in camera.name.casefold()), None)


def best_camera(remembered: str) -> Camera:
    """Return a camera that sees cards, or else the remembered one, or else the last, which is rarely built in."""
    cameras = sorted(find_cameras(), key=lambda camera: (camera.name != remembered, -camera.number))
    if not cameras:
        raise UserError("No camera found. Plug one in and allow its use, or try 'web --phone' or 'demo'.")
    if len(cameras) == 1:
        return cameras[0]
    working = []
    for camera in cameras:
        if capture := camera.open():
            frames = [frame for arrived, frame in (capture.read() for _ in range(WARM_UP_FRAMES)) if arrived]
            capture.release()
            if frames and (read_picture(frames[-1])[0].confidence > 0.9).sum() >= ENOUGH_INDICES:
                return camera
            working.append(camera)
    return (working or cameras)[0]
