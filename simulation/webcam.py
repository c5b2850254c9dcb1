"""What a real webcam adds to a scene: it sways, drifts and is knocked, hunts for its exposure, and is noisy."""

from dataclasses import dataclass

import cv2
import numba
import numpy as np

from freecell_cam.models.scenes.camera import rotation, shift

MARGIN = 0.04  # of the picture's shorter side: the scene reaches this far past each edge, for the camera to move over
SWAY, DRIFT, KNOCK = 10 / 1080, 0.02, 0.012  # at the most, as shares of the shorter side
SWAY_ANGLE, KNOCK_ANGLE = np.radians(0.5), 0.012


@dataclass(frozen=True)
class Flaws:
    sway: bool = False
    drift: bool = False
    first_frames: str = "true"  # or `tinted`, or `dark`
    light: float = 1.0  # share of the usual brightness
    noise: float = 2.0  # grey levels, the same in all channels
    colour_noise: tuple[float, float, float] = (0, 0, 0)  # grey levels, in blotches, for each channel on its own
    hunting: float = 0.0  # 0 to 1: how far the exposure follows the picture's brightness
    banding: float = 0.0  # depth of the bands that a mains lamp rolls through the picture


def margin_of(size: tuple[int, int]) -> int:
    return round(MARGIN * min(size))


class Mount:
    """Where the camera points."""

    def __init__(self, rng: np.random.Generator, flaws: Flaws, size: tuple[int, int], margin: int) -> None:
        self._rng, self._size, self._margin = rng, size, margin
        self._sway = np.array([SWAY * min(size), SWAY * min(size), SWAY_ANGLE]) * flaws.sway
        self._drift = np.array([DRIFT * min(size), DRIFT * min(size), SWAY_ANGLE]) * flaws.drift
        self._hertz = rng.uniform((0.2, 0.8, 0.002), (0.6, 1.6, 0.006), (3, 3))  # by axis: sway, tremble, drift
        self._phases = rng.uniform(0, 2 * np.pi, (3, 3))
        self._knocked = np.zeros(3)

    def knock(self) -> None:
        self._knocked = self._rng.uniform(-1, 1, 3) * (*[KNOCK * min(self._size)] * 2, KNOCK_ANGLE)

    def pose(self, time: float) -> np.ndarray:
        """Return the (3, 3) map from the scene's pixels to the picture's."""
        sway, tremble, _ = np.sin(2 * np.pi * self._hertz * time + self._phases).T
        # A drift is taken in steps well below a pixel, so that most frames need no new warp.
        drift = np.sin(2 * np.pi * self._hertz[:, 2] * (time - time % 0.5))
        x, y, angle = self._sway * (0.85 * sway + 0.15 * tremble) + self._drift * drift + self._knocked
        middle = np.array(self._size) / 2
        return shift(middle[0] + x, middle[1] + y) @ rotation(angle) @ shift(*(-middle - self._margin))


class Sensor:
    def __init__(self, rng: np.random.Generator, flaws: Flaws, size: tuple[int, int]) -> None:
        self._rng, self._flaws = rng, flaws
        self._usual_brightness, self._gain, self._count = 0.0, 1.0, 0
        # Each frame's noise is a stretch of one long field, which costs far less than drawing it afresh.
        width, rows = size[0], 2 * size[1]
        blotches = rng.standard_normal((rows // 3, width // 3, 3), np.float32) * np.array(flaws.colour_noise, "f") * 1.5
        grain = rng.standard_normal((rows, width, 1), np.float32) * np.float32(flaws.noise)
        self._noise = cv2.convertScaleAbs(cv2.resize(blotches, (width, rows)) + grain, beta=128).ravel()
        waking = {"true": np.ones(3), "tinted": rng.permutation([0.45, 0.9, 1.35]), "dark": np.full(3, 0.15)}
        self._first_gains, self._waking_frames = waking[flaws.first_frames], int(rng.integers(1, 6))

    def expose(self, scene: np.ndarray, dark: bool) -> np.ndarray:
        """Return the next frame, as a new array."""
        flaws, brightness = self._flaws, scene[::40, ::40].mean() + 1
        self._usual_brightness = self._usual_brightness or brightness
        self._gain += 0.25 * (np.clip((self._usual_brightness / brightness) ** flaws.hunting, 0.75, 1.3) - self._gain)
        if flaws.first_frames != "true" and self._count < self._waking_frames:
            scene = cv2.transform(scene, np.diag(self._first_gains ** (1 - self._count / self._waking_frames)))
        self._count += 1
        start = 3 * self._rng.integers(scene.size // 3)
        bands = 1 + flaws.banding * np.sin(np.linspace(0, 18, len(scene)) + 1.3 * self._count)
        gains = np.round(128 * bands * (0 if dark else self._gain * flaws.light)).astype(np.uint8)
        frame = np.empty_like(scene)
        _light_and_add(
            *(a.reshape(len(scene), -1) for a in (scene, self._noise[start : start + scene.size], frame)), gains
        )
        return frame


@numba.njit(cache=True)
def _light_and_add(scene: np.ndarray, noise: np.ndarray, frame: np.ndarray, gains: np.ndarray) -> None:
    """All are uint8 (rows, n), but `gains`, which is (rows,). 128 is a gain of one, and a noise of none."""
    for row in range(len(scene)):
        source, grain, target, gain = scene[row], noise[row], frame[row], np.uint16(gains[row])
        for i in range(len(source)):
            lit = np.uint16(np.uint16(source[i] * gain) >> 7)
            target[i] = min(max(np.int16(lit + grain[i] - 128), np.int16(0)), np.int16(255))
