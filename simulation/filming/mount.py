"""How a camera sways, drifts and is knocked."""

import numpy as np

from freecell_cam.models.scenes.camera import rotation, shift

# These are the most that it moves, as shares of the picture's shorter side, and in radians.
SWAY, DRIFT, KNOCK = 10 / 1080, 0.02, 0.012
SWAY_ANGLE, KNOCK_ANGLE = np.radians(0.5), 0.012


class Mount:
    def __init__(
        self, rng: np.random.Generator, size: tuple[int, int], sways: bool, drifts: bool, knocks: bool
    ) -> None:
        self._rng, self._size, side = rng, size, min(size)
        self._sway = np.array([SWAY * side, SWAY * side, SWAY_ANGLE]) * sways
        self._drift = np.array([DRIFT * side, DRIFT * side, SWAY_ANGLE]) * drifts
        self._knock = np.array([KNOCK * side, KNOCK * side, KNOCK_ANGLE]) * knocks
        x, _, angle = self._sway + self._drift + self._knock
        self.margin = int(np.ceil(x + angle * max(size) / 2))  # pixels that the scene needs past each edge
        self._hertz = rng.uniform((0.2, 0.8, 0.002), (0.6, 1.6, 0.006), (3, 3))  # by axis: sway, tremble, drift
        self._phases = rng.uniform(0, 2 * np.pi, (3, 3))
        self._knocked, self._knocked_at = np.zeros(3), -np.inf

    def knock(self, time: float) -> None:
        self._knocked, self._knocked_at = self._rng.uniform(-0.7, 0.7, 3) * self._knock, time

    def pose(self, time: float) -> np.ndarray:
        """Return the (3, 3) map from the scene's pixels to the picture's."""
        sway, tremble, _ = np.sin(2 * np.pi * self._hertz * time + self._phases).T
        drift, since = np.sin(2 * np.pi * self._hertz[:, 2] * time), min(time - self._knocked_at, 10)
        ringing = 1 + 0.4 * np.exp(-5 * since) * np.cos(22 * since)
        x, y, angle = self._sway * (0.85 * sway + 0.15 * tremble) + self._drift * drift + self._knocked * ringing
        middle = np.array(self._size) / 2
        return shift(middle[0] + x, middle[1] + y) @ rotation(angle) @ shift(*(-middle - self.margin))
