"""What a phone or a webcam makes of the light: blur, exposure and tint, noise, denoising and sharpening."""

from dataclasses import dataclass

import cv2
import numpy as np

NOISE_SLACK = 64  # Each frame's noise is cut from one field that is this many pixels larger than the picture.
LEVELS = 2 * np.linspace(0, 1, 256)[:, None, None] ** 2  # This is the light that each value of an exposure stands for.


@dataclass(frozen=True)
class Quality:
    level: float = 1.0  # share of the usual exposure
    noise: float = 1.5  # grey levels
    blur: float = 0.75  # pixels
    sharpening: float = 0.7
    hunting: float = 0.5  # from 0 to 1: how far the exposure follows the picture's brightness

    @classmethod
    def random(cls, rng: np.random.Generator, dim: bool = False) -> "Quality":
        level, noise = rng.uniform((0.32, 3), (0.55, 5)) if dim else rng.uniform((0.75, 1), (1.2, 2.8))
        return cls(level, noise, rng.uniform(0.55, 0.85) + 0.1 * dim, rng.uniform(0.3, 0.9), rng.uniform(0, 0.7))

    @classmethod
    def of_a_laptop(cls, rng: np.random.Generator) -> "Quality":
        """Return the quality of a tiny sensor behind a fixed lens, which is softer and noisier than a phone's."""
        return cls(*rng.uniform((0.7, 2, 0.7, 0.5, 0.3), (1.1, 3.5, 0.95, 1, 0.8)).tolist())


class Phone:
    def __init__(self, rng: np.random.Generator, size: tuple[int, int], quality: Quality) -> None:
        self._rng, self._quality = rng, quality
        width, height = size[0] + NOISE_SLACK, size[1] + NOISE_SLACK
        grain = 2.1 * cv2.GaussianBlur(rng.standard_normal((height, width), np.float32), (0, 0), 0.6)
        blotches = cv2.resize(rng.standard_normal((height // 6, width // 6, 3), np.float32), (width, height))
        self._noise = (quality.noise * (grain[..., None] + 0.45 * blotches)).round().astype(np.int8)
        self._gains = np.full(3, quality.level)
        self._first_light: np.ndarray | None = None
        self._previous: np.ndarray | None = None

    def photograph(self, light: np.ndarray) -> np.ndarray:
        """Return the picture of an exposure's light, which no earlier picture affects."""
        return self._sharpened(self._sensed(light, np.full(3, self._quality.level)))

    def film(self, light: np.ndarray, seconds: float, gains: float | np.ndarray = 1.0) -> np.ndarray:
        """Return a video's next frame, so many seconds after the last. `gains` multiply the light, by channel."""
        quality = self._quality
        mean = np.square(light[::16, ::16] / 255).mean((0, 1)) + 1e-4
        first = self._first_light = mean if self._first_light is None else self._first_light
        brightening = first.mean() / mean.mean()
        wanted = (first / mean / brightening) ** 0.35 * np.clip(brightening, 0.4, 2.5) ** (1.2 * quality.hunting)
        self._gains += (1 - np.exp(-2.5 * seconds)) * (quality.level * wanted - self._gains)
        picture = self._sensed(light, self._gains * gains)
        if self._previous is not None:
            # What has not changed much is averaged over time.
            change = cv2.blur(cv2.cvtColor(cv2.absdiff(picture, self._previous), cv2.COLOR_BGR2GRAY), (3, 3))
            is_still = cv2.threshold(change, 2 + 2 * quality.noise, 255, cv2.THRESH_BINARY_INV)[1]
            cv2.copyTo(cv2.addWeighted(picture, 0.5, self._previous, 0.5, 0), is_still, picture)
        self._previous = picture
        return self._sharpened(picture)

    def _sensed(self, light: np.ndarray, gains: np.ndarray) -> np.ndarray:
        exposed, (height, width) = LEVELS * gains, light.shape[:2]
        curve = (255 * np.sqrt(exposed / np.sqrt(1 + 0.55 * exposed**2))).clip(0, 255).round().astype(np.uint8)
        picture = cv2.LUT(cv2.GaussianBlur(light, (5, 5), self._quality.blur), curve)
        x, y = self._rng.integers(NOISE_SLACK, size=2)
        return cv2.add(picture, self._noise[y : y + height, x : x + width], dtype=cv2.CV_8U)

    def _sharpened(self, picture: np.ndarray) -> np.ndarray:
        amount = self._quality.sharpening
        return cv2.addWeighted(picture, 1 + amount, cv2.GaussianBlur(picture, (5, 5), 0), -amount, 0)
