"""Where a video changes, and where an arm lies, on a coarse grid of cells."""

import cv2
import numpy as np

GRID_WIDTH = 160  # cells along the picture's long side; a card is then about ten wide
CHANGED = 0.11  # share by which a cell's brightness must differ
MOVING = 0.13
NOISE = 3.5  # grey levels on top of that, for black tables
DARK = 22  # grey level below which a frame shows nothing
FURNITURE_SECONDS = 5.0  # what reaches into the picture and lies quite still this long is no longer an arm
REST = 0.2  # seconds without motion
NARROWEST_ARM = 4  # cells
SMALLEST_ARM = 50  # cells outside the cards: a third of a card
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
    gain = cv2.resize(cv2.LUT(light[5:-5, 5:-5], _GAINS), cells.shape[1::-1])
    return _apart(cells, cv2.multiply(reference, gain, dtype=cv2.CV_8U), share)


def _apart(one: np.ndarray, other: np.ndarray, share: float) -> np.ndarray:
    excess = cv2.subtract(cv2.absdiff(one, other), cv2.convertScaleAbs(cv2.max(one, other), alpha=share, beta=NOISE))
    return cv2.inRange(excess, np.zeros(3), np.zeros(3)) == 0


def grown(mask: np.ndarray, cells: int) -> np.ndarray:
    return cv2.dilate(mask.view(np.uint8), np.ones((2 * cells + 1,) * 2, np.uint8)).view(bool)


def _is_all_over(mask: np.ndarray) -> bool:
    """A knock or a new light shows in nearly every part of the picture, and two arms do not."""
    return bool((cv2.resize(mask.astype(np.float32), (4, 3), interpolation=cv2.INTER_AREA) > 0.03).sum() >= 9)


class Arms:
    """An arm is whatever differs from the empty-handed table and reaches in from the picture's edge."""

    def __init__(self, cells: np.ndarray) -> None:
        self._table = cells.copy()
        # The same without furniture, so that an arm that lay still leaves no ghost when it goes.
        self._under = cells.copy()
        self._last_rest, self._rested_at = cells, np.inf  # no rest yet
        self._resting, self._furnished = True, False
        self._cards, self._cards_lately = np.zeros((2, *cells.shape[:2]), bool)

    def note_cards(self, cards: np.ndarray) -> None:
        """Cells where cards lie. A card at the picture's edge that comes or goes is no arm reaching in."""
        self._cards = cards
        self._cards_lately |= cards

    def find(self, cells: np.ndarray, still_for: np.ndarray, time: float) -> np.ndarray:
        foreign = differs(cells, self._table)
        arms = np.zeros_like(foreign)
        was_resting, self._resting = self._resting, bool(still_for.min() > REST)
        if not foreign.any():
            self._cards_lately = self._cards.copy()
            return arms
        # No arm comes to rest twice in just the same place, but a new shadow does.
        same_again = np.zeros_like(foreign)
        if self._resting and not was_resting:
            stirred = still_for < time - self._rested_at
            visited = (stirred & ~grown(foreign, 2)).mean() > 0.03  # a hand has come and gone elsewhere
            same_again = ~differs(cells, self._last_rest) & (stirred | visited)
            self._last_rest, self._rested_at = cells, time
        if self._resting and _is_all_over(foreign & ~self._cards_lately):
            self._table, self._under = cells.copy(), cells.copy()
            return arms
        uncovered = foreign & ~differs(cells, self._under) if self._furnished else arms
        solid = cv2.morphologyEx((foreign & ~uncovered).view(np.uint8), cv2.MORPH_CLOSE, _NEIGHBOURS)
        _, blobs = cv2.connectedComponents(cv2.morphologyEx(solid, cv2.MORPH_OPEN, _NEIGHBOURS))
        bare = np.where(self._cards_lately, 0, blobs)
        contact = np.bincount(np.concatenate([bare[0], bare[-1], bare[:, 0], bare[:, -1]]))
        for number in np.flatnonzero(contact[1:] >= NARROWEST_ARM) + 1:
            blob = blobs == number
            arm_sized = (bare == number).sum() >= SMALLEST_ARM and blob.mean() <= LARGEST_ARM
            seconds = FURNITURE_SECONDS if arm_sized and not self._is_ghost(blob, cells, still_for) else REST
            if still_for[blob].min() < seconds and same_again[blob].mean() < 0.4:
                arms = arms | blob
            else:
                blob = grown(blob, 1)
                self._table[blob], foreign[blob], self._furnished = cells[blob], False, True
        # Cards that were moved, and have been let go, are part of the table from now on.
        settled = foreign & ~grown(arms | (still_for < REST), 6)
        self._table[settled] = self._under[settled] = cells[settled]
        return arms

    def _is_ghost(self, blob: np.ndarray, cells: np.ndarray, still_for: np.ndarray) -> bool:
        """Where an arm was taken for table and has gone, the outline shows in the old picture and not the new."""
        outline = blob & grown(~blob, 1) & ~self._cards_lately
        if still_for[blob].min() < REST or not outline.any():
            return False
        now, then = (
            cv2.morphologyEx(image, cv2.MORPH_GRADIENT, _NEIGHBOURS)[outline].mean() for image in (cells, self._table)
        )
        return bool(now < 0.6 * then)
