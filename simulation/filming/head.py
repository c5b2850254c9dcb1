"""A player's head, which now and then leans into the edge of the picture."""

import numpy as np

from freecell_cam.models.scenes.camera import project
from freecell_cam.models.scenes.solid.camera import Camera
from freecell_cam.models.scenes.solid.geometry import to_space
from freecell_cam.models.scenes.solid.props import HEAD_RADII

# In seconds.
FIRST, APART, LASTING = 4.0, (5, 14), (2.5, 5)
# In millimetres.
HEIGHT, DEPTHS, UPRIGHT = 280, (15, 50), 420  # The head sits back by `UPRIGHT` when it does not lean.


class Head:
    def __init__(self, rng: np.random.Generator, camera: Camera) -> None:
        self._rng, self._camera = rng, camera
        self._plan(FIRST)

    def at(self, time: float) -> np.ndarray | None:
        """Return its middle while it leans. The times must not go back."""
        while time > self._start + self._seconds:
            self._plan(self._start + self._seconds + self._rng.uniform(*APART))
        if time < self._start:
            return None
        back = 1 - np.sin(np.pi * (time - self._start) / self._seconds)
        return self._furthest + (8 * np.sin(1.7 * time), -UPRIGHT * back**2, 60 * back)

    def _plan(self, start: float) -> None:
        rng, camera = self._rng, self._camera
        self._start, self._seconds = start, rng.uniform(*LASTING)
        line = np.column_stack([np.full(200, rng.uniform(-2.5, 2.5)), np.linspace(0, 14, 200)])
        pixels = project(camera.view, line)
        edge = to_space(*line[((pixels > 0) & (pixels < camera.size)).all(1).argmin() - 1])
        # The head's front crosses the ray from the camera to the picture's edge.
        on_ray = edge + (camera.eye - edge) * min(0.5, HEIGHT / camera.eye[2])
        slant = np.linalg.norm((camera.eye - edge)[1:]) / camera.eye[2]
        self._furthest = on_ray - (0, (HEAD_RADII[1] - rng.uniform(*DEPTHS)) * slant, 0)
