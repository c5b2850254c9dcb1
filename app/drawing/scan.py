"""A photo with the piles that `scan` found marked on it."""

import numpy as np

from ...vision.piles import BEYOND_DOUBT, SeenCard
from . import pen


def draw_piles(photo: np.ndarray, piles: list[list[SeenCard]], scale: float = 1) -> np.ndarray:
    """`scale` is how many of the piles' pixels lie along one of the photo's."""
    image, size = photo.copy(), max(photo.shape) / 90
    for pile in piles:
        points = np.array([card.index for card in pile]) / scale + (size * 2.2, 0)
        pen.line(image, points, pen.TONES["hint"][0], size / 6, edged=True)
        for card, at in zip(pile, points, strict=True):
            pen.tag(image, str(card), at, size, pen.TONES["legal" if card.confidence >= BEYOND_DOUBT else "unsure"][0])
    return image
