"""Where a video changes, on the coarse grid."""

import cv2
import numpy as np

CHANGED = 0.11  # share by which a cell's brightness must differ
MOVING = 0.13
NOISE = 3.5  # grey levels on top of that, for black tables
DARK = 22  # grey level below which a frame shows nothing
_LOGS = np.round(np.log(np.arange(256) + 2) * 44).astype(np.uint8)
_GAINS = np.exp((np.arange(256, dtype=np.float32) - 128) / 44)


def is_dark(cells: np.ndarray) -> bool:
    return bool(cells.max() < DARK)


def differs(cells: np.ndarray, reference: np.ndarray, share: float = CHANGED) -> np.ndarray:
    """Cells that differ by more than the lamp, flicker or the camera's exposure explains."""
    if not _apart(cells, reference, share).any():
        return np.zeros(cells.shape[:2], bool)
    now, then = (cv2.LUT(np.ascontiguousarray(image[::6, ::6]), _LOGS) for image in (cells, reference))
    # The median is over several card widths, so an arm hardly moves it.
    light = cv2.medianBlur(
        cv2.copyMakeBorder(cv2.addWeighted(now, 1, then, -1, 128), 5, 5, 5, 5, cv2.BORDER_REFLECT), 11
    )
    gain = cv2.resize(cv2.LUT(light[5:-5, 5:-5], _GAINS), cells.shape[1::-1])
    return _apart(cells, cv2.multiply(reference, gain, dtype=cv2.CV_8U), share)


def _apart(one: np.ndarray, other: np.ndarray, share: float) -> np.ndarray:
    excess = cv2.subtract(cv2.absdiff(one, other), cv2.convertScaleAbs(cv2.max(one, other), alpha=share, beta=NOISE))
    return cv2.inRange(excess, np.zeros(3), np.zeros(3)) == 0


def grown(mask: np.ndarray, cells: int) -> np.ndarray:
    return cv2.dilate(mask.view(np.uint8), np.ones((2 * cells + 1,) * 2, np.uint8)).view(bool)
