"""Where the camera stands, and what lamp, lens and sensor do to the picture."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from .ink import field


def viewpoint(turn: float, tilt: float, tilt_towards: float, distance: float) -> np.ndarray:
    """Return a homography from the table to the picture that keeps the origin, and the scale there.

    Angles are in radians and `distance` is in card widths.
    """
    lean = np.array([[1, 0, 0], [0, np.cos(tilt), 0], [0, -np.sin(tilt) / distance, 1]])
    return rotation(turn - tilt_towards) @ lean @ rotation(tilt_towards)


def rotation(angle: float) -> np.ndarray:
    cos, sin = np.cos(angle), np.sin(angle)
    return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])


def shift(x: float, y: float, scale: float = 1.0) -> np.ndarray:
    """Scale, then move."""
    return np.array([[scale, 0, x], [0, scale, y], [0, 0, 1]])


def project(matrix: np.ndarray, points: np.ndarray) -> np.ndarray:
    mapped = points @ matrix[:, :2].T + matrix[:, 2]
    return mapped[..., :2] / mapped[..., 2:]


@dataclass(frozen=True)
class Optics:
    gain: np.ndarray  # light on each pixel and channel
    veil: np.ndarray  # haze and glare, 0 to 1
    blur: np.ndarray  # kernel
    sharpen: float
    curve: np.ndarray  # tone curve, as a look-up table
    saturation: float
    noise: float

    @classmethod
    def random(cls, rng: np.random.Generator, size: tuple[int, int], rank_height: float, harsh: float) -> "Optics":
        """`harsh` runs from 0, a good webcam in good light, to 1, the worst that training shows."""
        between = rng.uniform
        small = (size[0] // 8, size[1] // 8)
        light = between(0.85 - 0.5 * harsh, 1.0 + 0.2 * harsh) * (1 + field(rng, small, 3, 3) * between(0, 0.13))
        if rng.random() < 0.35:
            edge = np.clip(field(rng, small, 3, 2) * between(2, 12), 0, 1)
            light *= 1 - edge * between(0.15, 0.35 + 0.25 * harsh)
        warmth = between(-0.6, 1) * between(0, 0.3 + 0.35 * harsh)
        tint = np.array([1 - warmth, 1 - 0.35 * abs(warmth) + between(-0.04, 0.04), 1 + min(warmth, 0)], np.float32)
        veil = np.full(small[::-1], between(0, 1) ** 3 * 0.35 * harsh, np.float32)
        if rng.random() < 0.3 * harsh:
            veil += np.clip(field(rng, small, 4, 4) - 0.4, 0, 1) * between(0.2, 0.6)
        sigma = 0.25 + rank_height * between(0, 1) ** 1.5 * (0.025 + 0.055 * harsh)
        y, x = np.mgrid[-5:6, -5:6]
        angle, streak = between(0, np.pi), between(1, 1 + 0.8 * harsh) if rng.random() < 0.3 else 1
        along, across = x * np.cos(angle) + y * np.sin(angle), y * np.cos(angle) - x * np.sin(angle)
        blur = np.exp(-((along / streak) ** 2 + across**2) / (2 * sigma**2))
        ramp = np.linspace(0, 1, 256) ** between(0.8, 1.35)
        ramp += between(0, 0.8) * harsh * ramp * (1 - ramp) * (2 * ramp - 1)
        return cls(
            gain=cv2.resize(light[..., None] * tint / tint.max(), size),
            veil=cv2.resize(np.repeat(veil[..., None], 3, 2), size),
            blur=(blur / blur.sum()).astype(np.float32),
            sharpen=between(0.3, 1.5) if rng.random() < 0.4 else 0,
            curve=(ramp * 255).astype(np.uint8),
            saturation=between(1 - 0.45 * harsh, 1.2),
            noise=0.5 + between(0, 1) ** 2 * (3 + 6 * harsh),
        )

    def within(self, window: tuple[slice, slice]) -> "Optics":
        return replace(self, gain=self.gain[window], veil=self.veil[window])

    def expose(self, rng: np.random.Generator, scene: np.ndarray) -> np.ndarray:
        image: np.ndarray = cv2.filter2D((scene + (255 - scene) * self.veil) * self.gain, -1, self.blur)
        image += rng.standard_normal((*image.shape[:2], 1), np.float32) * np.float32(self.noise)
        if self.sharpen:
            image = cv2.addWeighted(image, 1 + self.sharpen, cv2.GaussianBlur(image, (0, 0), 1.3), -self.sharpen, 0)
        grey = cv2.cvtColor(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
        image = cv2.addWeighted(image, self.saturation, grey, 1 - self.saturation, 0, dtype=cv2.CV_8U)
        return cv2.LUT(image, self.curve)
