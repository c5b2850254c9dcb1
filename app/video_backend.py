"""Which of OpenCV's back ends reads and writes video."""

import cv2


def video_backend() -> int:
    """FFmpeg, which the wheel for Intel Macs lacks; there, whatever the system has."""
    return cv2.CAP_FFMPEG if cv2.videoio_registry.hasBackend(cv2.CAP_FFMPEG) else cv2.CAP_ANY  # type: ignore[arg-type]
