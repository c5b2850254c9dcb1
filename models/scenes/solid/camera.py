"""A pinhole camera over the table."""

from dataclasses import dataclass, replace

import numpy as np

from ..camera import project, shift
from .geometry import CARD_WIDTH, attitude, to_space

NEAREST, FURTHEST = 40.0, 5000.0  # Only what lies between these depths, in millimetres, is drawn.
TABLE_TO_SPACE = np.array([[CARD_WIDTH, 0, 0], [0, -CARD_WIDTH, 0], [0, 0, 0], [0, 0, 1]])


@dataclass(frozen=True)
class Camera:
    size: tuple[int, int]  # the picture's width and height
    matrix: np.ndarray  # (3, 4) from space to pixels, whose last row gives the depth
    eye: np.ndarray  # (3,)
    row_samples: int = 1  # of a card's face down each pixel; a low camera needs several, as it squashes the rows

    @classmethod
    def aimed(
        cls,
        size: tuple[int, int],
        at: tuple[float, float],
        card_width: float,
        turn: float = 0.0,
        tilt: float = 0.0,
        distance: float = 650.0,
    ) -> "Camera":
        """Return a camera with that place on the table in its middle, where a card is `card_width` pixels wide.

        It stands `distance` millimetres away and `tilt` from overhead: on the player's side if `turn` is 0.
        """
        frame = attitude(tilt, 0, turn)
        eye, focal = to_space(*at) + distance * frame[:, 2], card_width / CARD_WIDTH * distance
        lens = np.array([[focal, 0, -size[0] / 2], [0, -focal, -size[1] / 2], [0, 0, -1]])
        return cls(size, lens @ np.c_[frame.T, -frame.T @ eye], eye)

    @classmethod
    def random(
        cls, rng: np.random.Generator, size: tuple[int, int], at: tuple[float, float], card_width: float
    ) -> "Camera":
        """Return a camera on any side, perhaps mirrored. It is tilted by up to 45°, or 25° where the player sits."""
        quarter = int(rng.choice([0, 0, 0, 2, 2, 1, 3]))
        turn, tilt = quarter * np.pi / 2 + rng.normal(0, 0.03), rng.random() ** 2 * np.radians(45 if quarter else 25)
        camera = cls.aimed(size, at, card_width, turn, tilt, rng.uniform(560, 900))
        mirror = np.array([[-1, 0, size[0] - 1], [0, 1, 0], [0, 0, 1]])
        return camera.mapped(mirror, size) if rng.random() < 0.1 else camera

    @property
    def view(self) -> np.ndarray:
        """Return the (3, 3) homography from the table, in card widths, to pixels."""
        return self.matrix @ TABLE_TO_SPACE

    @property
    def is_mirrored(self) -> bool:
        return bool(np.linalg.det(self.view) < 0)

    @property
    def scale(self) -> float:
        """Return the pixels to a millimetre of table in the picture's middle, where it is not foreshortened."""
        middle = project(np.linalg.inv(self.view), np.array(self.size) / 2)
        steps = project(self.view, middle + np.eye(2) / CARD_WIDTH) - project(self.view, middle)
        return float(np.linalg.norm(steps, axis=1).max())

    def project(self, points: np.ndarray) -> np.ndarray:
        """Return the (n, 2) pixels of (n, 3) points in space."""
        mapped = points @ self.matrix[:, :3].T + self.matrix[:, 3]
        return mapped[..., :2] / mapped[..., 2:].clip(NEAREST)

    def mapped(self, warp: np.ndarray, size: tuple[int, int]) -> "Camera":
        """Return the camera whose picture is this one's after a (3, 3) affine map."""
        return replace(self, size=size, matrix=warp @ self.matrix)

    def framing(self, corners: np.ndarray, size: tuple[int, int], fill: float = 0.97) -> "Camera":
        """Return the camera zoomed so that these places on the table fill that share of a picture's width or height."""
        pixels = project(self.view, corners)
        zoom = fill * min(size / np.ptp(pixels, axis=0))
        x, y = np.array(size) / 2 - zoom * (pixels.min(0) + pixels.max(0)) / 2
        return self.mapped(shift(x, y, zoom), size)

    def clip_matrix(self) -> np.ndarray:
        """Return OpenGL's (4, 4) matrix, under which a framebuffer is read with the picture's first row first."""
        (width, height), (x, y, depth) = self.size, self.matrix
        z = (depth * (FURTHEST + NEAREST) - (0, 0, 0, 2 * FURTHEST * NEAREST)) / (FURTHEST - NEAREST)
        return np.array([(2 * x + depth) / width - depth, (2 * y + depth) / height - depth, z, depth])
