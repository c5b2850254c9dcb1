"""Where a video changes, and where an arm lies, on a coarse grid of cells."""

import cv2
import numpy as np

GRID_WIDTH = 160  # cells along the picture's long side; a card is then about ten wide
CHANGED = 0.11  # share by which a cell's brightness must differ
MOVING = 0.13
NOISE = 3.5  # grey levels on top of that, for black tables
DARK = 22  # grey level below which a frame shows nothing
FURNITURE_SECONDS = 5.0  # what reaches into the picture and lies quite still this long is no longer an arm
LARGEST_ARM = 0.25  # share of the picture; anything larger that lies still is a change of light
_LOGS = np.round(np.log(np.arange(256) + 2) * 44).astype(np.uint8)
_GAINS = np.exp((np.arange(256, dtype=np.float32) - 128) / 44)
_NEIGHBOURS = np.ones((3, 3), np.uint8)


def coarse(frame: np.ndarray) -> np.ndarray:
    scale = GRID_WIDTH / max(frame.shape[:2])
    size = max(1, round(frame.shape[1] * scale)), max(1, round(frame.shape[0] * scale))
    sampled = cv2.resize(frame, (size[0] * 4, size[1] * 4), interpolation=cv2.INTER_LINEAR)
    return cv2.resize(sampled, size, interpolation=cv2.INTER_AREA)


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
    gain = cv2.resize(_GAINS[light[5:-5, 5:-5]], cells.shape[1::-1])
    return _apart(cells, cv2.multiply(reference, gain, dtype=cv2.CV_8U), share)


def _apart(one: np.ndarray, other: np.ndarray, share: float) -> np.ndarray:
    excess = cv2.subtract(cv2.absdiff(one, other), cv2.convertScaleAbs(cv2.max(one, other), alpha=share, beta=NOISE))
    return cv2.inRange(excess, np.zeros(3), np.zeros(3)) == 0


def grown(mask: np.ndarray, cells: int) -> np.ndarray:
    return cv2.dilate(mask.view(np.uint8), np.ones((2 * cells + 1,) * 2, np.uint8)).view(bool)


class Arms:
    """An arm is whatever differs from the empty-handed table and reaches in from the picture's edge."""

    def __init__(self, cells: np.ndarray) -> None:
        self._table = cells.copy()
        # What lay under the last piece of furniture, so that it leaves no ghost when it goes.
        self._under = cells.copy()
        self._last_rest = cells
        self._resting = True

    def find(self, cells: np.ndarray, still_for: np.ndarray, cards: np.ndarray) -> np.ndarray:
        """`cards` are cells where cards lie or just lay: a change there is no way in from the edge."""
        foreign = differs(cells, self._table)
        arms = np.zeros_like(foreign)
        was_resting, self._resting = self._resting, bool(still_for.min() > 0.2)
        if not foreign.any():
            return arms
        # No arm comes to rest twice in just the same place, but a new shadow does.
        same_again = np.zeros_like(foreign)
        if self._resting and not was_resting:
            same_again = ~differs(cells, self._last_rest) & (still_for < 1.5)
            self._last_rest = cells
        uncovered = foreign & ~differs(cells, self._under)
        solid = cv2.morphologyEx((foreign & ~uncovered).view(np.uint8), cv2.MORPH_CLOSE, _NEIGHBOURS)
        solid = cv2.morphologyEx(solid, cv2.MORPH_OPEN, _NEIGHBOURS)
        _, blobs = cv2.connectedComponents(solid)
        rim = np.where(cards, 0, blobs)
        entering, contact = np.unique(np.concatenate([rim[0], rim[-1], rim[:, 0], rim[:, -1]]), return_counts=True)
        for number in entering[(entering > 0) & (contact >= 4)]:
            blob = blobs == number
            seconds = 0.2 if blob.mean() > LARGEST_ARM else FURNITURE_SECONDS
            if still_for[blob].min() < seconds and same_again[blob].mean() < 0.3:
                arms |= blob
            else:
                blob = grown(blob, 1)
                self._under[blob], self._table[blob] = self._table[blob], cells[blob]
        if self._resting and not arms.any():
            # Cards that were moved are part of the table from now on.
            self._under[foreign] = cells[foreign]
            self._table[foreign] = cells[foreign]
        return arms
