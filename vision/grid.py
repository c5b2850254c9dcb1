"""Frames → a coarse grid of cells, rid of the camera's tremor and of the bands that a mains lamp makes."""

import cv2
import numpy as np

GRID_WIDTH = 160  # cells along the picture's long side; a card is then about ten wide
SAMPLES = 4  # along a cell's side
LANDMARKS = 40
# In cells.
LEAST_TREMOR = 0.03  # less than this shows in no cell
MOST_TREMOR = 0.5  # more is a bump: the cards must be read where they now lie
AGREEING = 0.1  # landmarks whose shifts differ by less have moved together
DEEPEST_BAND = 0.2  # log brightness; a cell that differs by more shows something else
_LOGS = np.log(np.arange(256, dtype=np.float32) + 2)


class Grid:
    def __init__(self, frame: np.ndarray) -> None:
        sides = np.array(frame.shape[1::-1])
        self._size = np.maximum(1, np.round(sides * GRID_WIDTH / sides.max())).astype(int)
        self.cell = sides / self._size  # in pixels
        self._shift = np.zeros(2)
        fine = self._fine(frame)
        self._anchor(_grey(fine), self._cells(fine))

    def steady(self, frame: np.ndarray) -> np.ndarray:
        fine = self._fine(frame)
        grey = _grey(fine)
        shift = self._tremor(grey)
        if shift is not None:
            self._shift = shift if abs(shift).max() <= MOST_TREMOR else np.zeros(2)
        cells = _without_bands(self._cells(fine), self._anchor_logs)
        if shift is None or self._shift is not shift:
            self._anchor(grey, cells)
        return cells

    def cells_at(self, pixels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Rows and columns."""
        x, y = np.clip((pixels / self.cell).astype(int), 0, self._size - 1).T
        return y, x

    def _anchor(self, grey: np.ndarray, cells: np.ndarray) -> None:
        """Later frames are held against this one."""
        self._anchor_grey, self._anchor_logs, self._anchor_shift = grey, _sampled_logs(cells), self._shift
        self._landmarks = cv2.goodFeaturesToTrack(grey, LANDMARKS, 0.05, 10)

    def _tremor(self, grey: np.ndarray) -> np.ndarray | None:
        """In cells; None if most landmarks are gone."""
        if self._landmarks is None:
            return None
        grey = cv2.convertScaleAbs(grey, alpha=cv2.mean(self._anchor_grey)[0] / (cv2.mean(grey)[0] + 1e-3))
        places, found, _ = cv2.calcOpticalFlowPyrLK(
            self._anchor_grey, grey, self._landmarks, self._landmarks.copy(), winSize=(9, 9), maxLevel=0
        )
        shifts = (places - self._landmarks).reshape(-1, 2) / 2
        shift = np.sort(shifts, axis=0)[len(shifts) // 2]
        agreeing = (abs(shifts - shift).max(1) < AGREEING) & (found.ravel() > 0)
        return self._anchor_shift + shifts[agreeing].mean(0) if agreeing.mean() > 0.5 else None

    def _fine(self, frame: np.ndarray) -> np.ndarray:
        return cv2.resize(frame, (self._size * SAMPLES).tolist(), interpolation=cv2.INTER_LINEAR)

    def _cells(self, fine: np.ndarray) -> np.ndarray:
        if abs(self._shift).max() > LEAST_TREMOR:
            back = np.column_stack([np.eye(2), -self._shift * SAMPLES])
            fine = cv2.warpAffine(fine, back, fine.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
        return cv2.resize(fine, self._size.tolist(), interpolation=cv2.INTER_AREA)


def _grey(fine: np.ndarray) -> np.ndarray:
    """Two pixels to a cell's side."""
    return cv2.resize(cv2.extractChannel(fine, 1), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def _sampled_logs(cells: np.ndarray) -> np.ndarray:
    """By the sensor's rows, which run along the picture's long side."""
    green = cells[..., 1]
    return _LOGS[(green.T if len(green) > len(green[0]) else green)[:, ::3]]


def _without_bands(cells: np.ndarray, reference_logs: np.ndarray) -> np.ndarray:
    """A rolling shutter shows a flickering lamp as rows that are brighter or darker from end to end."""
    change = _sampled_logs(cells) - reference_logs
    change -= np.sort(change[::3, ::3], axis=None)[change[::3, ::3].size // 2]
    bare = abs(change) < DEEPEST_BAND
    bands = np.sort(np.where(bare, change, DEEPEST_BAND))[np.arange(len(change)), bare.sum(1) // 2]
    bands[bare.mean(1) < 0.2] = 0
    if abs(bands).max() < 0.02:
        return cells
    gains = np.exp(-bands)[:, None, None] if len(cells) <= len(cells[0]) else np.exp(-bands)[:, None]
    return cv2.convertScaleAbs(cells * gains)
