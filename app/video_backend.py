"""Which of OpenCV's back ends reads and writes video."""

import cv2


def video_backend() -> int:
    """Return FFmpeg, or whatever the system has if OpenCV lacks it, as the wheel for Intel Macs does."""
    return cv2.CAP_FFMPEG if cv2.videoio_registry.hasBackend(cv2.CAP_FFMPEG) else cv2.CAP_ANY  # type: ignore[arg-type]
