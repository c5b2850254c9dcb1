"""The meshes of slightly bowed cards, on the table and in a hand."""

import numpy as np

from ..canvas import Placed
from .geometry import CARD_WIDTH, Mesh, attitude, grid_faces, normals, to_space
from .hand import Arm
from .poses import CARD_TOP

SKIRT = 4.0  # A card's mesh reaches this many millimetres past its edge, for its contact shadow.
ROWS, COLUMNS = 11, 9
CORNERS = np.array([(ROWS - 2, 1), (ROWS - 2, COLUMNS - 2), (1, COLUMNS - 2), (1, 1)]) @ (COLUMNS, 1)


class CardShapes:
    def __init__(self, rng: np.random.Generator, height: float, bow: float, lamp: np.ndarray) -> None:
        """`height` is in card widths, and `bow` is 1 for a deck that stands about a millimetre off the table."""
        self.half_size = np.array([1, height]) * CARD_WIDTH / 2
        sides = [
            np.r_[-half - SKIRT, np.linspace(-half, half, count - 2), half + SKIRT]
            for half, count in zip(self.half_size, (COLUMNS, ROWS), strict=True)
        ]
        self._flat, self._lamp = np.dstack(np.meshgrid(*sides)).reshape(-1, 2), lamp
        u, v = (self._flat / self.half_size).T
        # A worn deck bows mostly one way: across, along, and with a twist. The last row is for cards with no face.
        bows = bow * rng.normal((0.7, 0.4, 0), (0.4, 0.5, 0.25), (53, 3)) @ [1 - u**2, 1 - v**2, u * v]
        inside = (abs(u) < 1.001) & (abs(v) < 1.001)
        self._bows = bows - bows[:, inside].min(1, keepdims=True) + 0.3 * (1 + v)

    def lying(self, placed: Placed) -> Mesh:
        return self._mesh(placed, self._resting_points(placed), 0)

    def held(self, arm: Arm) -> list[Mesh]:
        pitch, roll, yaw, bend = arm.tilt
        meshes = []
        for number, placed in enumerate(arm.held):
            points = self._resting_points(placed) - (0, 0, CARD_TOP + 0.2 * (len(arm.held) - 1 - number))
            points[:, 2] -= (
                bend * (points[:, 0] / self.half_size[0]) ** 2 + 9 * abs(pitch) * (points[:, 1] / 60).clip(max=2) ** 2
            )
            points = points @ attitude(pitch, roll, yaw).T + arm.at
            # What meets the table bends along it.
            softness = 0.01 + 14 * abs(pitch)
            points[:, 2] = 0.3 + softness * np.logaddexp(0, (points[:, 2] - 0.3) / softness)
            meshes.append(self._mesh(placed, points, yaw))
        return meshes

    def _bow(self, placed: Placed) -> np.ndarray:
        return self._bows[-1 if placed.card is None else placed.card]

    def _resting_points(self, placed: Placed) -> np.ndarray:
        points = np.column_stack([self._flat, self._bow(placed)])
        return points @ attitude(0, 0, -placed.angle).T + to_space(placed.x, placed.y, 0.4)

    def _mesh(self, placed: Placed, points: np.ndarray, yaw: float) -> Mesh:
        """Return the mesh with the attributes that `card.glsl` reads."""
        faces, marks = grid_faces(ROWS, COLUMNS), np.empty((len(points), 4))
        marks[:, 0] = (0.35 + 0.7 * self._bow(placed)).clip(0.3, 2.2)
        marks[:, 1] = (1.5 - points[:, 2] / 14).clip(0, 1)
        marks[:, 2:] = ((points[0] - self._lamp) @ attitude(0, 0, yaw - placed.angle))[:2] / self._lamp[2]
        bind = np.column_stack([self._flat, np.zeros(len(points))])
        return Mesh(points, faces, {"normal": normals(points, faces), "bind": bind, "marks": marks})


def corners_of(card: Mesh) -> np.ndarray:
    """Return a card's (4, 3) corners, clockwise from its top left."""
    return card.points[CORNERS]
