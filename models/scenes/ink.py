"""Putting ink masks on paper, and the random colours and fields that all scenes use."""

from collections.abc import Sequence

import cv2
import numpy as np

Colour = Sequence[float] | np.ndarray  # blue, green, red
_GRID = np.meshgrid(*[np.linspace(-1.2, 1.2, 76, dtype=np.float32)] * 2)


def stamp(page: np.ndarray, mask: np.ndarray, x: float, y: float, w: float, h: float, colour: Colour) -> None:
    """Print `mask`, scaled to w x h, with its centre at (x, y)."""
    width, height = max(1, round(w)), max(1, round(h))
    left, top = round(x - width / 2), round(y - height / 2)
    x0, y0 = max(left, 0), max(top, 0)
    x1, y1 = min(left + width, page.shape[1]), min(top + height, page.shape[0])
    if x0 >= x1 or y0 >= y1:
        return
    cover = mask if mask.shape == (height, width) else cv2.resize(mask, (width, height), interpolation=cv2.INTER_AREA)
    alpha = cover[y0 - top : y1 - top, x0 - left : x1 - left] * np.float32(1 / 255)
    patch = page[y0:y1, x0:x1]
    paint = cv2.rectangle(np.empty(patch.shape, np.uint8), (0, 0), (width, height), [float(c) for c in colour], -1)
    patch[:] = cv2.blendLinear(paint, patch, alpha, 1 - alpha)


def any_colour(rng: np.random.Generator, low: int = 0, high: int = 256) -> list[int]:
    return rng.integers(low, high, 3).tolist()


def field(rng: np.random.Generator, size: tuple[int, int], columns: int, rows: int) -> np.ndarray:
    """Return smooth noise of unit spread, with about this many bumps each way."""
    return cv2.resize(rng.standard_normal((rows, columns), np.float32), size, interpolation=cv2.INTER_CUBIC)


def reshape(rng: np.random.Generator, mask: np.ndarray, amount: float) -> np.ndarray:
    """Return the same sign as another maker would cut it: fuller in one part, slimmer in another."""
    mask = cv2.resize(mask, (64, 64), interpolation=cv2.INTER_AREA)
    x, y = _GRID
    taper, waist, lift, bulge = rng.uniform(-amount, amount, 4).tolist()
    x, y = (
        x * (1 + taper * y + waist * (0.4 - y * y)),
        y + lift * (1 - y * y) + bulge * y * (0.5 - abs(x)) * 0.7,
    )
    maps = [((axis + 1) * 31.5).astype(np.float32) for axis in (x, y)]
    return cv2.remap(mask, maps[0], maps[1], cv2.INTER_LINEAR)
