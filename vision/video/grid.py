"""Frames → a coarse grid of cells, rid of the camera's tremor and of the bands that a mains lamp makes."""

import cv2
import numpy as np

from .bands import Bands

GRID_WIDTH = 160  # cells along the picture's long side; a card is then about ten wide
SAMPLES = 4  # along a cell's side
LANDMARKS = 40
# In cells.
LEAST_TREMOR = 0.02  # this much shows in no cell, and is left in
MOST_TREMOR = 0.5  # more is a bump: the cards must be read where they now lie
AGREEING = 0.1  # landmarks whose shifts differ by less have moved together


class Grid:
    def __init__(self, frame: np.ndarray) -> None:
        sides = np.array(frame.shape[1::-1])
        self._size = np.maximum(1, np.round(sides * GRID_WIDTH / sides.max())).astype(int)
        self.cell = sides / self._size  # in pixels
        self._shift = np.zeros(2)
        self._landmarks: np.ndarray | None = None
        self._bands = Bands()

    def steady(self, frame: np.ndarray) -> np.ndarray:
        fine = self._sampled(frame)
        grey = _grey(fine)
        shift = self._tremor(grey)
        if shift is None:
            self._anchor(grey, self._shift)
        elif abs(shift).max() > MOST_TREMOR:
            self._anchor(grey, np.zeros(2))
        else:
            self._shift = shift
        if (excess := self._shift - self._shift.clip(-LEAST_TREMOR, LEAST_TREMOR)).any():
            fine = self._sampled(frame, excess)
        return self._bands.removed(cv2.resize(fine, self._size.tolist(), interpolation=cv2.INTER_AREA))

    def cells_at(self, pixels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Rows and columns."""
        x, y = np.clip((pixels / self.cell).astype(int), 0, self._size - 1).T
        return y, x

    def _anchor(self, grey: np.ndarray, shift: np.ndarray) -> None:
        """Later frames are held against this one."""
        self._anchor_grey, self._anchor_shift, self._shift = grey, shift, shift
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

    def _sampled(self, frame: np.ndarray, shift: np.ndarray | None = None) -> np.ndarray:
        size, step = (self._size * SAMPLES).tolist(), self.cell / SAMPLES
        if shift is None:
            # At an odd step, as from 1080p, the samples fall on pixels and the quicker way gives the same.
            return cv2.resize(
                frame, size, interpolation=cv2.INTER_NEAREST_EXACT if (step % 2 == 1).all() else cv2.INTER_LINEAR
            )
        places = np.column_stack([np.diag(step), (step - 1) / 2 + shift * self.cell])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(frame, places, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)


def _grey(fine: np.ndarray) -> np.ndarray:
    """Two pixels to a cell's side."""
    return cv2.resize(cv2.extractChannel(fine, 1), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
