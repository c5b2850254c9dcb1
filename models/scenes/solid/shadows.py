"""The soft shadows that things above the table throw on it. They are worked out on a coarse grid."""

from collections.abc import Sequence

import cv2
import moderngl
import numpy as np

from . import gl
from .camera import Camera
from .geometry import Mesh
from .room import Light

CELL = 4.5  # This is about the side of the grid's cells, in millimetres.
LEVELS = (0, 12, 35, 90, 254)  # What is about so many millimetres high is blurred together.
BANDS = [np.interp(np.arange(256) - 1, LEVELS, hat, left=0).astype(np.float32) for hat in np.eye(len(LEVELS))]
OVERHEAD = (0, 0, 1e5)


class Shadows:
    def __init__(self, camera: Camera, light: Light) -> None:
        self._light, self._view, self._size = light, camera.clip_matrix().T, camera.size
        self._step = max(2, round(CELL * camera.scale))  # pixels to a cell
        self._cells_per_mm = camera.scale / self._step
        columns, rows = (-(-side // self._step) for side in camera.size)
        self._heights, self._whole = gl.framebuffer((columns, rows), 1), np.s_[0:rows, 0:columns]

    def darken(self, lit: np.ndarray, shaded: np.ndarray, casters: Sequence[Mesh], smear: float = 0.0) -> np.ndarray:
        """Return a new picture of the table with the shadows of meshes that move by `smear` millimetres.

        `lit` and `shaded` are its pictures with the lamp and without.
        """
        picture, light = lit.copy(), self._light
        if not casters:
            return picture
        sky = 1 - 0.85 * self._hidden(casters, OVERHEAD, 0.55, smear)
        lamp = 1 - self._hidden(casters, light.lamp, light.lamp_size / 2, smear)
        # Pictures hold the root of the light, so these weights are exact only for matt things.
        ambient = float(light.sky_colour.sum() / (light.sky_colour + light.lamp_colour).sum())
        direct = (1 - ambient) * lamp
        gain = np.sqrt((ambient * sky + direct) / (ambient + direct))
        share = (np.sqrt(ambient + direct) - ambient**0.5) / (1 - ambient**0.5)
        of_lit, of_shaded = (cv2.convertScaleAbs(gain * part, alpha=255) for part in (share, 1 - share))
        left, top, width, height = (self._step * cells for cells in cv2.boundingRect(255 - of_lit))
        if width:
            window = np.s_[top : top + height, left : left + width]
            parts = [
                cv2.multiply(source[window], cv2.cvtColor(weights[window], cv2.COLOR_GRAY2BGR), scale=1 / 255)
                for source, weights in (
                    (lit, cv2.resize(of_lit, self._size)),
                    (shaded, cv2.resize(of_shaded, self._size)),
                )
            ]
            cv2.add(parts[0], parts[1], picture[window])
        return picture

    def _hidden(
        self, casters: Sequence[Mesh], source: Sequence[float] | np.ndarray, spread: float, smear: float
    ) -> np.ndarray:
        """Return the share of a source that each cell cannot see. The higher a thing is, the softer its shadow."""
        self._heights.use()
        self._heights.clear()
        gl.context().enable_only(moderngl.DEPTH_TEST)
        program = gl.program("height")
        program.set(view=self._view, source=source)
        for mesh in casters:
            program.draw(mesh)
        heights = cv2.extractChannel(gl.read(self._heights, self._whole), 0)
        hidden = np.zeros(heights.shape, np.float32)
        for level, table in zip(LEVELS, BANDS, strict=True):
            band = cv2.LUT(heights, table)
            width = max(3, 2 * round(1.2 * np.hypot((level + 4) * spread, smear / 4) * self._cells_per_mm) + 1)
            hidden += cv2.blur(cv2.blur(band, (width, width)), (width, width))
        return hidden.clip(0, 1)
