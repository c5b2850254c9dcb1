"""A photo with the piles that `scan` found marked on it."""

import numpy as np

from ...vision.piles import ScannedCard
from . import pen


def draw_piles(photo: np.ndarray, piles: list[list[ScannedCard]]) -> np.ndarray:
    image, size = photo.copy(), max(photo.shape) / 90
    for pile in piles:
        points = np.array([(card.x, card.y) for card in pile]) + (size * 2.2, 0)
        pen.line(image, points, pen.TONES["hint"][0], size / 6, edged=True)
        for card, at in zip(pile, points, strict=True):
            pen.tag(image, str(card), at, size, pen.TONES["legal" if card.is_sure else "unsure"][0])
    return image
