"""Where on the table something has lately passed that could have moved a card."""

import numpy as np

from ...vision.observation import FINGERTIP, Mask, Observation

LONGEST_GAP = 1.0  # After so many seconds between two observations, anything may have been touched.


class Touches:
    def __init__(self) -> None:
        self.elapsed = 0.0  # These are the seconds between the last two observations.
        self._time, self._grid = 0.0, Mask().grid
        self._touched_at: np.ndarray = np.full((1, 1), -np.inf)  # It holds a time for each cell of the grid.
        self._handled_at: np.ndarray = self._touched_at  # It holds the same for hands alone.

    def note(self, observation: Observation) -> None:
        elapsed, unread = observation.time - self._time, observation.unread
        self._time, self.elapsed = observation.time, min(max(elapsed, 0), LONGEST_GAP)
        is_same_grid = unread.cells.shape == self._touched_at.shape
        if elapsed != self.elapsed or not (is_same_grid and np.array_equal(unread.grid.matrix, self._grid.matrix)):
            self._grid, self._touched_at = unread.grid, np.full(unread.cells.shape, observation.time)
            self._handled_at = np.full(unread.cells.shape, -np.inf)
        touched = observation.hand.cells | observation.moving.cells | unread.cells
        self._touched_at = np.where(touched, observation.time, self._touched_at)
        self._handled_at = np.where(observation.hand.cells, observation.time, self._handled_at)

    def since(self, time: float, centres: np.ndarray, margin: float = FINGERTIP) -> np.ndarray:
        """Return for each of these (n, 2) centres whether anything has come so near a card there since that time."""
        return Mask(self._touched_at > time, self._grid).touches(centres, margin)

    def by_a_hand_since(self, time: float, centres: np.ndarray, margin: float) -> np.ndarray:
        """Return the same for hands alone."""
        return Mask(self._handled_at > time, self._grid).touches(centres, margin)
