"""The view of one place that the place network sees, and the layout of its answer. Training and reading share this."""

import cv2
import numpy as np

from .crops import OUTSIDE

SIDE = 64  # pixels of a view
SPAN = 2.2  # card widths across a view, which holds a card at any angle and the fingers beside it
CELLS = 16  # across the answer
HAND, CARD = 0, 1  # These are the answer's channels. Whatever lies on a card counts as the card.


def cut(image: np.ndarray, to_image: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Return the (n, SIDE, SIDE, channels) views from above of these (n, 2) places, as the player sees them.

    `to_image` is the (3, 3) homography from the table to the image's pixels.
    """
    views = np.empty((len(centres), SIDE, SIDE, image.shape[2]), np.uint8)
    step = SPAN / SIDE / 2  # Each is cut at twice the size and then averaged, since bilinear sampling aliases.
    for view, (x, y) in zip(views, (centres - (SPAN - step) / 2).tolist(), strict=True):
        large = cv2.warpPerspective(
            image,
            to_image @ np.array([[step, 0, x], [0, step, y], [0, 0, 1]]),
            (2 * SIDE, 2 * SIDE),
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderValue=(OUTSIDE,) * image.shape[2],
        )
        view[:] = cv2.resize(large, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
    return views
