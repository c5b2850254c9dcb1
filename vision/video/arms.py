"""Where an arm lies, on the coarse grid. It needs no skin colour and no network."""

import cv2
import numpy as np

from .changes import differs, grown

FURNITURE_SECONDS = 5.0  # what reaches into the picture and lies quite still this long is no longer an arm
REST = 0.2  # seconds without motion
NARROWEST_ARM = 4  # cells
SMALLEST_ARM = 50  # cells outside the cards: a third of a card
LARGEST_ARM = 0.25  # share of the picture; anything larger that lies still is a change of light
FIDGETING = 0.02  # share of the picture that may move, a resting hand say, while the rest counts as still
_NEIGHBOURS = np.ones((3, 3), np.uint8)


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
        if (still_for <= REST).mean() < FIDGETING and _is_all_over(foreign & ~self._cards_lately):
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
