"""The crop that the classifier sees, and the layout of its answer. Training and reading share this file."""

import math

import cv2
import numpy as np

WIDTH, HEIGHT = 48, 40
# Wide enough to hold the pip beside the index, which tells the suit when the small sign is covered.
RANK_HEIGHT = 14.0
RANK_CENTRE = (23.5, 11.5)

NOT_AN_INDEX = 13
RANKS = slice(0, 14)  # ace to king, then NOT_AN_INDEX
SUITS = slice(14, 18)
MIRRORED = 18
ON_THE_RIGHT = 19  # the index is in its card's right-hand corner
OUTPUTS = 20


def cut(image: np.ndarray, centre: np.ndarray, down: np.ndarray, stretch: float = 1.0) -> np.ndarray:
    """The upright crop around a rank glyph.

    `down` points from the glyph's top to its foot and is as long as the glyph. `stretch` widens the
    part of the picture that is taken; a negative one mirrors it.
    """
    (x, y), (dx, dy) = centre.tolist(), down.tolist()
    # Bilinear sampling aliases when it shrinks, so large glyphs are cut large and then averaged down.
    zoom = max(1, round(math.hypot(dx, dy) / RANK_HEIGHT))
    dx, dy = dx / (RANK_HEIGHT * zoom), dy / (RANK_HEIGHT * zoom)
    u, v = (RANK_CENTRE[0] + 0.5) * zoom - 0.5, (RANK_CENTRE[1] + 0.5) * zoom - 0.5
    ax, ay = dy * stretch, -dx * stretch
    crop = cv2.warpAffine(
        image,
        np.array([[ax, dx, x - ax * u - dx * v], [ay, dy, y - ay * u - dy * v]]),
        (WIDTH * zoom, HEIGHT * zoom),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderValue=(114, 114, 114),
    )
    return crop if zoom == 1 else cv2.resize(crop, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA)
