"""Writing the annotated video."""

import shutil
from types import TracebackType

import cv2
import numpy as np

from ..errors import UserError, tell, unwritable
from ..outputs import Draft
from ..video_backend import video_backend

SIZE = (1600, 900)
LONGEST_GAP = 5.0  # seconds of a pause or an outage that are kept
CODECS = ("mp4v", "avc1")  # OpenCV's FFmpeg cannot write H.264, and the system's own back end may write nothing else
# A video cannot be played without the index that ends it, so that much of the disk is left free.
SPARE_BYTES = 2_000_000
INDEX_BYTES = 32  # for each frame


class Recorder:
    """A context manager. If the video is not whole at the end, it raises UserError and replaces no older file."""

    def __init__(self, name: str, rate: float) -> None:
        self._name, self._rate, self._due = name, rate, 0.0
        self._draft = Draft(name)
        self._frames = 0
        self._full = False
        self._writer = cv2.VideoWriter()
        if not self._draft.is_file or not any(map(self._open, CODECS)):
            self._draft.discard()
            raise UserError(f"{name}: I can't write a video there. Name an .mp4 file in a folder that exists.")

    def _open(self, codec: str) -> bool:
        return self._writer.open(
            str(self._draft.path), video_backend(), cv2.VideoWriter.fourcc(*codec), self._rate, SIZE
        )

    def write(self, pixels: np.ndarray, time: float) -> None:
        """The file has a fixed rate, so a frame is repeated or left out to keep the source's clock."""
        self._due = max(self._due, time - LONGEST_GAP)
        while not self._full and self._due <= time + 0.5 / self._rate:
            if shutil.disk_usage(self._draft.path.parent).free < SPARE_BYTES + INDEX_BYTES * self._frames:
                self._full = True
                self._writer.release()
                tell(f"{self._name}: the disk is full, so the recording stops here.")
            else:
                self._writer.write(pixels)
                self._frames += 1
                self._due += 1 / self._rate

    def __enter__(self) -> "Recorder":
        return self

    def __exit__(self, kind: object, failure: BaseException | None, traceback: TracebackType | None) -> None:
        self._writer.release()
        if not self._frames or not self._plays():
            self._draft.discard()
            if not failure and (self._frames or self._full):
                raise UserError(f"{self._name}: the recording could not be written. Free some disk space.")
        elif self._full and not failure:
            raise UserError(
                f"{self._draft.path} has only the first {self._frames / self._rate:.0f} s. Free some disk space."
            )
        elif failure and self._draft.path != self._draft.target:
            tell(f"{self._name} is left as it was. What was recorded is in {self._draft.path.name}.")
        elif not failure:
            try:
                self._draft.finish()
            except OSError as error:
                raise unwritable(self._name, error) from None

    def _plays(self) -> bool:
        """The writer does not tell of its failures, so the file is read back."""
        capture = cv2.VideoCapture(str(self._draft.path), video_backend())
        whole = capture.grab() and capture.get(cv2.CAP_PROP_FRAME_COUNT) >= self._frames - 1
        capture.release()
        return whole
