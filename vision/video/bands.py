"""A rolling shutter shows a flickering lamp as rows that are brighter or darker from end to end."""

import cv2
import numpy as np

# All in log brightness.
FAINTEST, DEEPEST = 0.02, 0.2  # a band; a cell that differs by more shows something else
EVEN = 0.05  # cells of a row that have changed alike
_LOGS = np.log(np.arange(256, dtype=np.float32) + 2)


class Bands:
    def __init__(self) -> None:
        self._reference: np.ndarray | None = None

    def removed(self, cells: np.ndarray) -> np.ndarray:
        """With each row as bright as it was in the reference, but for the exposure."""
        upright = cells.shape[0] > cells.shape[1]  # the sensor's rows run along the long side
        logs = _LOGS[(cells[..., 1].T if upright else cells[..., 1])[:, ::3]]
        bands = None if self._reference is None else _bands(logs - self._reference)
        if bands is None:
            self._reference = logs
        if bands is None or abs(bands).max() < FAINTEST:
            return cells
        gains = np.exp(-bands, dtype=np.float32)
        return cv2.convertScaleAbs(cells * (gains[:, None] if upright else gains[:, None, None]))


def _bands(change: np.ndarray) -> np.ndarray | None:
    """For each row; None if the light has changed in some other way."""
    change = change - np.sort(change[::3, ::3], axis=None)[change[::3, ::3].size // 2]
    bare, rows = abs(change) < DEEPEST, np.arange(len(change))
    bands = np.sort(np.where(bare, change, DEEPEST))[rows, bare.sum(1) // 2]
    even = (abs(change - bands[:, None]) < EVEN).mean(1)
    if even.mean() < 0.55:
        return None
    return np.interp(rows, rows[even > 0.5], bands[even > 0.5])  # an arm may lie along a row
