"""Where a camera stands, as worked out from the table's perspective, and what it would see from elsewhere."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...vision.plane import Plane

CARD_CM = 6.3  # the width of a poker card
FOCAL_LENGTH = 0.8  # of a usual webcam or phone, as a share of the picture's long side
# A laptop's camera is level, looks well ahead, and is no higher than books will bring it.
MOST_ROLL, STEEPEST_LID = 8.0, 60.0  # degrees
HIGHEST_LAPTOP = 72.0  # centimetres


@dataclass(frozen=True)
class Viewpoint:
    """The camera's axes run to the picture's right, down the picture and ahead. Lengths are in card widths."""

    size: tuple[int, int]
    plane: Plane

    @property
    def height_cm(self) -> float:
        return float(-self._up @ self._pose[:, 2] * CARD_CM)

    @property
    def lid(self) -> float:
        """Return the degrees by which the camera looks below the horizon, which is the tilt of a laptop's lid."""
        return float(np.degrees(np.arcsin(-self._up[2])))

    @property
    def is_like_a_laptops(self) -> bool:
        roll = np.degrees(np.arctan2(self._up[0], -self._up[1]))
        is_level = self.size[0] > self.size[1] and abs(roll) <= MOST_ROLL
        return bool(is_level and self.lid <= STEEPEST_LID and self.height_cm <= HIGHEST_LAPTOP)

    @property
    def ahead(self) -> np.ndarray:
        """Return the unit step on the table that leads up the middle of the picture."""
        foot, lower_middle = self.plane.from_pixels(np.multiply(self.size, [(0.5, 1), (0.5, 0.75)]))
        return np.asarray((lower_middle - foot) / np.linalg.norm(lower_middle - foot))

    def changed(self, height_cm: float, lid: float) -> Viewpoint:
        """Return the viewpoint over the same spot, at that height and with that tilt."""
        pose = self._pose - np.outer(self._up, (0, 0, (height_cm - self.height_cm) / CARD_CM))
        cos, sin = np.cos(np.radians(lid - self.lid)), np.sin(np.radians(lid - self.lid))
        tilted = np.array([(1, 0, 0), (0, cos, -sin), (0, sin, cos)]) @ pose
        return Viewpoint(self.size, Plane(np.linalg.inv(self._lens @ tilted)))

    @property
    def _lens(self) -> np.ndarray:
        focal, (width, height) = FOCAL_LENGTH * max(self.size), self.size
        return np.array([(focal, 0, width / 2), (0, focal, height / 2), (0, 0, 1)])

    @cached_property
    def _pose(self) -> np.ndarray:
        """Return the table's two axes and its origin, as the columns of a (3, 3) matrix in the camera's axes."""
        pose = np.linalg.inv(self.plane.matrix @ self._lens)
        return np.asarray(pose / np.sqrt(np.linalg.norm(np.cross(pose[:, 0], pose[:, 1]))))

    @cached_property
    def _up(self) -> np.ndarray:
        normal = np.cross(self._pose[:, 0], self._pose[:, 1])
        return np.asarray(-np.sign(normal @ self._pose[:, 2]) * normal / np.linalg.norm(normal))
