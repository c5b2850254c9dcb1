"""A laptop that stands on books, with its lid tilted so that its own camera looks down at the table."""

from dataclasses import dataclass, replace

import numpy as np

from . import props
from .camera import Camera
from .geometry import CARD_WIDTH, Mesh, attitude, to_space

SIZE = (1280, 720)
# In millimetres.
THICKNESS, BEZEL = 16.0, 8.0  # of the base, and from the camera to the lid's edge
SIDES = {"opposite": np.pi, "left": -np.pi / 2, "right": np.pi / 2}  # turns round the table from the player
BORDER = 6  # The game keeps so many pixels from the picture's edge, and from the laptop's own.


@dataclass(frozen=True)
class Laptop:
    books: float  # millimetres
    tilt: float  # radians by which the lid leans forward from upright
    turn: float = SIDES["opposite"]
    lid: float = 215.0  # millimetres from the hinge to the lid's edge, which is also the depth of the base
    field: float = np.radians(73)  # of view, across the picture's diagonal
    hinge: tuple[float, float] = (0.0, 0.0)  # its middle, in space

    @property
    def camera(self) -> Camera:
        up_the_lid = (self.lid - BEZEL) * np.array([0, np.sin(self.tilt), np.cos(self.tilt)])
        eye, focal = self._in_space(up_the_lid), np.hypot(*SIZE) / 2 / np.tan(self.field / 2)
        distance = eye[2] / np.sin(self.tilt)
        x, y, _ = (eye - distance * attitude(np.pi / 2 - self.tilt, 0, self.turn)[:, 2]) / CARD_WIDTH
        camera = Camera.aimed(SIZE, (x, -y), focal * CARD_WIDTH / distance, self.turn, np.pi / 2 - self.tilt, distance)
        return replace(camera, row_samples=3)

    @property
    def base(self) -> Mesh:
        """Return the top of the base, whose front edge comes into the picture when the lid is low."""
        half = 0.72 * self.lid
        return props.plate(self._in_space(np.array([[(-half, y, 0), (half, y, 0)] for y in (0, self.lid)])))

    def shows(self, places: np.ndarray) -> bool:
        """Return whether these (n, 2) places on the table are in the picture, and not behind the base."""
        camera = self.camera
        pixels = camera.project(np.array([to_space(x, y) for x, y in places]))
        foot = min(SIZE[1], camera.project(self._in_space(np.array([0, self.lid, 0])))[1])
        return bool(((pixels > BORDER) & (pixels < np.subtract((SIZE[0], foot), BORDER))).all())

    def facing(self, corners: np.ndarray, slack: float = 0.0) -> "Laptop | None":
        """Return the laptop before the middle of these places, if it can show them all.

        It stands as near as it can, or up to `slack` millimetres further back.
        """
        middle, back = to_space(*(corners.min(0) + corners.max(0)) / 2), -attitude(0, 0, self.turn)[:, 1]
        distances = np.arange(250, 1200, 5)
        placed = [replace(self, hinge=tuple((middle + distance * back)[:2].tolist())) for distance in distances]
        fitting = [laptop for laptop in placed if laptop.shows(corners)]
        return fitting[: 1 + int(slack // 5)][-1] if fitting else None

    def _in_space(self, points: np.ndarray) -> np.ndarray:
        """Map points whose origin is the hinge, and whose y runs along the base to its front."""
        return np.asarray(points @ attitude(0, 0, self.turn).T + (*self.hinge, self.books + THICKNESS))
