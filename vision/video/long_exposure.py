"""The mean of many frames of a still table, which shows in a dim room what no one frame does."""

import cv2
import numpy as np

MOST_FRAMES = 24  # noise falls to a fifth; older frames fade, so that a slow change of light is followed
LEAST_SHIFT = 0.5  # pixels; resampling for less would blur more than it aligns


class LongExposure:
    def __init__(self, frame: np.ndarray, to_frame: np.ndarray) -> None:
        """`to_frame` is the frame's registration: a (3, 3) map from the thumbnail. The mean keeps that of the first."""
        self.to_frame = to_frame
        self._mean, self._count = frame, 1  # Often no second frame comes, so it is not converted yet.

    def add(self, frame: np.ndarray, to_frame: np.ndarray) -> None:
        size = frame.shape[1::-1]
        shift = to_frame @ np.linalg.inv(self.to_frame)
        if abs((shift - np.eye(3)) @ np.array([(0, 0, 1), (*size, 1)]).T).max() > LEAST_SHIFT:
            flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
            frame = cv2.warpAffine(frame, shift[:2], size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
        self._count = min(self._count + 1, MOST_FRAMES)
        self._mean = cv2.accumulateWeighted(frame, np.asarray(self._mean, np.float32), 1 / self._count)

    def picture(self) -> np.ndarray:
        return cv2.convertScaleAbs(self._mean) if self._count > 1 else self._mean
