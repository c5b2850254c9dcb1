"""The crop that the classifier sees, and the layout of the networks' answers. Training and reading share this file."""

import math

import cv2
import numpy as np

from . import glyphs

WIDTH, HEIGHT = 48, 40
# Wide enough to hold the pip beside the index, which tells the suit when the small sign is covered.
RANK_HEIGHT = 14.0
RANK_CENTRE = (23.5, 11.5)
OUTSIDE = 114  # the grey that stands in for what lies beyond a picture's edge
# From a rank, its card's centre lies about this many times as far down as across, whatever the deck.
DOWN_PER_ACROSS = 1.45

# The classifier's answer.
GLYPHS = slice(0, glyphs.NOT_AN_INDEX + 1)
SUITS = slice(GLYPHS.stop, GLYPHS.stop + 4)
INKS = slice(SUITS.stop, SUITS.stop + len(glyphs.INKS))
MIRRORED = INKS.stop
ON_THE_RIGHT = MIRRORED + 1  # the index is in its card's right-hand corner
LOGITS = slice(0, ON_THE_RIGHT + 1)  # all of the above, which is the skimmer's whole answer
SHAPE = slice(LOGITS.stop, LOGITS.stop + 32)  # points the same way for crops of one glyph, known or not
STYLE = slice(SHAPE.stop, SHAPE.stop + 24)  # its mean over a few crops points the same way for one deck
OUTPUTS = STYLE.stop
SHARPNESS, EVEN_ODDS = 20.0, 0.7  # the log odds of a match are SHARPNESS × (cosine − EVEN_ODDS)

# The finder's answer for each cell of its grid.
CELL = 8  # pixels
SCORE = 0  # logit
OFFSET = slice(1, 3)  # from the cell's centre to the rank's, in cells
AXIS = slice(3, 5)  # cosine and sine of twice the angle of "down", which is plain even where up and down are not
DOWN = slice(5, 7)  # cosine and sine of that angle
# Logarithms of: the rank's height in cells; the way down to the card's centre, over that height; and the length
# of `axes`' step to the right, over that height.
LENGTHS = slice(7, 10)
SIDE = 10  # logit: the card's middle is to the left of the upright rank
SKEW = slice(11, 13)  # AXIS plus the same for "across": nothing, unless a slanted view puts the corner off the square


def negative(image: np.ndarray) -> np.ndarray:
    """Swap light and dark, but keep each hue: black cards look like white ones, and red stays red."""
    blue, green, red = cv2.split(image)
    most, least = cv2.max(cv2.max(blue, green), red), cv2.min(cv2.min(blue, green), red)
    return cv2.merge([plane - least + (255 - most) for plane in (blue, green, red)])


def axes(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the pixel steps (n, 2) of one rank height to the right and down, from points (n, 4, 2)."""
    down, across = points[:, 1] - points[:, 0], points[:, 2] - points[:, 0]
    share = np.hypot(*down.T) / np.maximum(np.hypot(*(points[:, 3] - points[:, 2]).T), 1e-6)
    side = np.where(across[:, 0] * down[:, 1] >= across[:, 1] * down[:, 0], 1, -1)
    return across * (side * share * DOWN_PER_ACROSS)[:, None], down


def on_the_right(points: np.ndarray, mirrored: bool) -> np.ndarray:
    """For each index (n, 4, 2), return whether it is in its card's right-hand corner."""
    return (((points[:, 2] - points[:, 0]) * axes(points)[0]).sum(1) < 0) != mirrored


def cut(image: np.ndarray, points: np.ndarray, mirrored: bool = False) -> np.ndarray:
    """Return the upright, straightened crop of each index: (n, HEIGHT, WIDTH, 3), from points (n, 4, 2)."""
    right, down = axes(points)
    steps = np.stack([-right if mirrored else right, down], axis=2) / RANK_HEIGHT
    cuts = np.empty((len(points), HEIGHT, WIDTH, 3), np.uint8)
    for crop, (x, y), ((ax, dx), (ay, dy)) in zip(cuts, points[:, 0].tolist(), steps.tolist(), strict=True):
        # Bilinear sampling aliases when it shrinks, so large glyphs are cut large and then averaged down.
        zoom = max(1, min(8, int(max(math.hypot(ax, ay), math.hypot(dx, dy)) + 0.3)))
        ax, ay, dx, dy = ax / zoom, ay / zoom, dx / zoom, dy / zoom
        u, v = (RANK_CENTRE[0] + 0.5) * zoom - 0.5, (RANK_CENTRE[1] + 0.5) * zoom - 0.5
        large = cv2.warpAffine(
            image,
            np.array([[ax, dx, x - ax * u - dx * v], [ay, dy, y - ay * u - dy * v]]),
            (WIDTH * zoom, HEIGHT * zoom),
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderValue=(OUTSIDE,) * 3,
        )
        crop[:] = large if zoom == 1 else cv2.resize(large, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA)
    return cuts
