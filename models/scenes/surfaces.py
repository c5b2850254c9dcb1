"""Table tops."""

import cv2
import numpy as np

from .distractors import pattern
from .ink import any_colour, field

KINDS = {"felt": 0.17, "wood": 0.3, "white": 0.17, "black": 0.14, "check": 0.1, "print": 0.12}


def surface(rng: np.random.Generator, size: tuple[int, int], kind: str | None = None) -> np.ndarray:
    kind = kind or str(rng.choice(list(KINDS), p=list(KINDS.values())))
    width, height = size
    grain = field(rng, size, width // 2, height // 2)
    if kind == "wood":
        colour = np.array([rng.uniform(0.2, 0.8), rng.uniform(0.55, 0.9), 1]) * rng.uniform(70, 220)
        colour[0] = min(colour[:2])
        along, across = int(rng.integers(3, 12)), int(rng.integers(30, 200))
        upright = rng.random() < 0.5
        fibres = field(rng, size, *((across, along) if upright else (along, across)))
        rings = np.sin(field(rng, size, *((7, 2) if upright else (2, 7))) * rng.uniform(4, 25))
        shade = fibres * rng.uniform(0.03, 0.2) + rings**5 * rng.uniform(0, 0.25) + grain * 0.03
    elif kind == "check":
        x, y = np.meshgrid(np.arange(width, dtype=np.float32), np.arange(height, dtype=np.float32))
        angle, period = rng.uniform(0, np.pi), rng.uniform(10, 90)
        cos, sin = float(np.cos(angle)) / period, float(np.sin(angle)) / period
        bands = ((x * cos + y * sin) % 1 < 0.5) * np.float32(0.5) + ((y * cos - x * sin) % 1 < 0.5) * np.float32(0.5)
        dye = [45, 40, 190] if rng.random() < 0.4 else any_colour(rng, 0, 180)
        return cv2.merge([cv2.convertScaleAbs(235 + (ink - 235) * bands + grain * 5) for ink in dye])
    elif kind == "print":
        return pattern(rng, size, any_colour(rng), any_colour(rng))
    else:
        colour = {
            "felt": np.array([60, 115, 35]) * rng.uniform(0.6, 1.3) if rng.random() < 0.6 else rng.uniform(20, 170, 3),
            "white": rng.uniform(205, 252) - rng.uniform(0, 10, 3),
            "black": rng.uniform(8, 50) + rng.uniform(0, 8, 3),
        }[kind]
        shade = grain * rng.uniform(0, 0.015 if kind == "white" else 0.1)
    return cv2.merge([cv2.convertScaleAbs(shade, alpha=float(c), beta=float(c)) for c in colour])
