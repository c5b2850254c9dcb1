"""One deck's own suit signs, which tell a club from a spade where both are a few pixels.

The classifier has to allow for every deck, and one deck's blurred club is another's spade. Most number cards show
their suit by a pip, though, and so show what this deck's signs look like to this camera.
"""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from ...models import crops
from .classifying import SETTLED, Cutter

TWINS = ((0, 3), (1, 2))  # the suits of one colour
PLAIN = 0.97  # the chance of its suit from which an index is an example
FEWEST = 4  # examples of each suit
# In pixels of a crop of a left-hand corner: where the sign's middle may be, under the rank or beside it.
SPOTS = (np.s_[22:34, 21:27], np.s_[8:16, 33:43])
RADIUS, LEEWAY = 6, 3  # pixels: of a sign, and by which it may lie off the deck's usual spot
RIDGE = 0.05  # of the examples' mean square, which is taken for noise
TAILS = 4  # degrees of freedom of the errors; few, since a frame or another card may cut into a sign


@dataclass(frozen=True)
class Signs:
    """Ridge regression from the ink of a sign to +1 for the first of `twins` and -1 for the second."""

    twins: tuple[int, int]
    spot: tuple[float, float]  # x and y in a crop
    mean: np.ndarray  # (pixels,)
    weights: np.ndarray  # (pixels + 1,)
    spread: np.ndarray  # (pixels + 1, pixels + 1): the variance of an answer, as a quadratic form
    noise: float  # the variance that every answer has besides

    @classmethod
    def of(cls, cutter: Cutter, points: np.ndarray, suits: np.ndarray) -> tuple[Signs, ...]:
        """Fit one for each colour that needs it, given the chances (n, 4) of the sure indices' suits."""
        needed = [twins for twins in TWINS if _in_doubt(suits, twins).any()]
        able = [twins for twins in needed if (suits[:, twins] > PLAIN).sum(0).min() >= FEWEST]
        return tuple(cls._fitted(twins, cutter, points, suits) for twins in able)

    @classmethod
    def _fitted(cls, twins: tuple[int, int], cutter: Cutter, points: np.ndarray, suits: np.ndarray) -> Signs:
        examples = suits[:, twins].max(1) > PLAIN
        inks, labels = _inks(cutter, points[examples]), np.sign(suits[examples][:, twins] @ (1, -1))
        blobs, allowed = _blobs(np.median(inks, axis=0)), np.zeros(inks.shape[1:], np.uint8)
        for spot in SPOTS:
            allowed[spot] = 1
        x, y = cv2.minMaxLoc(blobs, allowed)[3]
        patches = _patches(inks, (x, y))
        rows = _rows(patches, patches.mean(0))
        ridge = RIDGE * patches.var(0).sum() + 1e-9
        inverse = np.linalg.inv(rows.T @ rows + ridge * np.eye(rows.shape[1]))
        weights = inverse @ rows.T @ labels
        # Each example's error when it is left out, over the spread that is expected of it.
        noise = float(np.mean((labels - rows @ weights) ** 2 / (1 - (rows @ inverse * rows).sum(1))))
        return cls(twins, (x, y), patches.mean(0), weights, noise * inverse, noise)

    def weigh(self, cutter: Cutter, points: np.ndarray, suits: np.ndarray) -> np.ndarray:
        """`suits` (n, 4), with what the signs add where the twins are in doubt."""
        doubtful = np.flatnonzero(_in_doubt(suits, self.twins))
        if not len(doubtful):
            return suits
        rows = _rows(_patches(_inks(cutter, points[doubtful]), self.spot), self.mean)
        variances = self.noise + (rows @ self.spread * rows).sum(1)
        misses = ((rows @ self.weights)[:, None] - (1, -1)) ** 2 / variances[:, None]
        both, suits = (doubtful[:, None], self.twins), suits.copy()
        weighed = suits[both] * (TAILS + misses) ** -((TAILS + 1) / 2)
        suits[both] = weighed * (suits[both].sum(1) / weighed.sum(1))[:, None]
        return suits


def _in_doubt(suits: np.ndarray, twins: tuple[int, int]) -> np.ndarray:
    return suits[:, twins].min(1) > 1 - SETTLED


def _inks(cutter: Cutter, points: np.ndarray) -> np.ndarray:
    """Return the share (n, HEIGHT, WIDTH) of the light that print takes, with each corner on the left."""
    darkest = cutter(points).min(3).astype(np.float32)
    darkest = np.where(crops.on_the_right(points, cutter.mirrored)[:, None, None], darkest[..., ::-1], darkest)
    near = np.ones((2 * RADIUS + 1,) * 2, np.uint8)
    return 1 - darkest / np.maximum(1, [cv2.morphologyEx(crop, cv2.MORPH_CLOSE, near) for crop in darkest])


def _blobs(ink: np.ndarray) -> np.ndarray:
    """Return a map that is highest in the middle of a spot as large as a sign."""
    return cv2.GaussianBlur(ink, (0, 0), RADIUS / 3) - cv2.GaussianBlur(ink, (0, 0), RADIUS / 3 * 2)


def _patches(inks: np.ndarray, spot: tuple[float, float]) -> np.ndarray:
    """Return each sign (n, pixels), centred to a fraction of a pixel, and fading towards the rim."""
    side, fine, patches = 2 * RADIUS + 1, 5, []
    for ink in inks:
        near = cv2.getRectSubPix(_blobs(ink), (2 * LEEWAY + 1,) * 2, spot)
        peak = cv2.minMaxLoc(cv2.resize(near, None, fx=fine, fy=fine, interpolation=cv2.INTER_LANCZOS4))[3]
        patches.append(cv2.getRectSubPix(ink, (side, side), spot + (np.array(peak) - fine // 2) / fine - LEEWAY))
    fade = np.hanning(side + 2)[1:-1]
    return (np.array(patches) * np.sqrt(np.outer(fade, fade))).reshape(len(inks), -1)


def _rows(patches: np.ndarray, mean: np.ndarray) -> np.ndarray:
    return np.column_stack([patches - mean, np.ones(len(patches))])
