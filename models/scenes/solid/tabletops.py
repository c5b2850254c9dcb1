"""Pictures of table tops at a true scale: planks and table cloths, besides the flat scenes' surfaces."""

import cv2
import numpy as np

from ..ink import field
from ..surfaces import KINDS, surface

WOODS = {"beech": (126, 162, 208), "oak": (88, 134, 182), "walnut": (54, 76, 112)}
CLOTHS = ("gingham", "flowers", "linen", "dyed")
TOPS = (*WOODS, *CLOTHS, *KINDS)
PLANK = 110  # This is a plank's width in millimetres.
PETALS = [(66, 70, 190), (120, 150, 222), (140, 90, 70)]
LEAF, PISTIL = (72, 116, 92), (60, 170, 214)


def tabletop(rng: np.random.Generator, kind: str, size: tuple[int, int], scale: float) -> np.ndarray:
    """Return a picture of one of `TOPS`, with `scale` pixels to the millimetre."""
    if kind in KINDS:
        return surface(rng, size, kind)
    x, y = (np.arange(side, dtype=np.float32) / np.float32(scale) for side in size)

    def noise(along: float, across: float) -> np.ndarray:
        """Return noise whose bumps are so many millimetres long and wide, or a pixel if that is more."""
        counts = np.clip(np.array(size) / scale / (along, across), 2, size).astype(int)
        return field(rng, size, counts[0], counts[1])

    x, y = x[None], y[:, None]
    if kind in WOODS:
        planks = (y // PLANK).astype(int)
        start, slope, tone = rng.standard_normal((3, planks.max() + 1), np.float32)[:, planks]
        rings = (y + 9 * noise(240, 85) + 1.2 * noise(85, 17) + 50 * start + 0.03 * slope * x) / 7.5
        rings -= np.floor(rings)
        dark = 0.13 * rings * rings * rings + 0.025 * noise(20, 1) + 0.03 * noise(200, 24) + 0.03 * tone
        dark += (y % PLANK < 0.8) * np.float32(0.3)
        layers = zip(WOODS[kind], (1.25, 1.05, 0.85), strict=True)
        return cv2.merge([cv2.convertScaleAbs(dark, alpha=-colour * depth, beta=colour) for colour, depth in layers])
    if kind == "gingham":
        period = rng.uniform(10, 25)
        across, along = x + 1.5 * noise(130, 130) + 0.03 * y, y + 1.5 * noise(130, 130) - 0.03 * x
        bands = sum((axis / period + 100).astype(np.int32) & 1 for axis in (across, along))
        dye = (50, 48, 176) if rng.random() < 0.5 else rng.uniform(40, 170, 3)
        cloth = np.linspace((208, 220, 226), dye, 3).astype(np.uint8)[bands]
    else:
        saturated = rng.permutation([rng.uniform(0, 15), rng.uniform(20, 110), rng.uniform(150, 240)])
        ground = {"flowers": (166, 196, 216), "linen": rng.uniform(90, 160, 3), "dyed": saturated}[kind]
        cloth = np.full((size[1], size[0], 3), ground, np.uint8)
        if kind == "flowers":
            _print_flowers(rng, cloth, scale)
    creases = np.exp(-((((x + 40) % 330 - 9) / 2.5).clip(-5, 5) ** 2)) + np.exp(
        -(((y % 410 - 9) / 2.5).clip(-5, 5) ** 2)
    )
    weave = 1 + 0.018 * (noise(1, 8) + noise(8, 1)) + 0.015 * noise(75, 75) - 0.07 * creases
    return cv2.multiply(cloth, cv2.merge([weave] * 3), dtype=cv2.CV_8U)


def _print_flowers(rng: np.random.Generator, cloth: np.ndarray, scale: float) -> None:
    height, width = cloth.shape[:2]
    count = round(width * height / (58 * scale) ** 2)
    for x, y, turn, size in rng.uniform((0, 0, 0, 7 * scale), (width, height, 6, 18 * scale), (count, 4)):
        petal = PETALS[rng.integers(len(PETALS))]
        parts = [(turn, 2.2, LEAF), (turn + 2.7, 2.1, LEAF), *((turn + 1.257 * i, 0.9, petal) for i in range(5))]
        for angle, far, colour in parts:
            centre = (x + far * size * np.cos(angle), y + far * size * np.sin(angle))
            cv2.ellipse(cloth, (centre, (1.7 * size, size), np.degrees(angle)), colour, -1, cv2.LINE_AA)
        cv2.circle(cloth, (int(x), int(y)), int(size / 3), PISTIL, -1, cv2.LINE_AA)
