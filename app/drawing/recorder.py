"""Writing the annotated video."""

from pathlib import Path

import cv2
import numpy as np

from ..errors import UserError

SIZE = (1600, 900)
LONGEST_GAP = 5.0  # seconds of a pause or an outage that are kept


class Recorder:
    def __init__(self, path: str, rate: float) -> None:
        self._rate, self._due = rate, 0.0
        # OpenCV's wheels cannot write H.264.
        self._writer = cv2.VideoWriter(
            str(Path(path).resolve()), cv2.CAP_FFMPEG, cv2.VideoWriter.fourcc(*"mp4v"), rate, SIZE
        )
        if not self._writer.isOpened():
            raise UserError(f"{path}: I can't write a video there. Name an .mp4 file in a folder that exists.")

    def write(self, pixels: np.ndarray, time: float) -> None:
        """The file has a fixed rate, so a frame is repeated or left out to keep the source's clock."""
        self._due = max(self._due, time - LONGEST_GAP)
        while self._due <= time + 0.5 / self._rate:
            self._writer.write(pixels)
            self._due += 1 / self._rate

    def close(self) -> None:
        self._writer.release()
